//! Reads one file in the way that its path and its content call for.

use std::cell::Cell;
use std::io::Read;
use std::rc::Rc;

use super::digests;
use super::intake::{Intake, Seen};
use super::logs::{self, Divide};
use crate::bundle::{self, LogFile, Placement, Role};
use crate::engine::status::{self, Passed};
use crate::engine::texts::{Text, count_breaks};
use crate::logs::digest::{Digest, Digester};
use crate::logs::store::Keeper;
use crate::privacy::secrets;
use crate::read::file::File;
use crate::read::{self, Nature, Reading};
use crate::source::bytes::{Peeked, Slice, Store};
use crate::source::encoding;
use crate::source::failure::Failure;

/// How much of a likely log's start is checked for a log's lines.
const LOG_SAMPLE_BYTES: usize = 4096;
/// A file up to this long that holds a message from kubectl is that message. A longer one is a log that quotes it.
const LONGEST_KUBECTL_ANSWER: u64 = 1000;
/// Past this length, text in which the readers found only damage is more likely a log than a broken paste.
const LONGEST_BROKEN_PASTE: u64 = 1 << 20;

/// The store, for one input.
pub struct Storage<'a> {
    pub store: &'a Rc<dyn Store>,
    /// Whether a note has said that a log's text did not fit. Every later one would say the same.
    pub lost_a_log: Cell<bool>,
}

/// Fills in `text` with where the file can be read again.
pub fn read(
    path: &str,
    mut placement: Placement,
    bytes: &mut dyn Read,
    direct: Option<Slice>,
    storage: &Storage,
    text: &mut Text,
) -> File {
    let decoded = encoding::decode(bytes);
    text.ready = direct.filter(|_| decoded.verbatim);
    let mut reader = settle_likely_log(&mut placement.role, decoded.reader);
    let mut intake = Intake::new(&mut reader);
    let start = read_start(path, &placement.role, &mut intake, storage.store, text);
    if !matches!(start.nature, Nature::Binary) {
        intake.read_to_the_end();
    }
    let text_failure = keep_text(&mut intake, start.copy.as_ref(), text).err();
    let Intake { seen, digester, .. } = intake;
    conclude(path, placement, Pass { start, seen, digest: digester.map(Digester::finish), text_failure }, storage, text)
}

/// The same as [`read`] gives for a log, from what a helper has seen of it. `text` already says where it is.
pub fn of_helped_log(path: &str, mut seen: Seen, digest: Digest, store: &Rc<dyn Store>, text: &mut Text) -> File {
    text.milestones = std::mem::take(&mut seen.milestones);
    let pass = Pass { start: Start::plain_text(), seen, digest: Some(digest), text_failure: None };
    let storage = Storage { store, lost_a_log: Cell::new(false) };
    File { path: path.into(), ..conclude(path, bundle::place(path), pass, &storage, text) }
}

/// What the pass over a file has given.
struct Pass {
    start: Start,
    seen: Seen,
    digest: Option<Digest>,
    /// Why its text was not kept.
    text_failure: Option<Failure>,
}

fn conclude(path: &str, mut placement: Placement, pass: Pass, storage: &Storage, text: &Text) -> File {
    let Pass { start: Start { mut reading, nature, copy, divide }, seen, digest, mut text_failure } = pass;
    placement.learn(&seen.tail);

    count_lines_of_sections(&mut reading.file, text);
    let passed = passed_over(path, &placement.role, &nature, &seen, &reading);
    if !matches!(passed, Passed::Complaint(_))
        && let Some(log) = as_log(path, &placement.role, &nature, &seen, &reading)
    {
        reading = reading_of_log(reading);
        reading.file.logs = logs::of_file(log, divide, &seen);
    }
    if let ([only], Some(digest)) = (&mut reading.file.logs[..], digest) {
        only.digest = Rc::new(digest);
        // Such a log has lost nothing: it can be unpacked again.
        text_failure = text_failure.filter(|_| !storage.lost_a_log.replace(true));
    } else if let Some(kept) = text.ready.as_ref().or(copy.as_ref().filter(|_| text_failure.is_none())) {
        text_failure = digests::read_again(&mut reading.file.logs, kept).err();
    }

    let mut file = status::conclude(reading, &passed, seen.failure.as_ref(), text);
    if let Some(failure) = text_failure {
        status::note_lost_text(&mut file, &failure);
    }
    file.length = (!matches!(nature, Nature::Binary)).then_some(seen.length);
    file.collected = placement.collected.map(Box::new);
    for record in &mut file.records {
        secrets::conceal(record);
    }
    file.records.shrink_to_fit();
    file
}

/// Gives `text` the cheapest whole copy that the pass has left. Fails where there is none because the store failed.
fn keep_text(intake: &mut Intake, copy: Option<&Slice>, text: &mut Text) -> Result<(), Failure> {
    text.milestones = std::mem::take(&mut intake.seen.milestones);
    if text.ready.is_none() {
        let whole_copy = copy.filter(|copy| copy.length() == intake.seen.length).cloned();
        text.ready = whole_copy.or_else(|| intake.seen.whole_text().map(Slice::in_memory));
    }
    if text.ready.is_some() {
        return Ok(());
    }
    if let Some(keeper) = intake.keeper.take() {
        let stored = keeper.finish().map_err(|error| Failure::Ours(error.to_string()))?;
        text.ready = Some(Slice::whole(Rc::new(stored)));
    }
    intake.store_failure.take().map_or(Ok(()), Err)
}

