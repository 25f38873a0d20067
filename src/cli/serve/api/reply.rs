//! An answer, and the `Status` object that refuses one.

use std::io;
use std::time::Duration;

use hyper::StatusCode;
use serde_json::{Value as Json, json};

use super::resource::Resource;
use crate::model::words;

/// Each is made only when the client is ready for it.
pub type Chunks = Box<dyn Iterator<Item = io::Result<Vec<u8>>>>;

pub struct Reply {
    pub status: StatusCode,
    pub content_type: &'static str,
    /// kubectl prints these on standard error.
    pub warnings: Vec<String>,
    pub chunks: Chunks,
    /// For how long it goes on, in silence, after its last chunk.
    pub stays_open: Option<Duration>,
}

impl Reply {
    pub fn streamed(chunks: impl Iterator<Item = io::Result<Vec<u8>>> + 'static) -> Self {
        let chunks = Box::new(chunks);
        Self {
            status: StatusCode::OK,
            content_type: "application/json",
            warnings: Vec::new(),
            chunks,
            stays_open: None,
        }
    }

    pub fn json(value: &Json) -> Self {
        Self::streamed(std::iter::once(Ok(format!("{value}\n").into())))
    }

    pub fn text(text: &str) -> Self {
        Self::streamed([Ok(text.into())].into_iter()).plain()
    }

    pub fn plain(self) -> Self {
        Self { content_type: "text/plain", ..self }
    }
}

pub struct Refusal {
    status: StatusCode,
    reason: &'static str,
    message: String,
    /// The object that it is about.
    details: Option<Box<Json>>,
}

impl Refusal {
    fn new(status: StatusCode, reason: &'static str, message: impl Into<String>) -> Self {
        Self { status, reason, message: message.into(), details: None }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "BadRequest", message)
    }

    pub fn unauthorized(message: &str) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "Unauthorized", message)
    }

    pub fn forbidden(message: String) -> Self {
        Self::new(StatusCode::FORBIDDEN, "Forbidden", message)
    }

    pub fn read_only() -> Self {
        Self::forbidden("this is a dump, not a cluster: it is read-only".into())
    }

    pub fn too_large(limit: usize) -> Self {
        let message = format!("this read-only dump takes no request of more than {}", words::bytes(limit as u64));
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "RequestEntityTooLarge", message)
    }

    pub fn not_acceptable() -> Self {
        Self::new(StatusCode::NOT_ACCEPTABLE, "NotAcceptable", "dumpscope answers only in application/json")
    }

    pub fn missing(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, "NotFound", message)
    }

    pub fn no_such_path() -> Self {
        Self::missing("the server could not find the requested resource")
    }

    pub(super) fn no_such_object(resource: &Resource, name: &str) -> Self {
        let details = json!({ "name": name, "group": resource.group, "kind": resource.plural });
        Self { details: Some(details.into()), ..Self::missing(format!("{} {name:?} not found", resource.full_name())) }
    }

    pub fn unreadable(message: String) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "InternalError", message)
    }
}

impl From<Refusal> for Reply {
    fn from(Refusal { status, reason, message, details }: Refusal) -> Self {
        let mut object = json!({
            "kind": "Status",
            "apiVersion": "v1",
            "metadata": {},
            "status": "Failure",
            "message": message,
            "reason": reason,
            "code": status.as_u16(),
        });
        if let Some(details) = details {
            object["details"] = *details;
        }
        Self { status, ..Self::json(&object) }
    }
}
