//! The first pass. It surveys all text, reads the objects, and plans what becomes of each file. Logs are not digested.

use std::io::{self, Read};

use super::chunks::Chunks;
use super::packing::Container;
use super::surveyed::{Expected, Surveyed};
use super::{Choices, Pass, Passes, damage};
use crate::bundle::{self, Role};
use crate::engine::load::LEFT_OUT;
use crate::link;
use crate::model::words;
use crate::privacy::clean::{self, Cleaner, Layout, Stretch, Survey};
use crate::privacy::secrets;
use crate::read::file::{File, Status};
use crate::read::{self, Nature, Reading};
use crate::source::archive::{Content, Entry, Walked};
use crate::source::encoding;
use crate::source::window::Window;

const BINARY: &str = "It is binary, and cannot be cleaned.";
const MIXED: &str = "Part of it is UTF-16 and part is not, so it cannot be cleaned.";
/// The formats that have no tables.
const FREE_FORMATS: [&str; 4] = ["yaml", "json", "collapsed yaml", "log"];
const SAMPLE_BYTES: usize = 4096;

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
    Link,
    /// With a sentence on why.
    LeaveOut(String),
    /// Ends an archive. With a sentence on what of it is lost.
    Close(Option<String>),
}

pub struct Treatment {
    pub layout: Layout,
    pub stretches: Vec<Stretch>,
}

pub fn learn(passes: &Passes, choices: &Choices) -> io::Result<Lesson> {
    let mut learner = Learner { excluded: choices.excluded.clone(), ..Learner::default() };
    let mut plans: Vec<Vec<Step>> = passes.inputs.iter().map(|_| Vec::new()).collect();
    passes.walk(Pass::Learning, &mut |input, entry| learner.add(entry, &mut plans[input]))?;
    let notes = learner.survey.note().into_iter().collect();
    let dump = link::link(learner.files);
    let cleaner = learner.survey.into_cleaner(&dump, &choices.own_words).map_err(io::Error::other)?;
    Ok(Lesson { cleaner, plans, notes })
}

#[derive(Default)]
struct Learner {
    excluded: Vec<String>,
    survey: Survey,
    /// Those with objects.
    files: Vec<File>,
}

impl Learner {
    fn add(&mut self, Entry { path, content, .. }: Entry, plan: &mut Vec<Step>) -> io::Result<()> {
        self.survey.feed(path.as_bytes());
        let mut opened = None;
        let action = match content {
            Content::File { .. } if self.excluded.iter().any(|own| own == path) => Action::LeaveOut(LEFT_OUT.into()),
            Content::File { reader, .. } => self.file(path, reader)?,
            Content::Link => Action::Link,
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
