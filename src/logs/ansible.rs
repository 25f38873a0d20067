//! The task at which an Ansible run failed, from the output of its default callback or of `ansible-runner --json`.

use std::collections::VecDeque;

use serde_json::Value as Json;

use serde::{Deserialize, Serialize};

use super::line::after;
use super::record::{EXCERPT_BYTES, Spot};
use super::split::RawLine;
use crate::model::limits;
use crate::model::words;

/// The latest failures are kept: a host runs no further task after the one that ends its run.
const KEPT_FAILURES: usize = 64;

/// The `msg` of the modules `command` and `shell`, which leaves the cause to the command's own output.
const BARE_MESSAGES: [&str; 3] = ["", "non-zero return code", "The command exited with a non-zero return code."];

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct FailedTask {
    pub task: String,
    pub host: String,
    pub message: String,
    pub is_unreachable: bool,
    /// The line that reports it, and the offset after that.
    pub start: Spot,
    pub end: u64,
}

#[derive(Default)]
pub struct Run {
    task: String,
    failures: VecDeque<FailedTask>,
    /// What has been printed so far of the last failure's result, which may fill many lines.
    result: Option<String>,
    /// Whether the recap is being printed.
    is_in_recap: bool,
}

impl Run {
    pub fn read(&mut self, raw: &RawLine, content: &[u8]) {
        if let Some(result) = &mut self.result {
            if content.is_empty() || content.starts_with(b" ") {
                if result.len() < limits::LINE_BYTES {
                    result.extend(["\n", &String::from_utf8_lossy(content)]);
                }
                return;
            }
            self.close_result();
        }
        if let Some(banner) = content.strip_prefix(b"TASK [").or(content.strip_prefix(b"RUNNING HANDLER [")) {
            let banner = String::from_utf8_lossy(banner);
            self.task = words::shorten(banner.rsplit_once(']').map_or(&*banner, |(name, _)| name), EXCERPT_BYTES);
            self.is_in_recap = false;
        } else if content.starts_with(b"{\"uuid\"") || content.starts_with(b"{\"event\"") {
            self.read_event(raw, content);
        } else if !self.task.is_empty() {
            self.read_outcome(raw, &String::from_utf8_lossy(content));
        }
    }

    /// The last failure that was neither ignored nor rescued.
    pub fn finish(mut self) -> Option<FailedTask> {
        self.close_result();
        self.failures.pop_back()
    }

    fn read_outcome(&mut self, raw: &RawLine, line: &str) {
        if let Some(report) = line.strip_prefix("fatal: [").or(line.strip_prefix("failed: [")) {
            let (heading, result) = report.split_once("=>").unwrap_or((report, ""));
            // A delegated task names `host -> delegate`.
            let host = heading.split([']', ' ']).next().unwrap_or_default();
            self.add(raw, host, heading.contains("UNREACHABLE!"));
            self.result = Some(result.into());
        } else if line.trim_end() == "...ignoring" {
            // The items of a loop fail one by one, and are ignored together.
            if let Some(ignored) = self.failures.back().filter(|last| last.task == self.task).cloned() {
                self.failures.retain(|failure| (&failure.task, &failure.host) != (&ignored.task, &ignored.host));
            }
        } else if line.starts_with("PLAY RECAP") {
            self.is_in_recap = true;
        } else if self.is_in_recap && line.contains(" unreachable=0 ") && line.contains(" failed=0") {
            let host = line.split_whitespace().next().unwrap_or_default();
            self.failures.retain(|failure| failure.host != host);
        }
    }

    fn read_event(&mut self, raw: &RawLine, line: &[u8]) {
        let tells_outcome = ["\"runner_on_failed\"", "\"runner_on_unreachable\"", "\"playbook_on_stats\""];
        if tells_outcome.iter().all(|name| after(line, name).is_none()) {
            return;
        }
        let Ok(event) = serde_json::from_slice::<Json>(line) else { return };
        let data = &event["event_data"];
        if event["event"] == "playbook_on_stats" {
            let has_failed = |host: &str| {
                [&data["failures"][host], &data["dark"][host]].iter().any(|count| count.as_u64() > Some(0))
            };
            self.failures.retain(|failure| has_failed(&failure.host));
        } else if data["ignore_errors"] != true {
            self.task = words::shorten(data["task"].as_str().unwrap_or_default(), EXCERPT_BYTES);
            self.add(raw, data["host"].as_str().unwrap_or_default(), event["event"] == "runner_on_unreachable");
            self.result = Some(data["res"].to_string());
        }
    }

    fn add(&mut self, raw: &RawLine, host: &str, is_unreachable: bool) {
        if self.failures.len() == KEPT_FAILURES {
            self.failures.pop_front();
        }
        self.failures.push_back(FailedTask {
            task: self.task.clone(),
            host: words::shorten(host, EXCERPT_BYTES),
            message: String::new(),
            is_unreachable,
            start: Spot { offset: raw.offset, line: raw.number },
            end: raw.end,
        });
    }

    fn close_result(&mut self) {
        if let Some((result, failure)) = self.result.take().zip(self.failures.back_mut()) {
            failure.message = words::shorten(&message(&result), EXCERPT_BYTES);
        }
    }
}

fn message(result: &str) -> String {
    let field = |name: &str| {
        json_field(result, name).or_else(|| yaml_field(result, name)).filter(|text| !text.trim().is_empty())
    };
    let message = field("msg").or_else(|| field("censored")).unwrap_or_default();
    if !BARE_MESSAGES.contains(&message.trim()) {
        return message;
    }
    field("stderr").or_else(|| field("stdout")).unwrap_or(message)
}

/// The result is not parsed whole, since a long one is cut.
fn json_field(result: &str, name: &str) -> Option<String> {
    let key = format!("\"{name}\":");
    let values = result.match_indices(&key).map(|(at, _)| &result[at + key.len()..]);
    // A module's arguments, which come before its message, may have the same key.
    let texts = values.filter_map(|rest| serde_json::Deserializer::from_str(rest).into_iter::<String>().next()?.ok());
    texts.last()
}

fn yaml_field(result: &str, name: &str) -> Option<String> {
    // The first line holds only flags, such as `changed=false`.
    let fields: serde_yaml::Value = serde_yaml::from_str(result.split_once('\n')?.1).ok()?;
    fields.get(name)?.as_str().map(Into::into)
}
