//! What became of one file.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use super::answer::{Answer, Entry, Topic};
use super::record::Record;
use crate::logs::digest::Digest;
use crate::model::origin::Origin;
use crate::model::time::Time;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Read,
    Rebuilt,
    Partial,
    #[default]
    Skipped,
    Failed,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Rebuilt => "rebuilt",
            Self::Partial => "partial",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
        }
    }
}

/// Whose fault it is that a file was not read whole, or that its text was not kept.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Blame {
    /// The file is damaged, or passes a limit. This is also the value where nothing went wrong.
    #[default]
    Dump,
    /// The disk or the memory was full, or the input could not be opened, moved or changed. The file may be intact.
    Us,
}

#[derive(Clone, Debug)]
pub struct Note {
    pub text: String,
    /// The byte that it is about.
    pub at: Option<u64>,
}

/// Whose log some text is. A part that the dump does not tell is empty.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct LogName {
    pub namespace: String,
    pub pod: String,
    pub container: String,
    pub previous: bool,
}

/// How far a [`LogName`] can be believed.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub enum Naming {
    /// A collector's path or a command says it. Where it has no pod, the file's name may tell one.
    #[default]
    Stated,
    /// It holds if the dump has that pod, or a bundle of this collector at this root.
    Guessed { collector: &'static str, root: String },
    /// The path says only `NAMESPACE-POD`.
    Joined(String),
    /// The log is a node's own, and no pod's.
    Host,
    /// It is some tool's output, and no pod's.
    Nobodys,
}

/// What a log's path tells beside its name. A part that it does not tell is empty.
#[derive(Clone, Debug, Default)]
pub struct LogClues {
    pub naming: Naming,
    /// The node whose own log it is.
    pub node: String,
    pub pod_uid: String,
    pub container_id: String,
    /// The container's restart count during this run.
    pub attempt: Option<u32>,
    /// Whether it is an earlier part of a log, which the kubelet has moved aside.
    pub rotated: bool,
    /// The workload that a command asked for in place of a pod.
    pub workload: String,
    /// Whether it was pasted, and ends in a crash or in errors.
    pub shows_failure: bool,
}

/// How much of each log's end is kept for the rules.
pub const LOG_TAIL_BYTES: usize = 4096;

#[derive(Clone, Debug)]
pub struct Log {
    pub name: LogName,
    pub origin: Origin,
    /// A last line counts even without a break.
    pub lines: u64,
    /// The last [`LOG_TAIL_BYTES`].
    pub tail: Vec<u8>,
    /// Its offsets count from the start of `origin`. Empty where the text was lost first, which the file then notes.
    pub digest: Rc<Digest>,
    pub clues: LogClues,
}

impl Log {
    /// The loader counts and digests its lines, and the linker fills in the origin's file.
    pub fn new(name: LogName, range: Range<u64>, tail: Vec<u8>) -> Self {
        let origin = Origin { file: 0, start: range.start, end: range.end };
        Self { name, origin, lines: 0, tail, digest: Rc::default(), clues: LogClues::default() }
    }
}

/// The bundle that a file belongs to.
#[derive(Clone, Debug, Default)]
pub struct Collected {
    /// The start of the path that the bundle's files share: empty, or ending in a slash.
    pub root: String,
    pub collector: Option<&'static str>,
    pub captured: Option<Time>,
    /// Whether the collector left the capture time's zone unsaid.
    pub zone_unknown: bool,
    pub cluster_version: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct File {
    pub path: String,
    /// Unique in its dump, and the same however the dump was packed and wherever it lies. Empty until the files are
    /// linked.
    pub name: String,
    pub formats: Vec<&'static str>,
    pub status: Status,
    pub blame: Blame,
    /// Whether it was skipped after a limit had ended the search for objects in it.
    pub is_searched_in_part: bool,
    /// The length of its decoded text, where it is text.
    pub length: Option<u64>,
    /// Whether its archive or its disk failed before its end.
    pub ended_early: bool,
    pub notes: Vec<Note>,
    pub records: Vec<Record>,
    pub logs: Vec<Log>,
    /// What it says, where it is etcd's answer or a list of alerts.
    pub answer: Option<Answer>,
    /// Lines that were not understood.
    pub unread: Vec<Range<u64>>,
    /// Text that could not be read and may hold Secret values.
    pub sensitive: Vec<Range<u64>>,
    pub collected: Option<Box<Collected>>,
    /// Whether it came alone or with a few others, and not in a bundle. What names no object may then be matched to one.
    pub is_paste: bool,
}

impl File {
    /// Whether it stands for an archive itself, whose members are files of their own.
    pub fn is_archive(&self) -> bool {
        matches!(self.formats[..], ["tar" | "zip"])
    }

    pub fn format(&self) -> String {
        if self.formats.is_empty() { "unknown".into() } else { self.formats.join(", ") }
    }
}
