//! The leader elections that an etcd member logs. They are of level info, so no pattern of a digest has them.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::record::Record;
use super::stamp::Stamp;
use crate::model::pattern::{groups, pattern};

pub const LAST_ELECTIONS: usize = 256;
/// Raft's sentence is shorter than this, with whatever an old logger puts before it.
const LONGEST_MESSAGE: usize = 160;

#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Election {
    pub term: u64,
    /// The member's id.
    pub leader: u64,
    pub stamp: Option<Stamp>,
}

/// Keeps the last elections, oldest first.
pub fn note(record: &Record, elections: &mut VecDeque<Election>) {
    let message = record.message.bytes();
    let may_be_one = message.len() < LONGEST_MESSAGE
        && message.trim_ascii_end().last().is_some_and(u8::is_ascii_digit)
        && message.rsplit(|byte| *byte == b' ').nth(1) == Some(b"term");
    if may_be_one && let Some(election) = read(record) {
        if elections.len() == LAST_ELECTIONS {
            elections.pop_front();
        }
        elections.push_back(election);
    }
}

/// The words of etcd-io/raft, node.go.
fn read(record: &Record) -> Option<Election> {
    let wording = pattern!(r"raft\.node: \w+ (?:elected leader|changed leader from \w+ to) (\w+) at term (\d+)");
    let message = record.message.text();
    let [leader, term] = groups(wording, &message)?;
    let leader = u64::from_str_radix(leader, 16).ok()?;
    Some(Election { term: term.parse().ok()?, leader, stamp: record.stamp })
}
