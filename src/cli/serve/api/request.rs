//! What a client asks for.

use std::str::FromStr;

use hyper::Method;
use percent_encoding::percent_decode_str;

use super::Refusal;

pub struct Request<'a> {
    pub method: &'a Method,
    pub segments: Vec<String>,
    parameters: Vec<(String, String)>,
    accept: &'a str,
    pub body: &'a [u8],
}

/// What the client wants in place of objects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rendering {
    Whole,
    Metadata,
    Table,
}

impl<'a> Request<'a> {
    pub fn new(method: &'a Method, path: &str, query: &str, accept: &'a str, body: &'a [u8]) -> Self {
        let segments = path.split('/').filter(|segment| !segment.is_empty());
        Self {
            method,
            segments: segments.map(|segment| percent_decode_str(segment).decode_utf8_lossy().into()).collect(),
            parameters: form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
            accept,
            body,
        }
    }

    /// Empty where it is not given.
    pub fn text(&self, name: &str) -> &str {
        self.parameters.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub fn flag(&self, name: &str) -> bool {
        !matches!(self.text(name), "" | "0" | "false" | "False")
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let wrong = |text| Refusal::bad_request(format!("{name} must be a whole number from 0 on, and not {text:?}"));
        match self.text(name) {
            "" => Ok(None),
            text => text.parse().map(Some).map_err(|_| wrong(text)),
        }
    }

    /// By the first media type that is JSON, with the version of `meta.k8s.io` that it names.
    pub fn rendering(&self) -> Result<(Rendering, &'a str), Refusal> {
        for media_type in self.accept.split(',') {
            let mut parts = media_type.split(';').map(str::trim);
            if !matches!(parts.next(), Some("" | "*/*" | "application/*" | "application/json")) {
                continue;
            }
            let parameter = |prefix| parts.clone().find_map(|part| part.strip_prefix(prefix));
            let rendering = match parameter("as=") {
                None => Rendering::Whole,
                Some("Table") => Rendering::Table,
                Some("PartialObjectMetadata" | "PartialObjectMetadataList") => Rendering::Metadata,
                Some(_) => continue,
            };
            return Ok((rendering, parameter("v=").unwrap_or("v1")));
        }
        Err(Refusal::not_acceptable())
    }
}
