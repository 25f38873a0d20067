//! Why a stream ended early, and whose fault that is.

use std::error::Error;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::model::words;

/// How much of another library's message is quoted.
const QUOTED_CHARACTERS: usize = 160;

/// Each text is a clause, such as "it is truncated".
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Failure {
    /// The bytes are damaged, or they pass a limit.
    OfDump(String),
    /// The bytes could not be fetched or kept. They may well be intact.
    Ours(String),
}

impl Failure {
    /// The failure that an error carries, however many decoders have wrapped it. Any other error is a decoder's own.
    pub fn of(error: &io::Error) -> Self {
        let mut next: Option<&(dyn Error + 'static)> = Some(error);
        while let Some(cause) = next {
            if let Some(failure) = cause.downcast_ref::<Self>() {
                return failure.clone();
            }
            // The `source` of an `io::Error` passes over the very error that it wraps.
            next = match cause.downcast_ref::<io::Error>() {
                Some(wrapper) => wrapper.get_ref().map(|inner| inner as &(dyn Error + 'static)),
                None => cause.source(),
            };
        }
        match error.kind() {
            io::ErrorKind::OutOfMemory => Self::out_of_memory(),
            io::ErrorKind::UnexpectedEof => Self::OfDump("it is truncated".into()),
            _ => Self::OfDump(format!("it is truncated or corrupt ({})", quoted(error))),
        }
    }

    pub fn out_of_memory() -> Self {
        Self::Ours("dumpscope ran out of memory".into())
    }

    pub(super) fn unreadable(error: &io::Error) -> Self {
        Self::Ours(format!("the input could not be read; it may have been moved or changed ({})", quoted(error)))
    }

    pub(super) fn shrunk() -> Self {
        Self::Ours("the input has become shorter since it was opened".into())
    }

    pub fn not_stored(error: &io::Error) -> Self {
        Self::Ours(format!("dumpscope's temporary storage failed or is full ({})", quoted(error)))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (Self::OfDump(clause) | Self::Ours(clause)) = self;
        formatter.write_str(clause)
    }
}

impl Error for Failure {}

impl From<Failure> for io::Error {
    fn from(failure: Failure) -> Self {
        Self::other(failure)
    }
}

/// An error for input that we decline to read on, with the reason as a clause.
pub(super) fn refusal(clause: String) -> io::Error {
    Failure::OfDump(clause).into()
}

fn quoted(error: &io::Error) -> String {
    words::shorten(&error.to_string(), QUOTED_CHARACTERS)
}
