//! All logs and journals of a dump as one stream in the order of time.
//!
//! A stream holds no text and no place. Each question names a [`Filter`] and reads only the stretches of each log that
//! its index leaves in doubt. The command line goes through it page by page. A screen makes a [`Survey`] first, which
//! tells where each of its rows is.

mod filter;
pub mod language;
mod page;
mod patterns;
mod reading;
mod survey;
mod when;

use std::ops::Range;
use std::rc::Rc;

pub use filter::{Filter, Part, PatternChoice, Term, Test};
pub use page::{Page, PageSize, Position, StreamLine};
pub use patterns::{PatternSummary, Sources};
use rustc_hash::FxHashMap;
pub use survey::Survey;
pub use when::When;

use crate::link::ObjectId;
use crate::logs::digest::Digest;
use crate::logs::stamp::Calendar;
use crate::model::origin::Origin;
use crate::model::time::Time;
use crate::source::bytes::{Input, Slice, Store};

/// Whose log some text is. A part that the dump does not tell is empty.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Owner {
    pub namespace: String,
    pub pod: String,
    pub container: String,
    pub previous: bool,
    /// The node that the pod ran on, or whose journal it is.
    pub node: String,
    pub object: Option<ObjectId>,
}

/// Where a log's text can be read again.
pub enum LogText {
    Kept(Slice),
    /// The store had no room for it, so each reading unpacks its input up to the file with this ordinal.
    Packed {
        input: Input,
        ordinal: usize,
        store: Rc<dyn Store>,
    },
}

pub struct StreamLog {
    pub owner: Owner,
    pub path: String,
    pub origin: Origin,
    /// The number of lines before the log in its file.
    pub lines_before: u64,
    /// Whether the dump lists it as a log. If not, it is some other text that was asked for.
    pub is_listed: bool,
    pub text: LogText,
    /// The ranges of its file that may hold the values of a Secret.
    pub hidden: Vec<Range<u64>>,
    pub digest: Rc<Digest>,
    pub calendar: Calendar,
}

impl StreamLog {
    /// The times of its first and its last record.
    pub fn span(&self) -> Option<(Time, Time)> {
        let span = self.digest.span?;
        self.calendar.time(span.first).zip(self.calendar.time(span.last))
    }

    pub fn is_packed(&self) -> bool {
        matches!(self.text, LogText::Packed { .. })
    }
}

/// A log that is not in the stream.
pub struct Omission {
    pub path: String,
    pub cause: String,
}

#[derive(Default)]
pub struct Stream {
    pub logs: Vec<StreamLog>,
    pub omissions: Vec<Omission>,
    /// The nodes' names by their first labels, which is all that a journal may write of them.
    nodes: FxHashMap<String, String>,
}

impl Stream {
    pub fn new<'a>(logs: Vec<StreamLog>, omissions: Vec<Omission>, node_names: impl Iterator<Item = &'a str>) -> Self {
        let mut nodes = FxHashMap::default();
        for name in node_names {
            let label = name.split('.').next().unwrap_or(name);
            // A label that two nodes share tells neither.
            let known = nodes.entry(label.to_owned()).or_insert_with(|| name.to_owned());
            if known != name {
                label.clone_into(known);
            }
        }
        Self { logs, omissions, nodes }
    }

    /// The node of a line in `log`, where `host` is what the line itself says.
    fn node<'a>(&'a self, log: &'a StreamLog, host: &'a str) -> &'a str {
        if log.owner.node.is_empty() { self.nodes.get(host).map_or(host, String::as_str) } else { &log.owner.node }
    }
}
