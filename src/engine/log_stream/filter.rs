//! Which lines of the stream are wanted.

use regex::bytes::Regex;

use super::{Owner, StreamLog};
use crate::logs::index::Stretch;
use crate::logs::level::{self, Level};
use crate::model::time::Time;

/// Which runs of containers are wanted.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub enum Runs {
    #[default]
    All,
    Previous,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum PatternChoice {
    Only(Vec<String>),
    Except(Vec<String>),
}

/// A line must pass every part that is set. The default lets all through.
#[derive(Clone, Default, Debug)]
pub struct Filter {
    /// Both ends count as inside. With either, a line without a time is left out.
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// That level and worse.
    pub level: Option<Level>,
    /// These two also let through the lines of journals that name such a pod. A workload is given by its pods.
    pub namespace: Option<String>,
    pub pods: Option<Vec<String>>,
    pub container: Option<String>,
    pub node: Option<String>,
    pub runs: Runs,
    pub patterns: Option<PatternChoice>,
    /// Matched against each line without its colour codes, with and without its prefix.
    pub text: Option<Regex>,
}

fn is_unset_or(wanted: Option<&String>, actual: &str) -> bool {
    wanted.is_none_or(|wanted| wanted == actual)
}

impl Filter {
    /// Whether any line of a log might pass, judged before the log is read.
    pub fn may_keep_owner(&self, owner: &Owner) -> bool {
        let is_pods_own = !owner.pod.is_empty();
        let may_name_hosts = !is_pods_own && owner.node.is_empty();
        (owner.previous || self.runs == Runs::All)
            && is_unset_or(self.container.as_ref(), &owner.container)
            && (may_name_hosts || self.keeps_node(&owner.node))
            && (!is_pods_own || self.keeps_pod(&owner.namespace, &owner.pod))
    }

    pub(super) fn may_keep_log(&self, log: &StreamLog) -> bool {
        let named = &log.digest.pods;
        let is_wanted =
            |name: &str| name.split_once('/').is_some_and(|(namespace, pod)| self.keeps_pod(namespace, pod));
        let may_have_pod = !log.owner.pod.is_empty()
            || self.keeps_pod("", "")
            || named.unlisted > 0
            || named.lines.keys().any(|name| is_wanted(name));
        may_have_pod && self.may_keep_owner(&log.owner)
    }

    pub(super) fn may_keep_stretch(&self, log: &StreamLog, stretch: &Stretch) -> bool {
        let first = stretch.span.and_then(|span| log.calendar.time(span.first));
        let last = stretch.span.and_then(|span| log.calendar.time(span.last));
        self.keeps_level(Some(stretch.gravest)) && self.overlaps(first, last)
    }

    /// Whether the range holds any time from `first` to `last`.
    pub(super) fn overlaps(&self, first: Option<Time>, last: Option<Time>) -> bool {
        self.since.is_none_or(|since| last.is_some_and(|last| last >= since))
            && self.until.is_none_or(|until| first.is_some_and(|first| first <= until))
    }

    pub(super) fn keeps_level(&self, level: Option<Level>) -> bool {
        self.level.is_none_or(|least| level::reaches(level, least))
    }

    pub(super) fn keeps_pod(&self, namespace: &str, pod: &str) -> bool {
        is_unset_or(self.namespace.as_ref(), namespace)
            && self.pods.as_ref().is_none_or(|pods| pods.iter().any(|wanted| wanted == pod))
    }

    pub(super) fn keeps_node(&self, node: &str) -> bool {
        is_unset_or(self.node.as_ref(), node)
    }

    pub(super) fn keeps_pattern(&self, pattern: &str) -> bool {
        match &self.patterns {
            None => true,
            Some(PatternChoice::Only(patterns)) => patterns.iter().any(|only| only == pattern),
            Some(PatternChoice::Except(patterns)) => patterns.iter().all(|hidden| hidden != pattern),
        }
    }
}
