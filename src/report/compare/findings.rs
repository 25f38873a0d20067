//! Which findings are new, resolved or persisting. A finding that only one dump has is a change only where the other
//! dump could have shown it.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::{kinds, lineage};
use crate::diagnose::{Finding, State, names};
use crate::kinds;
use crate::kinds::pod;
use crate::link::{Dump, Object};
use crate::model::form::Form;
use crate::query::{Analysis, Item};

/// Indexes of findings: those of the later dump, but for `resolved` and `unconfirmed_before`.
#[derive(Default)]
pub struct Sorted {
    pub new: Vec<usize>,
    pub resolved: Vec<usize>,
    pub persisting: Vec<usize>,
    pub unconfirmed_before: Vec<usize>,
    pub unconfirmed_after: Vec<usize>,
}

/// What the other dump says of a finding.
enum Word {
    Shared,
    Absent,
    CannotTell,
}

/// The most objects of one finding, and counterparts of one object, that are looked at.
const LOOKED_AT: usize = 100;

struct Side<'a> {
    analysis: &'a Analysis,
    kinds: BTreeSet<&'a str>,
    keys: FxHashSet<String>,
    families: FxHashMap<Family<'a>, Vec<&'a Object>>,
}

/// Kind, namespace and name, without what is generated in a pod's name.
type Family<'a> = (&'a str, &'a str, &'a str);

fn family(object: &Object) -> Family<'_> {
    (
        &object.kind.name,
        &object.namespace,
        if object.is(kinds::POD) { pod::name_stem(&object.name) } else { &object.name },
    )
}

fn key(dump: &Dump, finding: &Finding) -> String {
    format!("{} {}", finding.rule, lineage(dump, &dump[finding.subject]))
}

fn active(analysis: &Analysis) -> impl Iterator<Item = (usize, &Finding)> {
    analysis.findings.iter().enumerate().filter(|(_, finding)| finding.state == State::Active)
}

impl<'a> Side<'a> {
    fn of(analysis: &'a Analysis) -> Self {
        let (dump, mut families) = (&analysis.dump, FxHashMap::<_, Vec<_>>::default());
        for object in dump.objects.iter().filter(|object| !object.is_inferred() && !object.former) {
            families.entry(family(object)).or_default().push(object);
        }
        let keys = active(analysis).map(|(_, finding)| key(dump, finding)).collect();
        Self { analysis, kinds: kinds(dump), keys, families }
    }

    fn word_on(&self, finding: &Finding, own: &Side<'a>) -> Word {
        let (dump, subject) = (&own.analysis.dump, &own.analysis.dump[finding.subject]);
        if self.keys.contains(&key(dump, finding)) {
            return Word::Shared;
        }
        let objects = [subject].into_iter().chain(finding.affected.iter().map(|id| &dump[*id]));
        let witnesses: Vec<&Object> = objects.filter(|object| !object.is_inferred()).take(LOOKED_AT).collect();
        let counterparts =
            |object: &'a Object| self.families.get(&family(object)).into_iter().flatten().take(LOOKED_AT);
        let is_well_here = |object: &&'a Object| {
            let mut here = counterparts(object).peekable();
            object.health.is_bad()
                && here.peek().is_some()
                && here.all(|other| other.health.is_good() && other.status != object.status)
        };
        let has_same_form = |object: &&'a Object| {
            counterparts(object).all(|other| other.form.min(Form::Rebuilt) == object.form.min(Form::Rebuilt))
        };
        let needed = [&*subject.kind.name, "Pod", "Service"].into_iter().filter(|kind| own.kinds.contains(kind));
        let has_kinds = witnesses.is_empty() || needed.into_iter().all(|kind| self.kinds.contains(kind));
        let has_events = |side: &Side| !side.analysis.dump.events.is_empty();
        let has_trouble = witnesses.iter().flat_map(|object| counterparts(object)).any(|other| {
            self.analysis.finding_of(Item::Object(other.id)).is_some_and(|finding| finding.state == State::Active)
        });
        // Events on one side alone give one fault another name.
        let same_events = has_events(self) == has_events(own) || (finding.events.is_empty() && !has_trouble);
        if witnesses.iter().any(is_well_here) || (has_kinds && same_events && witnesses.iter().all(has_same_form)) {
            Word::Absent
        } else if has_trouble {
            Word::Shared
        } else {
            Word::CannotTell
        }
    }
}

pub fn sort(before: &Analysis, after: &Analysis) -> Sorted {
    let (old, new, mut sorted) = (Side::of(before), Side::of(after), Sorted::default());
    for (index, finding) in active(before) {
        match new.word_on(finding, &old) {
            Word::Shared => {}
            Word::Absent => sorted.resolved.push(index),
            Word::CannotTell => sorted.unconfirmed_before.push(index),
        }
    }
    for (index, finding) in active(after) {
        // A deletion that both dumps show is no news, though only the later one finds it overdue.
        let subject = &after.dump[finding.subject];
        let earlier = before.dump.find(&subject.kind, &subject.namespace, &subject.name, "");
        let was_leaving = earlier.is_some_and(|id| pod::is_deleted(before.dump[id].root()));
        match old.word_on(finding, &new) {
            _ if finding.rule == names::STUCK_TERMINATING && was_leaving => sorted.persisting.push(index),
            Word::Shared => sorted.persisting.push(index),
            Word::Absent => sorted.new.push(index),
            Word::CannotTell => sorted.unconfirmed_after.push(index),
        }
    }
    sorted
}
