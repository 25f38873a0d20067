//! Errors that end a stream, and the words for them.

use std::io;

use crate::model::words;

/// `text` names the limit that was passed.
pub fn limit(text: String) -> io::Error {
    io::Error::new(io::ErrorKind::QuotaExceeded, text)
}

/// Why a stream ended early, as a clause.
pub fn explain(error: &io::Error) -> String {
    let text = words::shorten(&error.to_string(), 160);
    match error.kind() {
        io::ErrorKind::QuotaExceeded | io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound => text,
        io::ErrorKind::UnexpectedEof => "it is truncated".into(),
        _ => format!("it is truncated or corrupt ({text})"),
    }
}
