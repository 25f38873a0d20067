//! The description of a collector: where it puts things.
//!
//! A template matches the end of a path, without any compression suffix. `*` and `{name}` each stand for some
//! characters of one path segment. The first template that fits wins, so the more exact one comes first.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::capture::Stamp;
use crate::read::EmptyValues;
use crate::read::file::{Collected, Topic};

pub struct Collector {
    pub name: &'static str,
    /// Paths that only this collector writes, beside its logs.
    pub marks: &'static [&'static str],
    /// How it writes empty values in the files at those paths.
    pub empty_values: EmptyValues,
    pub logs: &'static [LogPath],
    /// Logs at paths that anything else might have too. Such a path is believed where the dump holds the pod that it
    /// names, or a mark of this collector.
    pub likely_logs: &'static [LogPath],
    /// The bundle's root, from the folders before a template of `logs`.
    pub root_above_logs: fn(&str) -> &str,
    /// The line after which one file goes on with the log of the previous run.
    pub previous_marker: Option<&'static LazyLock<Regex>>,
    /// Errors that the collector writes in the place of a log.
    pub complaints: &'static [&'static str],
    /// Logs of a node, which belong to no pod. The path may name the `{node}`.
    pub host_logs: &'static [&'static str],
    /// Objects or tables that may not state their `{kind}` or `{ns}`.
    pub kinds: &'static [&'static str],
    /// Where it saves what etcd or the monitoring stack answered. An empty answer cannot tell that by itself.
    pub answers: &'static [(&'static str, Topic)],
    /// Text that holds no objects and need not be searched for any.
    pub texts: &'static [&'static str],
    /// Files whose latest date is the capture time.
    pub clocks: &'static [&'static str],
    /// The capture time in the name of the bundle's folder or archive.
    pub stamp_in_name: fn(&str) -> Option<Stamp>,
    /// Files with a `gitVersion` that is the cluster's.
    pub versions: &'static [&'static str],
}

impl Collector {
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            marks: &[],
            empty_values: EmptyValues::AsTheyAre,
            logs: &[],
            likely_logs: &[],
            root_above_logs: |folders| folders,
            previous_marker: None,
            complaints: &[],
            host_logs: &[],
            kinds: &[],
            answers: &[],
            texts: &[],
            clocks: &[],
            stamp_in_name: |_| None,
            versions: &[],
        }
    }

    pub fn bundle_at(&self, root: &str) -> Collected {
        let mut collected = Collected { root: root.into(), collector: Some(self.name), ..Collected::default() };
        // The nearest name counts, since the bundle may lie inside another.
        if let Some(stamp) = root.rsplit('/').find_map(self.stamp_in_name) {
            stamp.apply_to(&mut collected);
        }
        collected
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Run {
    /// The current one, unless an `{attempt}` or a container's id shows otherwise once the pod is known.
    Current,
    Previous,
    /// An earlier part of a log, which the kubelet has moved aside.
    Rotated,
}

/// Where a container's log is. Its template may hold:
///
/// - `{ns}`, `{pod}`, `{container}` and the pod's `{uid}`;
/// - `{attempt}`, the container's restart count during that run;
/// - `{container-id}` and `{ns-pod}`, which are two things joined by a hyphen.
///
/// Without a pod, the file's name is matched against the pods of the dump.
pub struct LogPath {
    pub template: &'static str,
    pub run: Run,
    /// Where the path does not spell it.
    pub container: Option<&'static str>,
}

impl LogPath {
    pub const fn current(template: &'static str) -> Self {
        Self { template, run: Run::Current, container: None }
    }

    pub const fn previous(template: &'static str) -> Self {
        Self { template, run: Run::Previous, container: None }
    }

    pub const fn rotated(template: &'static str) -> Self {
        Self { template, run: Run::Rotated, container: None }
    }

    pub const fn of(self, container: &'static str) -> Self {
        Self { container: Some(container), ..self }
    }
}

/// The folders without whichever of these ends them. Each ends in a slash.
pub fn without_last<'a>(folders: &'a str, endings: &[&str]) -> &'a str {
    let mut roots = endings.iter().filter_map(|ending| folders.strip_suffix(ending));
    roots.find(|root| root.is_empty() || root.ends_with('/')).unwrap_or(folders)
}
