//! What became of a file: its status, whose fault that is, and the notes that explain it.

use super::load::LEFT_OUT;
use super::texts::Text;
use crate::model::{ranges, words};
use crate::read::Reading;
use crate::read::file::{Blame, File, Note, Status};
use crate::source::archive::{Gap, Walked};
use crate::source::failure::Failure;
use crate::source::unsupported;

/// How much of a collector's error is quoted.
const COMPLAINT_CHARACTERS: usize = 240;
/// Lines that were not understood are shown as one stretch where no more than this lies between them.
const UNREAD_GAP_BYTES: u64 = 4;
/// Further than this into a first line, as in collapsed text, a byte tells the place better than "Line 1".
const NEAR_LINE_START: u64 = 200;

/// Why a file that holds neither objects nor a log is passed over.
pub enum Passed {
    Empty,
    Binary {
        /// Where its name shows that something was lost with it.
        advice: Option<String>,
    },
    /// The error that a collector got in place of a log.
    Complaint(String),
    /// The capture time or the cluster's version.
    Facts,
    /// YAML or JSON of something else.
    Foreign,
    KubectlAnswer,
    /// Something else in place of etcd's answer or a list of alerts. The reader's note says what.
    NoAnswer,
    Unknown,
}

impl Passed {
    pub fn binary(path: &str, tail: &[u8]) -> Self {
        let is_named_as_text = [".yaml", ".yml", ".json"].iter().any(|ending| path.ends_with(ending));
        let is_zeroed = is_named_as_text && tail.iter().all(|byte| *byte == 0);
        let of_text = || is_zeroed.then(|| "It ends in zeros, as a file does that was not written whole.".into());
        Self::Binary {
            advice: unsupported::split_advice(path).or_else(|| unsupported::false_zip_advice(path)).or_else(of_text),
        }
    }

    /// `None` where the readers' word for it stands.
    fn format(&self) -> Option<&'static str> {
        match self {
            Self::Empty => Some("empty"),
            Self::Binary { .. } => Some("binary"),
            Self::Foreign => None,
            Self::Complaint(_) | Self::Facts | Self::KubectlAnswer | Self::NoAnswer | Self::Unknown => Some("text"),
        }
    }

    fn cause(&self) -> String {
        match self {
            Self::Empty => "The file is empty.".into(),
            Self::Binary { advice } => with_advice(
                "The file is binary: it is neither text nor an archive of a kind that can be opened.".into(),
                advice.as_deref(),
            ),
            Self::Complaint(error) => {
                format!("The collector could not get this log: {}", words::shorten(error, COMPLAINT_CHARACTERS))
            }
            Self::Facts => "It tells the capture time or the cluster's version, and holds no objects.".into(),
            Self::Foreign => "It is YAML or JSON, but holds no Kubernetes objects.".into(),
            Self::KubectlAnswer => "It holds only a message from kubectl.".into(),
            Self::NoAnswer => "It was left out.".into(),
            Self::Unknown => {
                "Its format is unknown: no Kubernetes YAML, JSON, `describe` text or table was recognised.".into()
            }
        }
    }
}

fn with_advice(cause: String, advice: Option<&str>) -> String {
    match advice {
        Some(advice) => format!("{cause} {advice}"),
        None => cause,
    }
}

fn note(text: impl Into<String>) -> Note {
    Note { text: text.into(), at: None }
}

fn blame_for(failure: &Failure) -> Blame {
    match failure {
        Failure::OfDump(_) => Blame::Dump,
        Failure::Ours(_) => Blame::Us,
    }
}

fn unread(format: &'static str, status: Status, cause: impl Into<String>) -> File {
    File { formats: vec![format], status, notes: vec![note(cause)], ..File::default() }
}

pub fn left_out() -> File {
    File { blame: Blame::Us, ..unread("unknown", Status::Failed, LEFT_OUT) }
}

pub fn of_link() -> File {
    unread("link", Status::Skipped, "It is a link, and links are not followed.")
}

pub fn of_macos_fork() -> File {
    unread("binary", Status::Skipped, "It holds the attributes that macOS keeps for another file.")
}

pub fn of_refused(failure: &Failure) -> File {
    File { blame: blame_for(failure), ..unread("archive", Status::Failed, format!("It was not read: {failure}.")) }
}

