//! The first pass. It surveys all text, reads the objects, and plans what becomes of each file. Logs are not digested.

use std::io::{self, Read};

use super::chunks::Chunks;
use super::packing::Container;
use super::{Pass, Passes, damage};
use crate::bundle::{self, Role};
use crate::link;
use crate::model::words;
use crate::privacy::clean::{self, Cleaner, Layout, Stretch, Survey};
use crate::privacy::secrets;
use crate::read::file::{File, Status};
use crate::read::{self, Nature, Reading};
use crate::source::archive::{Content, Entry, Walked};
use crate::source::encoding;
use crate::source::window::Window;

pub const LINK: &str = "It is a link or a device, and those are not followed.";
const BINARY: &str = "It is binary, and cannot be cleaned.";
const MIXED: &str = "Part of it is UTF-16 and part is not, so it cannot be cleaned.";
/// So many characters in a row, each with a zero, are no stray bytes.
const UTF16_CHARACTERS: usize = 6;
/// The formats that have no tables.
const FREE_FORMATS: [&str; 4] = ["yaml", "json", "collapsed yaml", "log"];
const SAMPLE_BYTES: usize = 4096;
/// A file is binary where more than one in so many bytes is a control character, or is no UTF-8. A log may have more
/// stray bytes, and random ones have a half.
const BYTES_PER_CONTROL: usize = 32;
const BYTES_PER_STRAY: usize = 4;
/// It starts as text, and has its pages compressed.
const PDF: &[u8] = b"%PDF-";

pub struct Lesson {
    pub cleaner: Cleaner,
    /// For each input, a step for each entry.
    pub plans: Vec<Vec<Step>>,
    pub notes: Vec<String>,
}

pub struct Step {
    pub path: String,
    /// The archives that begin with this entry, innermost first. A walk names each only after its members.
    pub opens: Vec<(String, Container)>,
    pub action: Action,
}

pub enum Action {
    Clean(Treatment),
    /// With a sentence on why.
    LeaveOut(String),
    /// Ends an archive. With a sentence on what of it is lost.
    Close(Option<String>),
}

pub struct Treatment {
    pub layout: Layout,
    pub stretches: Vec<Stretch>,
}

pub fn learn(passes: &Passes, own_words: &[String]) -> io::Result<Lesson> {
    let mut learner = Learner::default();
    let mut plans: Vec<Vec<Step>> = passes.inputs.iter().map(|_| Vec::new()).collect();
    passes.walk(Pass::Learning, &mut |input, entry| learner.add(entry, &mut plans[input]))?;
    let notes = learner.survey.note().into_iter().collect();
    let cleaner = learner.survey.into_cleaner(&link::link(learner.files), own_words).map_err(io::Error::other)?;
    Ok(Lesson { cleaner, plans, notes })
}

#[derive(Default)]
struct Learner {
    survey: Survey,
    /// Those with objects.
    files: Vec<File>,
}

impl Learner {
    fn add(&mut self, Entry { path, content, .. }: Entry, plan: &mut Vec<Step>) -> io::Result<()> {
        self.survey.feed(path.as_bytes());
        let mut opened = None;
        let action = match content {
            Content::File { reader, .. } => self.file(path, reader)?,
            Content::Link => Action::LeaveOut(LINK.into()),
            Content::Refused(failure) => Action::LeaveOut(format!("{}.", words::capitalize(&damage(path, &failure)?))),
            Content::Archive(walked) => match (Container::named(walked.format), loss(path, &walked)?) {
                (Some(container), loss) if walked.members > 0 || loss.is_none() => {
                    opened = Some((plan.len().saturating_sub(walked.members), container));
                    Action::Close(loss)
                }
                (_, loss) => Action::LeaveOut(loss.unwrap_or_else(|| BINARY.into())),
            },
        };
        plan.push(Step { path: path.into(), opens: Vec::new(), action });
        if let Some((first, container)) = opened {
            plan[first].opens.push((path.into(), container));
        }
        Ok(())
    }

