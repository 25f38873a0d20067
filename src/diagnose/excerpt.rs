//! The lines of a container's log that tell why it died.

use super::finding::Evidence;
use crate::kinds::pod::Container;
use crate::link::{Dump, Object};
use crate::model::origin::Origin;
use crate::model::pattern::{pattern, terminal_codes};
use crate::model::words;

pub struct Excerpt {
    /// The one line that says the most.
    pub line: String,
    /// Whether that line reads like an error, and is not merely the last.
    pub is_error: bool,
    /// The last lines, in lower case, for rules to search.
    pub ending: String,
    pub evidence: Option<Evidence>,
}

/// From the log of the run that ended, or else from the termination message.
pub fn of(dump: &Dump, pod: &Object, container: &Container) -> Option<Excerpt> {
    // While a container runs, its current log is of a run that has not died.
    let running = container.status.at("state.running").exists();
    let logs = pod.logs.iter().map(|id| dump.log(*id)).filter(|(attached, log)| {
        let is_own = container.name.is_empty() || attached.container.is_empty() || attached.container == container.name;
        let is_refusal = pattern!(r"^\s*(unable to retrieve container logs|Error from server|previous terminated|Request log error|container .* is waiting to start)");
        is_own && (attached.previous || !running) && !log.tail.trim_ascii().is_empty() && !is_refusal.is_match(&String::from_utf8_lossy(&log.tail))
    });
    let Some((_, log)) = logs.max_by_key(|(attached, _)| attached.previous) else {
        return pick(container.last_end().text_at("message").as_bytes(), None);
    };
    pick(&log.tail, Some(log.origin))
}

fn pick(tail: &[u8], origin: Option<Origin>) -> Option<Excerpt> {
    let mut after = 0;
    let pieces = tail.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')).rev().map(|piece| {
        after += piece.len();
        let text = terminal_codes().replace_all(&String::from_utf8_lossy(piece), "").into_owned();
        (after, piece.len(), pattern!(r"^\d{4}-\S+ (std(out|err) [FP] )?").replace(&text, "").trim().to_owned())
    });
    let lines: Vec<_> = pieces.filter(|line| !line.2.is_empty()).take(40).collect();
    let fatal = pattern!(r"^panic:|(?i:\bfatal\b|\bemerg\b)|^F\d{4} |^(Caused by: )?[\w.]*(Error|Exception)\b");
    let failure = pattern!(
        r"(?i)error|exception|fail|denied|refused|cannot|can't|could not|unable|not found|not set|undefined|missing|invalid|no such|^E\d{4} "
    );
    let telling = lines
        .iter()
        .find(|line| fatal.is_match(&line.2))
        .or_else(|| lines.iter().take(10).find(|line| failure.is_match(&line.2)));
    let (from_end, length, line) = telling.or(lines.first())?;
    let line = words::shorten(line, 240);
    let evidence = origin.map(|origin| {
        let start = origin.end.saturating_sub(*from_end as u64).max(origin.start);
        Evidence {
            origin: Origin { start, end: (start + *length as u64).min(origin.end), ..origin },
            needle: String::new(),
            text: format!("Log: {line}"),
        }
    });
    let ending = lines
        .iter()
        .take(6)
        .map(|line| line.2.as_str())
        .chain([line.as_str()])
        .collect::<Vec<_>>()
        .join("\n")
        .to_lowercase();
    Some(Excerpt { line, is_error: telling.is_some(), ending, evidence })
}

/// The sentence that quotes it, or that asks for the log.
pub fn sentence(excerpt: Option<&Excerpt>) -> String {
    match excerpt {
        Some(Excerpt { line, evidence: None, .. }) => format!(" Its termination message says: “{line}”."),
        Some(Excerpt { line, is_error: true, .. }) => format!(" Its log says: “{line}”."),
        Some(Excerpt { line, .. }) => format!(" Its log ends with: “{line}”."),
        None => " No log of it was found; that is the next thing to get.".into(),
    }
}
