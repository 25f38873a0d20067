//! One pass over an input: each of its files is read, and ends with a status and, where something is amiss, the cause.

use std::cell::RefCell;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::texts::{LineCounter, Packed, Text};
use crate::bundle::{self, Role};
use crate::model::file::{File, LOG_TAIL_BYTES, LogName, Note, Status};
use crate::model::words;
use crate::query::mask;
use crate::read::{self, Nature, Reading};
use crate::source::archive::{self, Content};
use crate::source::bytes::{Input, Slice, Store, Tee};
use crate::source::encoding;
use crate::source::window::Window;

pub const LEFT_OUT: &str = "It was left out, because reading it stopped the worker.";

/// How far one input has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub bytes: u64,
    pub files: usize,
    pub objects: usize,
    /// The file being read.
    pub path: String,
}

pub fn load(
    input: &Input,
    number: usize,
    excluded: &[String],
    store: &Rc<dyn Store>,
    report: &dyn Fn(&Progress),
    keep: &mut dyn FnMut(File, Text),
) {
    let progress = RefCell::new(Progress { path: input.path.clone(), ..Progress::default() });
    let advance = |change: &dyn Fn(&mut Progress)| {
        change(&mut progress.borrow_mut());
        report(&progress.borrow());
    };
    archive::walk(input, store, &|bytes| advance(&|progress| progress.bytes = bytes), &mut |entry| {
        let place = bundle::place(entry.path);
        // A log is only unpacked, and a notice for each of thousands would cost more than that.
        let shown = if matches!(place.role, Role::Log(_)) { &input.path } else { entry.path };
        advance(&|progress| shown.clone_into(&mut progress.path));
        let unread = |format, status, cause: Option<String>| {
            let notes = cause.map(|text| Note { text, at: None }).into_iter().collect();
            (File { formats: vec![format], status, notes, ..File::default() }, Text::default())
        };
        let (mut file, text) = match entry.content {
            Content::File { .. } if excluded.iter().any(|path| path == entry.path) => {
                unread("unknown", Status::Failed, Some(LEFT_OUT.into()))
            }
            Content::File { reader, direct } => {
                let (file, text) = read_file(entry.path, place, reader, direct, store);
                (file, Text { member: Some(Packed { input: number, ordinal: entry.ordinal }), ..text })
            }
            Content::Link => unread("link", Status::Skipped, Some("It is a link, and links are not followed.".into())),
            Content::Refused(cause) => unread("archive", Status::Failed, Some(format!("It was not read: {cause}."))),
            Content::Archive { format, members: 0, problem: None } => {
                unread(format, Status::Skipped, Some("The archive is empty.".into()))
            }
            Content::Archive { format, problem: None, .. } => unread(format, Status::Read, None),
            Content::Archive { format, members: 0, problem: Some(cause) } => {
                unread(format, Status::Failed, Some(format!("Nothing could be unpacked: {cause}.")))
            }
            Content::Archive { format, members, problem: Some(cause) } => unread(
                format,
                Status::Partial,
                Some(format!(
                    "The archive was not read to its end: {cause}. The {} before that point are kept.",
                    words::count(members, "file")
                )),
            ),
        };
        file.path = entry.path.into();
        advance(&|progress| {
            (progress.files, progress.objects) = (progress.files + 1, progress.objects + file.records.len())
        });
        keep(file, text);
        ControlFlow::Continue(())
    });
}

fn read_file(
    path: &str,
    mut place: bundle::Place,
    bytes: &mut dyn Read,
    direct: Option<Slice>,
    store: &Rc<dyn Store>,
) -> (File, Text) {
    let mut decoded = encoding::decode(bytes);
    let mut text = Text { ready: direct.filter(|_| decoded.verbatim), ..Text::default() };
    let mut reading =
        Reading::new(if let Role::Content(hint, _) = &place.role { hint.clone() } else { Default::default() });
    let (mut offset, mut tail, mut error, mut nature) = (0, Vec::new(), None, Nature::Text);
    let stored_at = store.length();
    let is_macos_fork =
        path.contains("__MACOSX/") || path.rsplit('/').next().is_some_and(|name| name.starts_with("._"));
    if is_macos_fork {
        nature = Nature::Binary;
    } else if matches!(place.role, Role::Content(..)) {
        let mut counter = LineCounter::new(Tee {
            reader: &mut decoded.reader,
            store: text.ready.is_none().then_some(store.as_ref()),
        });
        let mut window = Window::new(&mut counter, 0);
        nature = read::read(&mut window, &mut reading);
        (offset, error) = (window.offset() + window.rest().len() as u64, window.error.take());
        tail = window.last_bytes(LOG_TAIL_BYTES).to_vec();
        text.breaks = counter.kept;
    }
    let mut length = offset;
    match (&text.ready, &nature) {
        (_, Nature::Binary) => {}
        (Some(whole), _) if whole.length() > offset => {
            length = whole.length();
            tail = whole
                .part(length.saturating_sub(LOG_TAIL_BYTES as u64)..length)
                .to_vec()
                .map_err(|failure| error = Some(failure))
                .unwrap_or_default();
        }
        (None, _) if error.is_none() => {
            let mut window = Window::new(&mut decoded.reader, offset);
            tail.extend(window.skip_to(None, LOG_TAIL_BYTES));
            tail.drain(..tail.len().saturating_sub(LOG_TAIL_BYTES));
            (length, error) = (window.offset(), window.error.take());
        }
        _ => {}
    }
    if text.ready.is_none() && length == store.length() - stored_at {
        text.ready = Some(Slice::whole(store.clone()).part(stored_at..u64::MAX));
    } else if text.ready.is_none() && length == tail.len() as u64 {
        text.ready = Some(Slice::whole(Input::from_memory("", tail.clone()).bytes));
    }
    if matches!(place.role, Role::Clock | Role::Version) {
        place.learn(&String::from_utf8_lossy(&tail));
    }
    let status = judge(path, &place.role, &nature, length, tail, error, &mut reading);
    finish_notes(&mut reading, &text);
    let mut file = File {
        status,
        length: (!matches!(nature, Nature::Binary)).then_some(length),
        collected: place.collected.map(Box::new),
        ..reading.file
    };
    file.records.iter_mut().for_each(mask::conceal);
    file.records.shrink_to_fit();
    (file, text)
}

/// Gives the file its status, and a note where the readers have left none that explains it.
fn judge(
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
            Note { text: format!("The file was not read to its end: {}.", archive::explain(&error)), at: None },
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
fn finish_notes(reading: &mut Reading, text: &Text) {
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
    file.unread.dedup_by(|next, kept| {
        let touches = next.start <= kept.end + 4;
        kept.end = if touches { next.end } else { kept.end };
        touches
    });
    for note in &mut file.notes {
        match note.at.map(|at| (at, text.line_at(at))) {
            Some((at, Some(line))) if line > 1 || at < 200 => note.text = format!("Line {line}: {}", note.text),
            Some((at, _)) => note.text = format!("Byte {at}: {}", note.text),
            None => {}
        }
    }
}
