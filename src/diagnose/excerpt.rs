//! The lines of a container's log that tell why it died.

use super::evidence::Evidence;
use super::wording::QUOTE_CHARACTERS;
use crate::kinds::pod::Container;
use crate::link::{Dump, LogId, Object};
use crate::model::origin::Origin;
use crate::model::pattern::{pattern, terminal_codes};
use crate::model::words;

/// How many of the last lines may hold a fatal error, any error, and the words that tell the cause.
const FATAL_LINES: usize = 40;
const ERROR_LINES: usize = 10;
const ENDING_LINES: usize = 6;

pub struct Excerpt {
    /// The one line that says the most.
    pub line: String,
    /// Whether that line reads like an error, and is not merely the last.
    pub is_error: bool,
    /// The last lines, in lower case, for rules to search.
    pub ending: String,
    /// `None` for a termination message.
    pub evidence: Option<Evidence>,
}

struct Line {
    text: String,
    length: u64,
    bytes_after: u64,
    lines_after: u64,
}

impl Excerpt {
    /// From the log of the run that ended, or else from the termination message.
    pub fn of(dump: &Dump, pod: &Object, container: &Container) -> Option<Self> {
        let Some(id) = log_of_death(dump, pod, container) else {
            return Self::pick(container.last_end().text_at("message").as_bytes(), |_| None);
        };
        let (_, log) = dump.log(id);
        Self::pick(&log.tail, |line| {
            let end = log.origin.end.saturating_sub(line.bytes_after);
            Some(Evidence::LogLine {
                log: id,
                origin: Origin { start: end.saturating_sub(line.length), end, ..log.origin },
                number: log.lines.saturating_sub(line.lines_after),
                text: words::shorten(&line.text, QUOTE_CHARACTERS),
            })
        })
    }

    fn pick(tail: &[u8], evidence: impl Fn(&Line) -> Option<Evidence>) -> Option<Self> {
        let lines = last_lines(tail);
        let fatal = pattern!(r"^panic:|(?i:\bfatal\b|\bemerg\b)|^F\d{4} |^(Caused by: )?[\w.]*(Error|Exception)\b");
        let failure = pattern!(
            r"(?i)error|exception|fail|denied|refused|cannot|can't|could not|unable|not found|not set|undefined|missing|invalid|no such|^E\d{4} "
        );
        let error = lines.iter().find(|line| fatal.is_match(&line.text));
        let error = error.or_else(|| lines.iter().take(ERROR_LINES).find(|line| failure.is_match(&line.text)));
        let chosen = error.or(lines.first())?;
        let ending: Vec<&str> =
            lines.iter().take(ENDING_LINES).chain([chosen]).map(|line| line.text.as_str()).collect();
        Some(Self {
            line: words::shorten(&chosen.text, QUOTE_CHARACTERS),
            is_error: error.is_some(),
            ending: ending.join("\n").to_lowercase(),
            evidence: evidence(chosen),
        })
    }

    /// The sentence that quotes it, or that asks for the log.
    pub fn sentence(excerpt: Option<&Self>) -> String {
        match excerpt {
            Some(Self { line, evidence: None, .. }) => format!("Its termination message says: “{line}”"),
            Some(Self { line, is_error: true, .. }) => format!("Its log says: “{line}”"),
            Some(Self { line, .. }) => format!("Its log ends with: “{line}”"),
            None => "No log of it was found; that is the next thing to get".into(),
        }
    }
}

fn log_of_death(dump: &Dump, pod: &Object, container: &Container) -> Option<LogId> {
    // While a container runs, its current log is of a run that has not died.
    let is_running = container.status.at("state.running").exists();
    let refusal = pattern!(
        r"^\s*(unable to retrieve container logs|Error from server|previous terminated|Request log error|container .* is waiting to start)"
    );
    let tells_of_death = |id: &LogId| {
        let (attached, log) = dump.log(*id);
        let is_own = container.name.is_empty() || attached.container.is_empty() || attached.container == container.name;
        let has_words = !log.tail.trim_ascii().is_empty() && !refusal.is_match(&String::from_utf8_lossy(&log.tail));
        is_own && has_words && !attached.rotated && (attached.previous || !is_running)
    };
    pod.logs.iter().copied().filter(tells_of_death).min_by_key(|id| {
        let (attached, _) = dump.log(*id);
        (attached.history, !attached.holds_last_exit, !attached.previous)
    })
}

/// Latest first, without blank ones, colours and the runtime's prefix.
fn last_lines(tail: &[u8]) -> Vec<Line> {
    let mut lines = Vec::new();
    let (mut bytes_after, mut lines_after) = (0, 0);
    for piece in tail.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')).rev() {
        if bytes_after > 0 && piece.ends_with(b"\n") {
            lines_after += 1;
        }
        let plain = terminal_codes().replace_all(&String::from_utf8_lossy(piece), "").into_owned();
        let text = pattern!(r"^\d{4}-\S+ (std(out|err) [FP] )?").replace(&plain, "").trim().to_owned();
        let length = piece.len() as u64;
        if !text.is_empty() {
            lines.push(Line { text, length, bytes_after, lines_after });
        }
        bytes_after += length;
        if lines.len() == FATAL_LINES {
            break;
        }
    }
    lines
}