/// macOS packs each file's attributes beside it, under nearly the same name.
pub fn is_macos_fork(path: &str) -> bool {
    path.contains("__MACOSX/") || path.rsplit('/').next().is_some_and(|name| name.starts_with("._"))
}

/// Spares a likely log that also starts like one the search for objects, which is slow and may find quoted ones.
fn settle_likely_log<'a>(role: &mut Role, reader: Box<dyn Read + 'a>) -> Box<dyn Read + 'a> {
    let Role::Content(_, Some(log)) = role else { return reader };
    let reader = Peeked::new(reader, LOG_SAMPLE_BYTES);
    if bundle::starts_like_log(reader.head()) {
        *role = Role::Log(std::mem::take(log));
    }
    Box::new(reader)
}

/// What the part of a file that needs more than counting has given.
struct Start {
    reading: Reading,
    nature: Nature,
    /// All that the readers fetched, where the input cannot give it again without unpacking.
    copy: Option<Slice>,
    divide: Option<Divide>,
}

impl Start {
    fn plain_text() -> Self {
        Self { reading: Reading::default(), nature: Nature::Text, copy: None, divide: None }
    }
}

fn read_start<'a>(path: &str, role: &Role, intake: &mut Intake<'a>, store: &'a Rc<dyn Store>, text: &Text) -> Start {
    let mut start = Start::plain_text();
    match role {
        Role::Content(hint, _) => {
            start.reading = Reading::new(hint.clone());
            start.reading.file.path = path.into();
            if text.ready.is_some() {
                start.nature = intake.view(|window| read::read(window, &mut start.reading));
            } else {
                let (nature, copy) = intake.view_and_copy(store, |window| read::read(window, &mut start.reading));
                let may_be_log = matches!(nature, Nature::Text) && !status::has_content(&start.reading.file);
                if may_be_log && !intake.seen.ended && intake.store_failure.is_none() {
                    intake.keep_after(&copy, store);
                }
                start.nature = nature;
                start.copy = Some(copy);
            }
        }
        Role::Log(log) => {
            intake.digester = Some(Digester::default());
            if text.ready.is_none() {
                intake.keeper = Some(Keeper::new(store.clone()));
            }
            start.divide = log.previous_marker.and_then(|marker| logs::find_divide(intake, marker));
        }
        // A search reads these too.
        _ if text.ready.is_none() => intake.keeper = Some(Keeper::new(store.clone())),
        _ => {}
    }
    start
}

/// For the logs that the readers found between other output. Where the text is lost, only their tails can be counted.
fn count_lines_of_sections(file: &mut File, text: &Text) {
    for log in &mut file.logs {
        log.lines = text.lines_in(log.origin.range()).unwrap_or_else(|| count_breaks(&log.tail));
    }
}

/// Whose log the whole file is, if it is one.
fn as_log(path: &str, role: &Role, nature: &Nature, seen: &Seen, reading: &Reading) -> Option<LogFile> {
    if seen.length == 0 && seen.failure.is_some() {
        return None;
    }
    let likely_log = match role {
        Role::Log(log) => return Some(log.clone()),
        Role::Content(_, likely_log) => likely_log,
        _ => return None,
    };
    let is_accounted_for = reading.understood || reading.file.answer.is_some();
    if status::has_content(&reading.file) || is_accounted_for || matches!(nature, Nature::Binary) {
        return None;
    }
    if likely_log.is_some() {
        return likely_log.clone();
    }
    let is_other_text = matches!(nature, Nature::Empty)
        || is_kubectl_answer(seen, reading)
        || (reading.damaged && seen.length <= LONGEST_BROKEN_PASTE)
        || !reading.file.sensitive.is_empty();
    (!is_other_text && bundle::looks_like_log(path, &seen.tail)).then(LogFile::default)
}

fn is_kubectl_answer(seen: &Seen, reading: &Reading) -> bool {
    reading.has_kubectl_message && seen.length < LONGEST_KUBECTL_ANSWER
}

/// What the readers made of a log's text says nothing about it, except where a Secret may show and where they gave up.
fn reading_of_log(searched: Reading) -> Reading {
    let mut reading = Reading::default();
    reading.format("log");
    reading.file.sensitive = searched.file.sensitive;
    reading.file.notes.extend(searched.search_stopped);
    reading
}

/// What the file is, should it turn out to hold neither objects nor a log.
fn passed_over(path: &str, role: &Role, nature: &Nature, seen: &Seen, reading: &Reading) -> Passed {
    let is_refusal = || seen.whole_text().is_some_and(bundle::is_refusal);
    let complaint = || Passed::Complaint(String::from_utf8_lossy(&seen.tail).trim().to_owned());
    match (nature, role) {
        (Nature::Empty, _) => Passed::Empty,
        (Nature::Binary, _) => Passed::binary(path, &seen.tail),
        (_, Role::Complaint) => complaint(),
        (_, Role::Log(_) | Role::Content(_, Some(_))) if is_refusal() => complaint(),
        (_, Role::Clock | Role::Version) => Passed::Facts,
        _ if seen.length == 0 => Passed::Empty,
        _ if reading.file.answer.is_some() => Passed::NoAnswer,
        _ if reading.foreign > 0 => Passed::Foreign,
        _ if is_kubectl_answer(seen, reading) => Passed::KubectlAnswer,
        _ => Passed::Unknown,
    }
}