    fn file(&mut self, path: &str, bytes: &mut dyn Read) -> io::Result<Action> {
        let mut decoded = encoding::decode(bytes).reader;
        let mut chunks = Chunks::new(&mut decoded, Layout::Free, &[]);
        let mut treatment = Treatment { layout: Layout::Free, stretches: Vec::new() };
        chunks.advance();
        let head = &chunks.present()[..chunks.present().len().min(SAMPLE_BYTES)];
        let role = bundle::place(path).role;
        let is_log = matches!(role, Role::Log(_) | Role::Content(_, Some(_))) || bundle::looks_like_log(path, head);
        let hint = match role {
            Role::Content(_, Some(_)) if bundle::starts_like_log(head) => None,
            Role::Content(hint, _) => Some(hint),
            Role::Log(log) => {
                self.survey.add_node(&log.clues.node);
                None
            }
            _ => None,
        };
        let mut text = Surveyed::new(chunks, &mut self.survey, if is_log { Expected::Log } else { Expected::Other });
        if let Some(hint) = hint.filter(|_| !text.is_binary) {
            let mut reading = Reading::new(hint);
            reading.file.path = path.into();
            let nature = read::read(&mut Window::new(&mut text, 0), &mut reading);
            text.is_binary |= matches!(nature, Nature::Binary) && !is_log;
            treatment = keep_objects(reading.file, &mut self.files);
        }
        while text.advance() {}
        if let Some(failure) = &text.chunks.failure {
            damage(path, failure)?;
        }
        if text.has_utf16 && !text.is_binary {
            return Ok(Action::LeaveOut(MIXED.into()));
        }
        Ok(if text.is_binary { Action::LeaveOut(BINARY.into()) } else { Action::Clean(treatment) })
    }
}

fn keep_objects(mut file: File, files: &mut Vec<File>) -> Treatment {
    for record in &mut file.records {
        secrets::conceal(record);
    }
    let has_tables = file.formats.iter().any(|format| !FREE_FORMATS.contains(format));
    let treatment = Treatment {
        layout: if has_tables { Layout::Columns } else { Layout::Free },
        stretches: clean::stretches(&file),
    };
    if !file.records.is_empty() {
        files.push(File { path: file.path, status: Status::Read, records: file.records, ..File::default() });
    }
    treatment
}

/// A sentence on what of an archive could not be read.
fn loss(path: &str, walked: &Walked) -> io::Result<Option<String>> {
    if let Some(failure) = &walked.failure {
        return Ok(Some(format!("Not all of it could be read: {}.", damage(path, failure)?)));
    }
    let lost: u64 = walked.gaps.iter().filter(|gap| !gap.is_seam).map(|gap| gap.length).sum();
    Ok((lost > 0).then(|| format!("{} of it belong to no file, and are damaged.", words::bytes(lost))))
}

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Log,
    Other,
}

/// A file's text, which the survey sees as it goes by. It ends where it turns out to be binary.
struct Surveyed<'a> {
    chunks: Chunks<'a>,
    survey: &'a mut Survey,
    expected: Expected,
    is_binary: bool,
    /// Text that was UTF-16 from its start has been decoded.
    has_utf16: bool,
}

impl<'a> Surveyed<'a> {
    /// `chunks` is at its first.
    fn new(chunks: Chunks<'a>, survey: &'a mut Survey, expected: Expected) -> Self {
        let is_binary = chunks.present().starts_with(PDF) || is_binary(chunks.present(), expected);
        if !is_binary {
            survey.feed(chunks.present());
        }
        Self { has_utf16: has_utf16(chunks.present()), chunks, survey, expected, is_binary }
    }

    fn advance(&mut self) -> bool {
        if self.is_binary || !self.chunks.advance() {
            return false;
        }
        // A log is not given up for a stretch of noise.
        self.is_binary = self.expected == Expected::Other && is_binary(self.chunks.present(), self.expected);
        self.has_utf16 |= has_utf16(self.chunks.present());
        self.survey.feed(self.chunks.present());
        true
    }
}

impl Read for Surveyed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.chunks.give(buffer)? {
            0 if !buffer.is_empty() && self.advance() => self.chunks.give(buffer),
            count => Ok(count),
        }
    }
}

fn has_utf16(bytes: &[u8]) -> bool {
    let is_character = |pair: &&[u8]| matches!(pair, [0, b' '..=b'~']);
    let begins_run = |zero: usize| bytes[zero..].chunks(2).take_while(is_character).nth(UTF16_CHARACTERS - 1).is_some();
    memchr::memchr_iter(0, bytes).any(begins_run)
}

fn is_binary(bytes: &[u8], expected: Expected) -> bool {
    let is_control = |byte: &&u8| **byte < b' ' && !matches!(**byte, b'\x07'..=b'\r' | b'\x1b');
    let controls = bytes.iter().filter(is_control).count();
    let invalid = match str::from_utf8(bytes) {
        Ok(_) => 0,
        Err(_) => bytes.utf8_chunks().map(|piece| piece.invalid().len()).sum(),
    };
    match expected {
        // A log that was emptied while open starts with a run of zeros.
        Expected::Log => {
            let zeros = memchr::memchr_iter(0, bytes).count();
            (controls - zeros + invalid) * BYTES_PER_STRAY > bytes.len() - zeros
        }
        Expected::Other => controls * BYTES_PER_CONTROL > bytes.len() || invalid * BYTES_PER_STRAY > bytes.len(),
    }
}
