//! What became of a file: its status, and the notes that explain it.

use std::io;

use super::texts::Text;
use crate::bundle::{self, Role};
use crate::model::{ranges, words};
use crate::read::file::{LogName, Note, Status};
use crate::read::{Nature, Reading};
use crate::source::refusal;

/// Gives the file its status, and a note where the readers have left none that explains it.
pub fn judge(
    path: &str,
    role: &Role,
    nature: &Nature,
    length: u64,
    tail: Vec<u8>,
    error: Option<io::Error>,
    reading: &mut Reading,
) -> Status {
    let has_content = |reading: &Reading| !reading.file.records.is_empty() || !reading.file.logs.is_empty();
    let is_plain = !has_content(reading) && !reading.understood && matches!(nature, Nature::Text);
    let is_answer = length < 1000 && reading.file.notes.iter().any(|note| note.text.starts_with("kubectl said"));
    let log = match role {
        Role::Log(name) => Some(name.clone()),
        Role::Content(_, Some(name)) if is_plain => Some(name.clone()),
        Role::Content(..)
            if is_plain
                && !is_answer
                && (!reading.damaged || length > 1 << 20)
                && reading.file.sensitive.is_empty()
                && bundle::looks_like_log(path, &tail) =>
        {
            Some(LogName::default())
        }
        Role::Text if path.contains("log") => Some(LogName::default()),
        _ => None,
    };
    if let Some(name) = log {
        reading.file.notes.retain(|note| note.text.starts_with("No kubectl output"));
        (reading.file.formats, reading.file.unread, reading.damaged, reading.rebuilt) = Default::default();
        reading.log(name, 0..length, tail);
    }
    if let Some(error) = error {
        // This is the cause of whatever the readers made of the missing end, so it comes first.
        reading.damaged = true;
        reading.file.notes.insert(
            0,
            Note { text: format!("The file was not read to its end: {}.", refusal::explain(&error)), at: None },
        );
    }
    let (format, cause) = match (has_content(reading), nature) {
        (true, _) if reading.damaged => return Status::Partial,
        (true, _) => return if reading.rebuilt { Status::Rebuilt } else { Status::Read },
        _ if reading.damaged => return Status::Failed,
        _ if reading.understood => return Status::Read,
        (_, Nature::Empty) => ("empty", "The file is empty."),
        (_, Nature::Binary) => {
            ("binary", "The file is binary: it is neither text nor an archive of a kind that can be opened.")
        }
        _ if matches!(role, Role::Clock | Role::Version) => {
            ("text", "It tells the capture time or the cluster's version, and holds no objects.")
        }
        _ if reading.foreign > 0 => ("", "It is YAML or JSON, but holds no Kubernetes objects."),
        _ if is_answer => ("text", "It holds only a message from kubectl."),
        _ => ("text", "Its format is unknown: no Kubernetes YAML, JSON, `describe` text or table was recognised."),
    };
    reading.file.formats = if format.is_empty() { std::mem::take(&mut reading.file.formats) } else { vec![format] };
    reading.file.unread.clear();
    reading.file.notes.insert(0, Note { text: cause.into(), at: None });
    Status::Skipped
}

/// Counts what was passed over, and puts each note's line in front of it.
pub fn finish_notes(reading: &mut Reading, text: &Text) {
    let file = &mut reading.file;
    let lines = file.unread.len();
    let mut add = |at, text: String| file.notes.push(Note { text, at });
    if lines > 0 {
        add(
            file.unread.first().map(|range| range.start),
            format!(
                "{} not understood, starting here.",
                if lines == 1 { "1 line was".into() } else { words::count(lines, "line") + " were" }
            ),
        );
    }
    if reading.foreign > 0 && !file.records.is_empty() {
        add(None, format!("{} held no Kubernetes object.", words::count(reading.foreign, "document")));
    }
    if reading.dropped_notes > 0 {
        add(None, format!("There were {} more notes like these.", reading.dropped_notes));
    }
    ranges::join(&mut file.unread, 4);
    for note in &mut file.notes {
        match note.at.map(|at| (at, text.line_at(at))) {
            Some((at, Some(line))) if line > 1 || at < 200 => note.text = format!("Line {line}: {}", note.text),
            Some((at, _)) => note.text = format!("Byte {at}: {}", note.text),
            None => {}
        }
    }
}
