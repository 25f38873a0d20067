//! All logs and journals of a dump as one stream in the order of time.
//!
//! A stream holds no text and no place. Each question names a [`Filter`] and reads only the stretches of each log that
//! its index leaves in doubt, so a command line and a screen page through it in the same way.

mod filter;
mod gather;
mod page;
mod patterns;
mod reading;

use std::io;

use rustc_hash::FxHashMap;

pub use filter::{Filter, PatternChoice, Runs};
pub use gather::{Gathered, Omission, gather};
pub use page::{Direction, Page, PageSize, Position, StreamLine};
pub use patterns::PatternSummary;

use crate::logs::digest::Digest;
use crate::logs::stamp::Calendar;
use crate::source::bytes::Slice;

/// Whose log some text is. A part that the dump does not tell is empty.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Owner {
    pub namespace: String,
    pub pod: String,
    pub container: String,
    pub previous: bool,
    /// The node that the pod ran on, or whose journal it is.
    pub node: String,
}

pub struct StreamLog {
    pub owner: Owner,
    pub path: String,
    /// The log's file in the dump, and the offset and the number of lines before the log in that file.
    pub file: usize,
    pub offset: u64,
    pub lines_before: u64,
    pub text: Slice,
    pub digest: Digest,
    pub calendar: Calendar,
}

#[derive(Default)]
pub struct Stream {
    pub logs: Vec<StreamLog>,
    /// The nodes' names by their first labels, which is all that a journal may write of them.
    nodes: FxHashMap<String, String>,
}

impl Stream {
    pub fn new<'a>(logs: Vec<StreamLog>, node_names: impl Iterator<Item = &'a str>) -> Self {
        let mut nodes = FxHashMap::default();
        for name in node_names {
            let label = name.split('.').next().unwrap_or(name);
            // A label that two nodes share tells neither.
            let known = nodes.entry(label.to_owned()).or_insert_with(|| name.to_owned());
            if known != name {
                label.clone_into(known);
            }
        }
        Self { logs, nodes }
    }

    /// The node of a line in `log`, where `host` is what the line itself says.
    fn node<'a>(&'a self, log: &'a StreamLog, host: &'a str) -> &'a str {
        if log.owner.node.is_empty() { self.nodes.get(host).map_or(host, String::as_str) } else { &log.owner.node }
    }
}

/// A log that could be read while the dump was opened, and now cannot.
fn unreadable(log: &StreamLog, cause: &io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("{}: It cannot be read again: {cause}.", log.path))
}
