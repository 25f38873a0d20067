//! Which findings are new, resolved or persisting. A finding that only one dump has is a change only where the other
//! dump could have shown it.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::{kinds, lineage};
use crate::diagnose::{Finding, State};
use crate::kinds::{self, pod};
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

/// What one dump shows of the other's finding.
enum Presence {
    Shared,
    Absent,
    CannotTell,
}

/// Kind, namespace and name, without what is generated in a pod's name.
type Family<'a> = (&'a str, &'a str, &'a str);

fn family(object: &Object) -> Family<'_> {
    let name = if object.is(kinds::POD) { pod::name_stem(&object.name) } else { &object.name };
    (&object.kind.name, &object.namespace, name)
}

/// What a dump shows of the objects of one family.
#[derive(Default)]
struct Counterparts<'a> {
    forms: BTreeSet<Form>,
    statuses: FxHashSet<&'a str>,
    has_unwell: bool,
    has_finding: bool,
}

/// Text that was rebuilt carries all that whole YAML does.
fn richness(object: &Object) -> Form {
    object.form.min(Form::Rebuilt)
}

struct Side<'a> {
    dump: &'a Dump,
    kinds: BTreeSet<&'a str>,
    keys: FxHashSet<String>,
    families: FxHashMap<Family<'a>, Counterparts<'a>>,
}

fn key(dump: &Dump, finding: &Finding) -> String {
    format!("{} {}", finding.rule.name, lineage(dump, &dump[finding.subject]))
}

fn active(analysis: &Analysis) -> impl Iterator<Item = (usize, &Finding)> {
    analysis.findings.iter().enumerate().filter(|(_, finding)| finding.state == State::Active)
}

impl<'a> Side<'a> {
    fn of(analysis: &'a Analysis) -> Self {
        let dump = &analysis.dump;
        let mut families = FxHashMap::<_, Counterparts>::default();
        for object in dump.objects.iter().filter(|object| !object.is_inferred() && !object.former) {
            let counterparts = families.entry(family(object)).or_default();
            let finding = analysis.finding_of(Item::Object(object.id));
            counterparts.forms.insert(richness(object));
            counterparts.statuses.insert(&object.status);
            counterparts.has_unwell |= !object.health.is_good();
            counterparts.has_finding |= finding.is_some_and(|finding| finding.state == State::Active);
        }
        let keys = active(analysis).map(|(_, finding)| key(dump, finding)).collect();
        Self { dump, kinds: kinds(dump), keys, families }
    }

    /// `finding` is one of `other`'s.
    fn presence(&self, finding: &Finding, other: &Side<'a>) -> Presence {
        let (dump, subject) = (other.dump, &other.dump[finding.subject]);
        if self.keys.contains(&key(dump, finding)) {
            return Presence::Shared;
        }
        let objects = [subject].into_iter().chain(finding.affected.iter().map(|id| &dump[*id]));
        let witnesses = objects.filter(|object| !object.is_inferred()).collect_vec();
        let (mut is_well_here, mut has_finding, mut has_same_forms) = (false, false, true);
        for witness in &witnesses {
            let Some(here) = self.families.get(&family(witness)) else { continue };
            is_well_here |=
                witness.health.is_bad() && !here.has_unwell && !here.statuses.contains(witness.status.as_str());
            has_finding |= here.has_finding;
            has_same_forms &= here.forms.iter().all(|form| *form == richness(witness));
        }
        let mut needed = [&*subject.kind.name, "Pod", "Service"].into_iter().filter(|kind| other.kinds.contains(kind));
        let has_kinds = witnesses.is_empty() || needed.all(|kind| self.kinds.contains(kind));
        // Events on one side alone give one fault another name.
        let has_same_events =
            self.dump.events.is_empty() == dump.events.is_empty() || (finding.events.is_empty() && !has_finding);
        if is_well_here || (has_kinds && has_same_events && has_same_forms) {
            Presence::Absent
        } else if has_finding {
            Presence::Shared
        } else {
            Presence::CannotTell
        }
    }
}

/// A deletion that both dumps show is no news, though only the later one may find it overdue.
fn is_same_deletion(before: &Dump, subject: &Object) -> bool {
    let earlier = before.find(&subject.kind, &subject.namespace, &subject.name, "");
    pod::is_deleted(subject.root()) && earlier.is_some_and(|id| pod::is_deleted(before[id].root()))
}

pub fn sort(before: &Analysis, after: &Analysis) -> Sorted {
    let (old, new) = (Side::of(before), Side::of(after));
    let mut sorted = Sorted::default();
    for (index, finding) in active(before) {
        match new.presence(finding, &old) {
            Presence::Shared => {}
            Presence::Absent => sorted.resolved.push(index),
            Presence::CannotTell => sorted.unconfirmed_before.push(index),
        }
    }
    for (index, finding) in active(after) {
        match old.presence(finding, &new) {
            _ if is_same_deletion(&before.dump, &after.dump[finding.subject]) => sorted.persisting.push(index),
            Presence::Shared => sorted.persisting.push(index),
            Presence::Absent => sorted.new.push(index),
            Presence::CannotTell => sorted.unconfirmed_after.push(index),
        }
    }
    sorted
}
