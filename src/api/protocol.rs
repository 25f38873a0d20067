//! The messages between page and worker.
//!
//! The page posts `[id, request, blobs]`. The worker posts `[id, kind, body]` for any number of notices and then one
//! answer. Requests, notices and data travel as JSON, and files as Blobs.

use serde::{Deserialize, Serialize};

use super::view::{ChartQuery, Format, ListQuery, LogHit, Place, Scope, SeekTarget, TextQuery};
use crate::model::origin::Origin;

/// The kinds of message that the worker posts.
pub mod kind {
    pub const DATA: &str = "data";
    pub const FILE: &str = "file";
    /// The request needs a file that must be unpacked first. The body is its `Packed`.
    pub const PACKED: &str = "packed";
    pub const NOTICE: &str = "notice";
    pub const ERROR: &str = "error";
    /// The worker is about to abort.
    pub const PANIC: &str = "panic";
}

/// The most lines that a search of all logs reports.
pub const MOST_HITS: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Side {
    Open,
    /// The dump that the open one is compared with.
    Compared,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Comes with one blob for each path. `unreadable` are the files that the browser would not hand over.
    Add {
        side: Side,
        paths: Vec<String>,
        unreadable: Vec<String>,
        excluded: Vec<String>,
    },
    ForgetCompared,
    Overview {
        scope: Scope,
        limit: usize,
    },
    Table {
        query: ListQuery,
        offset: usize,
        limit: usize,
    },
    Chart {
        query: ChartQuery,
        offset: usize,
        limit: usize,
    },
    Text {
        query: TextQuery,
        offset: usize,
        limit: usize,
    },
    Seek {
        query: TextQuery,
        target: SeekTarget,
    },
    Detail(String),
    Yaml {
        key: String,
        managed_fields: bool,
        reveal: bool,
    },
    Map {
        scope: Scope,
        centre: String,
    },
    Suggest(String),
    Compare {
        noise: bool,
        swapped: bool,
    },
    LogTargets(String),
    /// Comes with the text that [`Self::Unpack`] gave.
    Attach(usize),
    // These are answered with a file.
    Csv(ListQuery),
    Objects(ListQuery),
    Log(Origin),
    Report {
        format: Format,
        redact: bool,
    },
    Finding {
        index: usize,
        redact: bool,
    },
    Diff {
        format: Format,
        noise: bool,
        swapped: bool,
        redact: bool,
    },
    // These need no dump, and come with the blobs of its inputs.
    Unpack {
        ordinal: usize,
    },
    SearchLogs {
        targets: Vec<LogTarget>,
        pattern: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    /// For all the inputs of the request together, whose size is `total`.
    Progress {
        progress: Progress,
        total: u64,
    },
    Analysing,
    Hits(Vec<LogHit>),
}

/// How far one input has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub bytes: u64,
    pub files: usize,
    pub objects: usize,
    /// The file being read.
    pub path: String,
}

/// A file by its input's number and its place in the walk of that input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub struct Packed {
    pub input: usize,
    pub ordinal: usize,
}

/// A log to search, and where it is packed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogTarget {
    pub member: Packed,
    pub place: Place,
}
