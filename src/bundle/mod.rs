//! What a collector's paths tell about a file: whose log it is, which kind it holds, when it was captured.

mod capture;
mod collector;
mod collectors;
mod log_text;
mod names;
mod template;

use collector::{Collector, LogPath, Run};
use collectors::COLLECTORS;
pub use log_text::{is_refusal, looks_like_log, starts_like_log};
pub use names::{inner_paths, name_files};
use regex::bytes::Regex;
use template::{Match, matches};

use crate::kinds::Kind;
use crate::read::file::{Collected, LogClues, LogName, Naming};
use crate::read::{EmptyValues, Hint};

/// What a path tells about the log at it.
#[derive(Clone, Default)]
pub struct LogFile {
    pub name: LogName,
    pub clues: LogClues,
    /// The line after which the file goes on with the log of the previous run.
    pub previous_marker: Option<&'static Regex>,
}

pub enum Role {
    Log(LogFile),
    /// The collector's own error, written where it could not get a log.
    Complaint,
    /// Text that holds no objects and is no log.
    Text,
    Clock,
    Version,
    /// Its content decides. Where it holds no objects, it is this log, if any.
    Content(Hint, Option<LogFile>),
}

pub struct Placement {
    pub role: Role,
    pub collected: Option<Collected>,
}

pub fn place(path: &str) -> Placement {
    let path = names::without_compression(path);
    if let Some((collector, found)) = find(path, |collector| collector.complaints) {
        return Placement { role: Role::Complaint, collected: Some(collector.bundle_at(found.root)) };
    }
    if let Some((collector, log, found)) = find_log(path, |collector| collector.logs) {
        let collected = collector.bundle_at((collector.root_above_logs)(found.root));
        return Placement { role: Role::Log(log_file(collector, log, &found)), collected: Some(collected) };
    }
    let mark = find(path, |collector| collector.marks);
    let marked = mark.as_ref().map(|(collector, found)| collector.bundle_at(found.root));
    // Names such as `timestamp` are too common to tell the collector.
    let unmarked = |found: Match| Some(Collected { root: found.root.into(), ..Collected::default() });
    if let Some((_, found)) = find(path, |collector| collector.clocks) {
        return Placement { role: Role::Clock, collected: marked.or_else(|| unmarked(found)) };
    }
    if let Some((_, found)) = find(path, |collector| collector.versions) {
        return Placement { role: Role::Version, collected: marked.or_else(|| unmarked(found)) };
    }
    let empty_values = mark.map(|(collector, _)| collector.empty_values).unwrap_or_default();
    Placement { role: role_of_other(path, empty_values), collected: marked }
}

fn role_of_other(path: &str, empty_values: EmptyValues) -> Role {
    if let Some((_, found)) = find(path, |collector| collector.host_logs) {
        let clues = LogClues { naming: Naming::Host, node: found.part("node").into(), ..LogClues::default() };
        return Role::Log(LogFile { clues, ..LogFile::default() });
    }
    if find(path, |collector| collector.texts).is_some() {
        return Role::Text;
    }
    let mut answers = COLLECTORS.iter().flat_map(|collector| collector.answers);
    let topic = answers.find(|(template, _)| matches(template, path).is_some()).map(|(_, topic)| *topic);
    let mut hint = Hint { empty_values, topic, ..Hint::default() };
    if let Some((_, found)) = find(path, |collector| collector.kinds) {
        hint.kind = Kind::from_word(found.part("kind"));
        hint.namespace = Some(found.part("ns")).filter(|namespace| !namespace.is_empty()).map(Into::into);
    }
    let likely_log = find_log(path, |collector| collector.likely_logs).map(|(collector, log, found)| {
        let mut file = log_file(collector, log, &found);
        file.clues.naming = Naming::Guessed { collector: collector.name, root: found.root.into() };
        file
    });
    Role::Content(hint, likely_log)
}

fn find(path: &str, templates: fn(&Collector) -> &'static [&'static str]) -> Option<(&'static Collector, Match<'_>)> {
    for collector in COLLECTORS {
        if let Some(found) = templates(collector).iter().find_map(|template| matches(template, path)) {
            return Some((collector, found));
        }
    }
    None
}

fn find_log(
    path: &str,
    logs: fn(&Collector) -> &'static [LogPath],
) -> Option<(&'static Collector, &'static LogPath, Match<'_>)> {
    for collector in COLLECTORS {
        for log in logs(collector) {
            if let Some(found) = matches(log.template, path) {
                return Some((collector, log, found));
            }
        }
    }
    None
}

fn log_file(collector: &Collector, log: &LogPath, found: &Match) -> LogFile {
    let (container, container_id) = match found.part("container-id").rsplit_once('-') {
        Some(both) => both,
        None => (log.container.unwrap_or(found.part("container")), ""),
    };
    let name = LogName {
        namespace: found.part("ns").into(),
        pod: found.part("pod").into(),
        container: container.into(),
        previous: log.run == Run::Previous,
    };
    let clues = LogClues {
        naming: match found.part("ns-pod") {
            "" => Naming::Stated,
            joined => Naming::Joined(joined.into()),
        },
        node: String::new(),
        pod_uid: found.part("uid").into(),
        container_id: container_id.into(),
        attempt: found.part("attempt").parse().ok(),
        rotated: log.run == Run::Rotated,
        ..LogClues::default()
    };
    LogFile { name, clues, previous_marker: collector.previous_marker.map(|marker| &**marker) }
}

impl Placement {
    /// Takes the capture time or the cluster's version from the text of a file with that role.
    pub fn learn(&mut self, text: &[u8]) {
        let Some(collected) = &mut self.collected else { return };
        match self.role {
            Role::Version => collected.cluster_version = capture::cluster_version(&String::from_utf8_lossy(text)),
            Role::Clock => {
                if let Some(stamp) = capture::latest_stamp(&String::from_utf8_lossy(text)) {
                    stamp.apply_to(collected);
                }
            }
            _ => {}
        }
    }
}
