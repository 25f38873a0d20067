//! The messages between page and worker.
//!
//! The page posts `[id, request, blobs]`. The worker posts `[id, kind, body]` for any number of notices and then one
//! answer. Requests, notices and data travel as JSON, and files as Blobs.

mod session;

use serde::{Deserialize, Serialize};
pub use session::{Answer, Session};

use crate::engine::Progress;
use crate::engine::scan::Target as LogTarget;
use crate::model::record::Origin;
use crate::query::view::{ChartQuery, Format, ListQuery, LogHit, Scope, Target, TextQuery};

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
        target: Target,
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
