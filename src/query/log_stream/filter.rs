//! Which lines of the stream are wanted.

use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Stream, StreamLog};
use crate::link::{Dump, Event, ObjectId};
use crate::logs::colour;
use crate::logs::index::Stretch;
use crate::logs::level::{self, Level};
use crate::model::time::Time;

/// One of the names that a line has.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Part {
    /// These two are also those of the pod that a journal's line names.
    Namespace,
    Pod,
    Container,
    Node,
    File,
}

#[derive(Clone, Debug)]
pub enum Test {
    /// Matched against each line without its colour codes, with and without its prefix.
    Text(Regex),
    Name(Part, Regex),
    /// Lines of these pods, whose names are listed by namespace, and events about these objects.
    Objects {
        pods: FxHashMap<String, FxHashSet<String>>,
        objects: FxHashSet<ObjectId>,
    },
    Previous,
    /// Lines of a log that is no container's.
    Journal,
    Packed,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub test: Test,
    pub negated: bool,
}

impl From<Test> for Term {
    fn from(test: Test) -> Self {
        Self { test, negated: false }
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum PatternChoice {
    Only(FxHashSet<Box<str>>),
    Except(FxHashSet<Box<str>>),
}

/// A line must pass every part that is set. The default lets all through.
#[derive(Clone, Default, Debug)]
pub struct Filter {
    /// Both ends count as inside. With either, a line without a time is left out.
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// That level and worse.
    pub level: Option<Level>,
    pub terms: Vec<Term>,
    pub patterns: Option<PatternChoice>,
}

fn fits(pattern: &Regex, name: &str) -> bool {
    pattern.is_match(name.as_bytes())
}

/// Whether a pattern may match a line and yet not the text around that line.
fn is_anchored(pattern: &Regex) -> bool {
    ["^", "$", r"\A", r"\z"].iter().any(|anchor| pattern.as_str().contains(anchor))
}

impl Filter {
    /// Whether all terms hold of which `holds` can tell.
    fn passes(&self, holds: impl Fn(&Test) -> Option<bool>) -> bool {
        self.terms.iter().all(|term| holds(&term.test) != Some(term.negated))
    }

    /// The texts that each line must have.
    pub fn sought(&self) -> Vec<Regex> {
        let mut sought = Vec::new();
        for term in self.terms.iter().filter(|term| !term.negated) {
            if let Test::Text(pattern) = &term.test {
                sought.push(pattern.clone());
            }
        }
        sought
    }

    /// Whether any line of a log might pass, judged before the log is read.
    pub fn may_keep_log(&self, stream: &Stream, log: &StreamLog) -> bool {
        let owner = &log.owner;
        let is_wanted = self.passes(|test| match test {
            Test::Name(Part::Container, pattern) => Some(fits(pattern, &owner.container)),
            Test::Name(Part::File, pattern) => Some(fits(pattern, &log.path)),
            Test::Previous => Some(owner.previous),
            Test::Journal => Some(owner.pod.is_empty()),
            Test::Packed => Some(log.is_packed()),
            _ => None,
        });
        if !owner.pod.is_empty() {
            return is_wanted && self.keeps_node(&owner.node) && self.keeps_pod(&owner.namespace, &owner.pod);
        }
        let (pods, hosts) = (&log.digest.pods, &log.digest.hosts);
        let keeps_named =
            |name: &str| name.split_once('/').is_some_and(|(namespace, pod)| self.keeps_pod(namespace, pod));
        let keeps_host = |host: &str| self.keeps_node(stream.node(log, host));
        is_wanted
            && (self.keeps_pod("", "") || pods.unlisted > 0 || pods.lines.keys().any(|name| keeps_named(name)))
            && (keeps_host("") || hosts.unlisted > 0 || hosts.lines.keys().any(|host| keeps_host(host)))
    }

    pub(super) fn may_keep_stretch(&self, log: &StreamLog, stretch: &Stretch) -> bool {
        let first = stretch.span.and_then(|span| log.calendar.time(span.first));
        let last = stretch.span.and_then(|span| log.calendar.time(span.last));
        self.keeps_level(Some(stretch.gravest)) && self.overlaps(first, last)
    }

    /// Whether any of these whole lines might have the texts that are sought. It spares most of a search the parsing.
    pub(super) fn may_keep_lines(&self, lines: &[u8]) -> bool {
        let is_missing = |term: &Term| match &term.test {
            Test::Text(pattern) => !term.negated && !is_anchored(pattern) && !pattern.is_match(lines),
            _ => false,
        };
        !self.terms.iter().any(is_missing) || colour::has_sequences(lines)
    }

    /// Whether the range holds any time from `first` to `last`.
    pub fn overlaps(&self, first: Option<Time>, last: Option<Time>) -> bool {
        self.since.is_none_or(|since| last.is_some_and(|last| last >= since))
            && self.until.is_none_or(|until| first.is_some_and(|first| first <= until))
    }

    pub(super) fn keeps_level(&self, level: Option<Level>) -> bool {
        self.level.is_none_or(|least| level::reaches(level, least))
    }

    pub(super) fn keeps_text(&self, whole: &[u8], content: &[u8]) -> bool {
        self.passes(|test| match test {
            Test::Text(pattern) => {
                Some(pattern.is_match(whole) || (content.len() < whole.len() && pattern.is_match(content)))
            }
            _ => None,
        })
    }

    pub(super) fn keeps_pod(&self, namespace: &str, pod: &str) -> bool {
        self.passes(|test| match test {
            Test::Name(Part::Namespace, pattern) => Some(fits(pattern, namespace)),
            Test::Name(Part::Pod, pattern) => Some(fits(pattern, pod)),
            Test::Objects { pods, .. } => Some(pods.get(namespace).is_some_and(|names| names.contains(pod))),
            _ => None,
        })
    }

    pub(super) fn keeps_node(&self, node: &str) -> bool {
        self.passes(|test| match test {
            Test::Name(Part::Node, pattern) => Some(fits(pattern, node)),
            _ => None,
        })
    }

    pub(super) fn keeps_pattern(&self, pattern: &str) -> bool {
        match &self.patterns {
            None => true,
            Some(PatternChoice::Only(patterns)) => patterns.contains(pattern),
            Some(PatternChoice::Except(patterns)) => !patterns.contains(pattern),
        }
    }

    /// Whether an event belongs among the lines, whatever its time. Which files are read has no bearing on that.
    pub fn keeps_event(&self, dump: &Dump, event: &Event) -> bool {
        let about = &dump[event.about];
        let level = if event.warning { Level::Warning } else { Level::Info };
        self.keeps_level(Some(level))
            && self.passes(|test| match test {
                Test::Text(pattern) => Some(fits(pattern, event.reason()) || fits(pattern, event.message())),
                Test::Name(Part::Namespace, pattern) => Some(fits(pattern, &about.namespace)),
                Test::Name(Part::Pod, pattern) => Some(fits(pattern, &about.name)),
                Test::Name(Part::Container, pattern) => Some(fits(pattern, event.container().unwrap_or(""))),
                Test::Name(Part::Node, pattern) => Some(fits(pattern, event.node().unwrap_or(dump.node_name(about)))),
                Test::Objects { objects, .. } => Some(objects.contains(&about.id)),
                Test::Name(Part::File, _) | Test::Previous | Test::Journal | Test::Packed => None,
            })
    }
}
