//! A finding's evidence as it is shown in place. What replicas say alike is shown once.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::api::view::{Place, Proof};
use crate::diagnose::{Evidence, Finding};
use crate::link::{Dump, LogId, Object, ObjectId};
use crate::model::origin::Origin;
use crate::model::path::FieldPath;
use crate::model::tree::Tag;
use crate::model::words;
use crate::query::Analysis;

const EXCERPT_LENGTH: usize = 600;
const VALUE_LENGTH: usize = 240;
/// A longer word with a digit in it is an id or an address, in which replicas differ.
const LONGEST_FIGURE: usize = 6;

/// Equal for pieces of evidence that tell the same.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    /// The event's reason, or the field's path.
    topic: String,
    /// Of a field alone: a message is the same whoever gets it.
    workload: Option<ObjectId>,
    words: String,
}

pub fn of(analysis: &Analysis, finding: &Finding) -> Vec<Proof> {
    let mut proofs: Vec<Proof> = Vec::new();
    for (evidence, alike) in distinct(&analysis.dump, &finding.evidence) {
        let Some(mut proof) = proof(analysis, evidence) else { continue };
        if alike > 0 {
            proof.source += &format!(", and {alike} more alike");
        }
        // An event often repeats the message of a status.
        if matches!(evidence, Evidence::Event(_)) && proofs.iter().any(|above| above.title.contains(&proof.excerpt)) {
            proof.excerpt.clear();
        }
        proofs.push(proof);
    }
    proofs
}

/// The first of each likeness, with how many others tell the same.
fn distinct<'a>(dump: &Dump, all: &'a [Evidence]) -> Vec<(&'a Evidence, usize)> {
    let mut distinct: Vec<(&Evidence, usize)> = Vec::new();
    let mut positions = FxHashMap::<Likeness, usize>::default();
    for evidence in all {
        let position = *positions.entry(likeness(dump, evidence)).or_insert(distinct.len());
        match distinct.get_mut(position) {
            Some((first, alike)) => *alike += usize::from(*first != evidence),
            None => distinct.push((evidence, 0)),
        }
    }
    distinct
}

fn likeness(dump: &Dump, evidence: &Evidence) -> Likeness {
    let of_message = |topic: &str, words| Likeness { topic: topic.into(), workload: None, words };
    match evidence {
        Evidence::Field { object, path, remark } => Likeness {
            topic: path.to_string(),
            workload: Some(dump.workload(&dump[*object]).id),
            words: lasting_words(remark, &dump[*object].name),
        },
        Evidence::Event(event) => {
            let event = &dump[*event];
            let message = event.message().trim_start_matches("(combined from similar events): ");
            of_message(event.reason(), lasting_words(message, &dump[event.about].name))
        }
        Evidence::Entry { text, .. } => of_message("", text.clone()),
        Evidence::LogLine { text, .. } => of_message("", lasting_words(text, "")),
    }
}

fn lasting_words(text: &str, own_name: &str) -> String {
    let is_own = |word: &str| !own_name.is_empty() && word.contains(own_name);
    let is_id = |word: &str| word.len() > LONGEST_FIGURE && word.contains(|letter: char| letter.is_ascii_digit());
    text.split_whitespace().filter(|word| !is_own(word) && !is_id(word)).join(" ")
}

fn proof(analysis: &Analysis, evidence: &Evidence) -> Option<Proof> {
    let dump = &analysis.dump;
    let place = place(analysis, evidence)?;
    let source = place.title.rsplit('/').next().unwrap_or_default().to_owned();
    let blank = Proof { source, place, ..Proof::default() };
    Some(match evidence {
        Evidence::Field { object, path, .. } => {
            Proof { title: evidence.text(dump), excerpt: field(&dump[*object], path).unwrap_or_default(), ..blank }
        }
        Evidence::Event(event) => {
            let event = &dump[*event];
            Proof {
                title: format!(
                    "{}{} on {}",
                    event.reason(),
                    event.repeats(" (", ")"),
                    dump[event.about].display_name()
                ),
                excerpt: words::shorten(event.message(), EXCERPT_LENGTH),
                when: event.last.map(|last| analysis.when(last, event.file())),
                ..blank
            }
        }
        Evidence::Entry { text, .. } => Proof { title: text.clone(), ..blank },
        Evidence::LogLine { log, number, text, .. } => {
            Proof { title: format!("{}, line {number}", log_name(dump, *log)), excerpt: text.clone(), ..blank }
        }
    })
}

fn log_name(dump: &Dump, log: LogId) -> String {
    match dump.log(log).0.pod {
        Some(pod) => format!("Log of {}", dump[pod].display_name()),
        None => "Log".into(),
    }
}

/// `status.phase: Failed`. `None` where the whole object is the evidence.
fn field(object: &Object, path: &FieldPath) -> Option<String> {
    let value = path.follow(object.root());
    if path.segments().is_empty() || !value.exists() || object.is_inferred() {
        return None;
    }
    let text = match value.tag() {
        Tag::Map | Tag::List => value.to_json().to_string(),
        _ => value.text().into(),
    };
    Some(format!("{path}: {}", words::shorten(&text, VALUE_LENGTH)))
}

pub fn place(analysis: &Analysis, evidence: &Evidence) -> Option<Place> {
    let dump = &analysis.dump;
    let origin = evidence.origin(dump)?;
    let focus = Some((origin.start, origin.end));
    Some(match evidence {
        Evidence::LogLine { log, .. } => Place { focus, is_log: true, ..analysis.place(dump.log(*log).1.origin) },
        Evidence::Entry { .. } => {
            Place { focus, ..analysis.place(Origin { start: 0, end: dump.files[origin.file].length?, ..origin }) }
        }
        _ => Place { focus, field: Some(evidence.path(dump).unwrap_or_default()), ..analysis.place(origin) },
    })
}