pub fn of_archive(path: &str, walked: &Walked) -> File {
    let mut file = File { formats: vec![walked.format], status: Status::Read, ..File::default() };
    if let Some(failure) = &walked.failure {
        let cause = if walked.members == 0 {
            file.status = Status::Failed;
            format!("Nothing could be unpacked: {failure}.")
        } else {
            file.status = Status::Partial;
            let kept = words::count(walked.members, "file");
            format!("The archive was not read to its end: {failure}. The {kept} before that point are kept.")
        };
        file.blame = blame_for(failure);
        file.notes.push(note(with_advice(cause, unsupported::split_advice(path).as_deref())));
    }
    let (seams, holes): (Vec<&Gap>, Vec<&Gap>) = walked.gaps.iter().partition(|gap| gap.is_seam);
    if let Some(first) = holes.first() {
        if file.status == Status::Read {
            file.status = Status::Partial;
        }
        let lost = words::bytes(holes.iter().map(|hole| hole.length).sum());
        file.notes.push(note(format!(
            "The archive is damaged in {}, first at byte {}: {lost} are zeroed or corrupt, and any files there are \
             lost. What follows them was read.",
            words::count(holes.len(), "place"),
            words::grouped(first.start),
        )));
    }
    if !seams.is_empty() {
        file.notes.push(note(format!("It is {} archives joined end to end, and all were read.", seams.len() + 1)));
    }
    if walked.members == 0 && file.status == Status::Read {
        file.status = Status::Skipped;
        file.notes.push(note("The archive is empty."));
    }
    file
}

pub fn has_content(file: &File) -> bool {
    !file.records.is_empty() || !file.logs.is_empty()
}

/// Gives a file that was read its status and its last notes. `failure` is what ended its text early.
pub fn conclude(mut reading: Reading, passed: &Passed, failure: Option<&Failure>, text: &Text) -> File {
    if let Some(failure) = failure {
        note_early_end(&mut reading, failure);
    }
    reading.file.status = status_of(&reading);
    if reading.file.status == Status::Skipped {
        let file = &mut reading.file;
        if let Some(format) = passed.format() {
            file.formats = vec![format];
        }
        file.unread.clear();
        file.is_searched_in_part = reading.search_stopped.is_some();
        if !file.is_searched_in_part {
            file.notes.insert(0, note(passed.cause()));
        }
        if matches!(passed, Passed::Binary { advice: Some(_) }) {
            file.status = Status::Failed;
        }
    }
    note_what_was_passed_over(&mut reading);
    let mut file = reading.file;
    ranges::join(&mut file.unread, UNREAD_GAP_BYTES);
    for note in &mut file.notes {
        put_place_in_front(note, text);
    }
    file
}

/// For a file that was read, but whose text could not be kept.
pub fn note_lost_text(file: &mut File, failure: &Failure) {
    file.blame = Blame::Us;
    file.notes.push(note(format!("It was read, but its text was not kept: {failure}.")));
}

fn note_early_end(reading: &mut Reading, failure: &Failure) {
    reading.damaged = true;
    reading.file.ended_early = true;
    reading.file.blame = blame_for(failure);
    if reading.file.blame == Blame::Us {
        // The readers took the early end for the file's own, and would call it cut short.
        reading.file.notes.clear();
        reading.file.unread.clear();
        reading.dropped_notes = 0;
    }
    // This is the cause of whatever the readers made of the missing end, so it comes first.
    reading.file.notes.insert(0, note(format!("The file was not read to its end: {failure}.")));
}

fn status_of(reading: &Reading) -> Status {
    match (has_content(&reading.file), reading.damaged) {
        (true, true) => Status::Partial,
        (true, false) if reading.rebuilt => Status::Rebuilt,
        (true, false) => Status::Read,
        (false, true) => Status::Failed,
        (false, false) if reading.understood => Status::Read,
        (false, false) => Status::Skipped,
    }
}

fn note_what_was_passed_over(reading: &mut Reading) {
    let file = &mut reading.file;
    if let Some(first) = file.unread.first() {
        let verb = if file.unread.len() == 1 { "was" } else { "were" };
        let text = format!("{} {verb} not understood, starting here.", words::count(file.unread.len(), "line"));
        file.notes.push(Note { text, at: Some(first.start) });
    }
    if reading.foreign > 0 && !file.records.is_empty() {
        file.notes.push(note(format!("{} held no Kubernetes object.", words::count(reading.foreign, "document"))));
    }
    if reading.dropped_notes > 0 {
        file.notes.push(note(format!("There were {} more notes like these.", reading.dropped_notes)));
    }
}

fn put_place_in_front(note: &mut Note, text: &Text) {
    let Some(offset) = note.at else { return };
    note.text = match text.line_at(offset) {
        Some(line) if line > 1 || offset < NEAR_LINE_START => format!("Line {line}: {}", note.text),
        _ => format!("Byte {offset}: {}", note.text),
    };
}
