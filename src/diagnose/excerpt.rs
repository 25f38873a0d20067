//! The record of a container's log that tells why it died.

use itertools::Itertools;

use super::evidence::Evidence;
use super::logs::{ContainerLog, has_words_of_failure, latest_records, statement};
use super::wording::QUOTE_CHARACTERS;
use crate::kinds::pod::Container;
use crate::link::{Dump, Object};
use crate::logs::ansible::FailedTask;
use crate::logs::digest::Digest;
use crate::logs::level::Level;
use crate::logs::record::Record;
use crate::model::pattern::pattern;
use crate::model::time::{MINUTE, Time};
use crate::model::words;

/// How many of the last records may be an error by their words alone, and may tell the cause beside the chosen one.
const WORDED_RECORDS: usize = 12;
const ENDING_RECORDS: usize = 6;
/// What a program logged longer than this before its end, it survived.
const LAST_MOMENTS: Time = 2 * MINUTE;

pub struct Excerpt {
    /// What says the most: of a stack trace, its innermost cause.
    pub line: String,
    /// Whether that reads like an error, and is not merely the last.
    pub is_error: bool,
    /// That and the last records, in lower case, for rules to search.
    pub ending: String,
    /// Of an Ansible run: `Its task “Install packages” failed on compute-0`.
    failed_task: Option<String>,
    /// `None` for a termination message.
    pub evidence: Option<Evidence>,
}

impl Excerpt {
    /// From the log of the run that ended, or else from the termination message.
    pub fn of(dump: &Dump, pod: &Object, container: &Container) -> Option<Self> {
        let Some(log) = log_of_death(dump, pod, container) else {
            let message = Digest::of(container.last_end().text_at("message").as_bytes());
            return Self::pick(latest_records(&message).collect(), |_| None);
        };
        if let Some(task) = &log.digest.failed_task {
            return Some(Self::of_task(&log, task));
        }
        let is_of_its_end = |record: &&Record| log.before_end(record).is_none_or(|span| span <= LAST_MOMENTS);
        Self::pick(log.latest_records().filter(is_of_its_end).collect(), |record| Some(log.evidence(record)))
    }

    fn of_task(log: &ContainerLog, task: &FailedTask) -> Self {
        let deed = if task.is_unreachable { "could not reach" } else { "failed on" };
        let line = task.message.split_whitespace().join(" ");
        Self {
            is_error: true,
            ending: line.to_lowercase(),
            failed_task: Some(format!("Its Ansible task “{}” {deed} {}", task.task, task.host)),
            evidence: Some(log.evidence_at(task.start, task.end, &format!("[{}] {line}", task.host))),
            line: words::shorten(&line, QUOTE_CHARACTERS),
        }
    }

    /// `records` are latest first.
    fn pick(mut records: Vec<&Record>, evidence: impl Fn(&Record) -> Option<Evidence>) -> Option<Self> {
        records.retain(|record| !record.innermost().trim().is_empty());
        let last_error = || {
            let mut numbered = records.iter().enumerate();
            let found = numbered.find(|(age, record)| {
                record.level == Some(Level::Error) || (*age < WORDED_RECORDS && reads_like_error(record))
            });
            found.map(|(_, record)| record)
        };
        let error = records.iter().find(|record| is_fatal(record)).or_else(last_error);
        let chosen = error.or(records.first())?;
        let mut ending = records.iter().take(ENDING_RECORDS).chain([chosen]).map(|record| statement(record));
        Some(Self {
            line: words::shorten(&statement(chosen), QUOTE_CHARACTERS),
            is_error: error.is_some(),
            ending: ending.join("\n").to_lowercase(),
            failed_task: None,
            evidence: evidence(chosen),
        })
    }

    /// The sentence that quotes it, or that asks for the log.
    pub fn sentence(excerpt: Option<&Self>) -> String {
        match excerpt {
            Some(Self { line, failed_task: Some(task), .. }) if line.is_empty() => task.clone(),
            Some(Self { line, failed_task: Some(task), .. }) => format!("{task}: “{line}”"),
            Some(Self { line, evidence: None, .. }) => format!("Its termination message says: “{line}”"),
            Some(Self { line, is_error: true, .. }) => format!("Its log says: “{line}”"),
            Some(Self { line, .. }) => format!("Its log ends with: “{line}”"),
            None => "No log of it was found; that is the next thing to get".into(),
        }
    }
}

fn is_fatal(record: &Record) -> bool {
    let fatal = pattern!(r"^panic:|(?i:\bfatal\b|\bemerg\b)|^[\w.]*(Error|Exception)\b");
    match record.level {
        Some(Level::Fatal) => true,
        Some(Level::Error) => !record.cause.is_empty(),
        Some(_) => false,
        None => !record.cause.is_empty() || fatal.is_match(&record.message.text()),
    }
}

fn reads_like_error(record: &Record) -> bool {
    record.level.is_none_or(|level| level >= Level::Warning) && has_words_of_failure(&statement(record))
}

pub fn log_of_death<'a>(dump: &'a Dump, pod: &Object, container: &Container) -> Option<ContainerLog<'a>> {
    // While a container runs, its current log is of a run that has not died.
    let is_running = container.status.at("state.running").exists();
    let tells_of_death = |log: &ContainerLog| {
        let name = &log.attached.container;
        let is_own = container.name.is_empty() || name.is_empty() || name == container.name;
        is_own && log.has_words() && (log.attached.previous || !is_running)
    };
    let logs = ContainerLog::all(dump, pod).into_iter().filter(tells_of_death);
    logs.min_by_key(|log| (!log.attached.holds_last_exit, !log.attached.previous))
}
