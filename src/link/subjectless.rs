//! OpenShift Insights keeps only the namespace, the words and the last time of an event. Such a record is the twin of
//! an event with the same words that happened at that time, or that was repeating then.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::event_records::next_event;
use super::pairing::hash_wording;
use super::sighting::Subjects;
use super::{EventId, Linker, RecordId, event_fields};
use crate::model::time::{SECOND, Time};
use crate::model::tree::Value;
use crate::read::record::Record;

pub fn is_subjectless(record: &Record) -> bool {
    let root = record.root();
    !event_fields::regarding(root).exists()
        && root.at("metadata.namespace").non_empty().is_some()
        && event_fields::last_date(root).is_some()
}

/// A hash of an event's namespace and words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Words(u64);

impl Words {
    fn of(event: Value) -> Self {
        let mut hasher = FxHasher::default();
        event.text_at("metadata.namespace").hash(&mut hasher);
        hash_wording(event, &mut hasher);
        Self(hasher.finish())
    }
}

/// An event that a record may be the twin of. Times are in whole seconds, as Insights keeps them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    words: Words,
    last: Time,
    /// The earliest at which it may have happened.
    since: Time,
    id: EventId,
}

impl Candidate {
    /// It sorts before every candidate with these words that was last seen then or later.
    fn lower_bound(words: Words, last: Time) -> Self {
        Self { words, last, since: Time::MIN, id: EventId(0) }
    }
}

#[derive(Default)]
struct Candidates {
    all: BTreeSet<Candidate>,
    repeated: BTreeSet<Candidate>,
}

impl Candidates {
    fn add(&mut self, candidate: Candidate) {
        self.all.insert(candidate);
        if candidate.since < candidate.last {
            self.repeated.insert(candidate);
        }
    }

    fn remove(&mut self, candidate: &Candidate) {
        self.all.remove(candidate);
        self.repeated.remove(candidate);
    }

    fn last_seen_at(&self, words: Words, time: Time) -> Option<Candidate> {
        let next = self.all.range(Candidate::lower_bound(words, time)..).next().copied();
        next.filter(|candidate| candidate.words == words && candidate.last == time)
    }

    fn repeating_at(&self, words: Words, time: Time) -> Option<Candidate> {
        let later = self.repeated.range(Candidate::lower_bound(words, time)..Candidate::lower_bound(words, Time::MAX));
        later.copied().find(|candidate| candidate.since <= time)
    }
}

/// Adds each record to the event that it is the twin of, or as an event of its own.
pub fn add(linker: &mut Linker, ids: &[RecordId]) {
    if ids.is_empty() {
        return;
    }
    let files = linker.files;
    let wanted: FxHashSet<Words> = ids.iter().map(|id| Words::of(id.of(files).root())).collect();
    let mut candidates = Candidates::default();
    for event in &linker.events {
        let words = Words::of(event.root());
        if let Some(last) = event.last.filter(|_| wanted.contains(&words)) {
            let since = event.first.unwrap_or(last).earliest() / SECOND;
            candidates.add(Candidate { words, last: last.at / SECOND, since, id: event.id });
        }
    }
    let mut subjects = Subjects::new(files, ids);
    for in_file in ids.chunk_by(|one, next| one.file == next.file) {
        add_file(linker, in_file, &mut candidates, &mut subjects);
    }
}

/// The records of one file are all of different events.
fn add_file(linker: &mut Linker, ids: &[RecordId], candidates: &mut Candidates, subjects: &mut Subjects) {
    let files = linker.files;
    let words = |id: RecordId| Words::of(id.of(files).root());
    let time = |id: RecordId| event_fields::last_date(id.of(files).root()).unwrap_or(0) / SECOND;
    let mut taken = Vec::new();
    let mut unpaired = ids.to_vec();
    unpaired.sort_by_cached_key(|id| time(*id));
    for find_twin in [Candidates::last_seen_at, Candidates::repeating_at] {
        for id in std::mem::take(&mut unpaired) {
            let Some(twin) = find_twin(candidates, words(id), time(id)) else {
                unpaired.push(id);
                continue;
            };
            candidates.remove(&twin);
            taken.push(twin);
            linker.event_mut(twin.id).others.push(id);
        }
    }
    // Newer files come first. What an older one holds from within this one's reach, and this one lacks at that time,
    // has happened again since.
    let since = ids.iter().map(|id| time(*id)).min().unwrap_or(0);
    for id in unpaired {
        let sighting = subjects.sight(linker, id);
        let mut event = next_event(linker, sighting);
        event.first = event.first.or(event.last);
        taken.push(Candidate { words: words(id), last: time(id), since, id: event.id });
        linker.events.push(event);
    }
    for candidate in taken {
        candidates.add(candidate);
    }
}
