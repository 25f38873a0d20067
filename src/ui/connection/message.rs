//! What passes between the page and a worker.

use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::api::protocol::{MessageKind, PackedFile, Request};

/// Why a request got no answer.
#[derive(Clone, PartialEq)]
pub enum Unanswered {
    Packed(PackedFile),
    /// With a sentence for the user. The worker lives on.
    Failed(String),
    /// The worker was stopped on purpose.
    Stopped,
    /// With the cause.
    Died(String),
}

impl Unanswered {
    pub fn sentence(&self) -> String {
        match self {
            Self::Packed(_) => "The file could not be unpacked.".into(),
            Self::Failed(sentence) => sentence.clone(),
            Self::Stopped => "It was cancelled.".into(),
            Self::Died(cause) => format!("The worker stopped: {cause}"),
        }
    }
}

impl From<postcard::Error> for Unanswered {
    fn from(error: postcard::Error) -> Self {
        Self::Failed(format!("dumpscope met a fault of its own: {error}."))
    }
}

/// A request in the form in which it is posted.
pub struct Letter {
    pub name: &'static str,
    pub request: Vec<u8>,
}

impl Letter {
    pub fn of<R: Request>(request: &R) -> Result<Self, Unanswered> {
        Ok(Self { name: R::NAME, request: postcard::to_allocvec(request)? })
    }
}

pub fn decoded<T: DeserializeOwned>(body: &JsValue) -> postcard::Result<T> {
    postcard::from_bytes(&body.unchecked_ref::<Uint8Array>().to_vec())
}

/// What the worker posts.
pub struct Message {
    pub id: u32,
    pub kind: Option<MessageKind>,
    pub body: JsValue,
    pub memory: f64,
}

impl Message {
    pub fn read(parts: &Array) -> Self {
        Self {
            id: parts.get(0).as_f64().unwrap_or_default() as u32,
            kind: parts.get(1).as_string().and_then(|kind| kind.parse().ok()),
            body: parts.get(2),
            memory: parts.get(3).as_f64().unwrap_or_default(),
        }
    }

    pub fn text(&self) -> String {
        self.body.as_string().unwrap_or_default()
    }
}
