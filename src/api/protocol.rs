//! The messages between page and worker.
//!
//! The page posts `[id, name, request, blobs]`. The worker posts `[id, kind, body, memory]`: any number of notices, and
//! then one reply. Files travel as Blobs. Requests, notices and answers are in postcard's format, whose readers and
//! writers take far less of the page's size than those of JSON.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

/// The id of the messages that follow no request: the worker's greeting, and its last words.
pub const UNASKED: u32 = 0;

/// Something that the page sends to the worker.
pub trait Request: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {
    const NAME: &'static str;
}

/// A request that is answered with data.
pub trait Question: Request {
    type Answer: Clone + Serialize + DeserializeOwned + Send + Sync + 'static;
}

/// A request that is answered with a file.
pub trait FileRequest: Request {}

/// What the body of a message from the worker is.
#[derive(Clone, Copy, Debug, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum MessageKind {
    Notice,
    Answer,
    File,
    /// The [`PackedFile`] that must be unpacked before the request can be answered.
    Packed,
    /// A sentence that says why there is no answer.
    Failure,
    /// Why the worker is about to abort.
    Panic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Side {
    #[default]
    Open,
    /// The dump that the open one is compared with.
    Compared,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    /// For all the inputs of the request together, whose size is `total`.
    Progress {
        progress: Progress,
        total: u64,
    },
    Analysing,
}

/// How far one input has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub bytes: u64,
    pub files: usize,
    pub objects: usize,
    /// The file being read.
    pub path: String,
    /// Whether the page hears as soon as this file begins and ends, and so may name it should the worker die.
    pub is_watched: bool,
}

/// A file by its input's number and its place in the walk of that input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub struct Packed {
    pub input: usize,
    pub ordinal: usize,
}

/// A file of the open dump whose text lies only in its archive.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct PackedFile {
    pub file: usize,
    pub member: Packed,
}
