//! Which findings are new, resolved or persisting. A finding that only one dump has is a change only where the other
//! dump could have shown it. Swapping the dumps swaps the outcomes, and changes no count.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::{kinds, lineage};
use super::{Era, Relation, Side};
use crate::diagnose::{Finding, State};
use crate::kinds::{self, pod};
use crate::link::{Dump, Object};
use crate::model::form::Form;
use crate::query::Item;

/// What became of a finding.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Outcome {
    New,
    Resolved,
    /// On another cluster, so that nothing was resolved.
    OnlyBefore,
    Persisting,
    UnconfirmedBefore,
    UnconfirmedAfter,
}

impl Outcome {
    pub const ALL: [Self; 6] = [
        Self::New,
        Self::Resolved,
        Self::OnlyBefore,
        Self::Persisting,
        Self::UnconfirmedBefore,
        Self::UnconfirmedAfter,
    ];

    /// The dump whose finding is shown.
    pub fn era(self) -> Era {
        match self {
            Self::Resolved | Self::OnlyBefore | Self::UnconfirmedBefore => Era::Before,
            Self::New | Self::Persisting | Self::UnconfirmedAfter => Era::After,
        }
    }

    pub fn title(self, relation: Relation) -> &'static str {
        match self {
            Self::New if relation.is_apart() => "Findings only after",
            Self::New => "New findings",
            Self::Resolved => "Resolved findings",
            Self::OnlyBefore => "Findings only before",
            Self::Persisting if relation.is_apart() => "Findings in both",
            Self::Persisting => "Persisting findings",
            Self::UnconfirmedBefore => "Only before, and the later dump cannot tell",
            Self::UnconfirmedAfter => "Only after, and the earlier dump cannot tell",
        }
    }
}

/// What one dump shows of the other's finding.
#[derive(PartialEq)]
enum Presence {
    /// The same trouble, as the finding at this index.
    Renamed(usize),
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
    finding: Option<usize>,
}

/// Text that was rebuilt carries all that whole YAML does.
fn richness(object: &Object) -> Form {
    object.form.min(Form::Rebuilt)
}

/// One dump's active findings, and what it shows of each object.
struct Witness<'a> {
    side: &'a Side<'a>,
    kinds: BTreeSet<&'a str>,
    families: FxHashMap<Family<'a>, Counterparts<'a>>,
    /// The indexes of the findings that have no counterpart yet.
    unmatched: BTreeSet<usize>,
}

impl<'a> Witness<'a> {
    fn of(side: &'a Side<'a>) -> Self {
        let Side { analysis, dump, .. } = *side;
        let is_active = |index: &usize| analysis.findings[*index].state == State::Active;
        let mut families = FxHashMap::<_, Counterparts>::default();
        for object in dump.objects.iter().filter(|object| !object.is_inferred() && !object.former) {
            let counterparts = families.entry(family(object)).or_default();
            let finding = analysis.finding_position(Item::Object(object.id)).filter(is_active);
            counterparts.forms.insert(richness(object));
            counterparts.statuses.insert(&object.status);
            counterparts.has_unwell |= !object.health.is_good();
            counterparts.finding = counterparts.finding.or(finding);
        }
        let unmatched = (0..analysis.findings.len()).filter(is_active).collect();
        Self { side, kinds: kinds(dump), families, unmatched }
    }

    fn finding(&self, index: usize) -> &'a Finding {
        &self.side.analysis.findings[index]
    }

    fn exact_key(&self, index: usize) -> String {
        let (finding, dump) = (self.finding(index), self.side.dump);
        format!("{} {}", finding.rule.name, dump.reference(&dump[finding.subject]))
    }

    fn lasting_key(&self, index: usize) -> String {
        let finding = self.finding(index);
        format!("{} {}", finding.rule.name, lineage(self.side, &self.side.dump[finding.subject]))
    }

    /// `index` is that of one of `other`'s findings.
    fn presence(&self, index: usize, other: &Self) -> Presence {
        let (finding, dump) = (other.finding(index), other.side.dump);
        let subject = &dump[finding.subject];
        let objects = [subject].into_iter().chain(finding.affected.iter().map(|id| &dump[*id]));
        let stated = objects.filter(|object| !object.is_inferred()).collect_vec();
        let (mut is_well_here, mut own_finding, mut has_same_forms) = (false, None, true);
        for object in &stated {
            let Some(here) = self.families.get(&family(object)) else { continue };
            is_well_here |=
                object.health.is_bad() && !here.has_unwell && !here.statuses.contains(object.status.as_str());
            own_finding = own_finding.or(here.finding);
            has_same_forms &= here.forms.iter().all(|form| *form == richness(object));
        }
        let mut needed = [&*subject.kind.name, "Pod", "Service"].into_iter().filter(|kind| other.kinds.contains(kind));
        let has_kinds = stated.is_empty() || needed.all(|kind| self.kinds.contains(kind));
        // Events on one side alone give one fault another name.
        let has_same_events = self.side.dump.events.is_empty() == dump.events.is_empty()
            || (finding.events.is_empty() && own_finding.is_none());
        let could_show_it = is_well_here || (has_kinds && has_same_events && has_same_forms);
        match own_finding {
            _ if could_show_it && is_same_deletion(self.side.dump, subject) => Presence::CannotTell,
            _ if could_show_it => Presence::Absent,
            Some(own) => Presence::Renamed(own),
            None => Presence::CannotTell,
        }
    }
}

/// A deletion that both dumps show is no news, though only the one that was captured later may find it overdue.
fn is_same_deletion(other: &Dump, subject: &Object) -> bool {
    let namesake = other.find(&subject.kind, &subject.namespace, &subject.name, "");
    pod::is_deleted(subject.root()) && namesake.is_some_and(|id| pod::is_deleted(other[id].root()))
}

/// Gives each finding at most one counterpart, so that no more persist than either dump has.
struct Matching<'a> {
    old: Witness<'a>,
    new: Witness<'a>,
    persisting: BTreeSet<usize>,
}

impl<'a> Matching<'a> {
    fn join(&mut self, old: usize, new: usize) {
        if self.old.unmatched.contains(&old) && self.new.unmatched.remove(&new) {
            self.old.unmatched.remove(&old);
            self.persisting.insert(new);
        }
    }

    fn match_by(&mut self, key: fn(&Witness<'a>, usize) -> String) {
        let mut waiting = BTreeMap::<String, VecDeque<usize>>::new();
        for old in &self.old.unmatched {
            waiting.entry(key(&self.old, *old)).or_default().push_back(*old);
        }
        for new in self.new.unmatched.clone() {
            if let Some(old) = waiting.get_mut(&key(&self.new, new)).and_then(VecDeque::pop_front) {
                self.join(old, new);
            }
        }
    }

    /// A poorer form may give one trouble another rule, or another subject.
    fn match_renamed(&mut self) {
        let mut likely = Vec::new();
        for old in &self.old.unmatched {
            if let Presence::Renamed(new) = self.new.presence(*old, &self.old) {
                likely.push((*old, new));
            }
        }
        for new in &self.new.unmatched {
            if let Presence::Renamed(old) = self.old.presence(*new, &self.new) {
                likely.push((old, *new));
            }
        }
        likely.sort_by_cached_key(|(old, new)| BTreeSet::from([self.old.exact_key(*old), self.new.exact_key(*new)]));
        for (old, new) in likely {
            self.join(old, new);
        }
    }
}

/// Each active finding's outcome, with its index in the dump of [`Outcome::era`].
pub(super) fn sort(before: &Side, after: &Side, relation: Relation) -> Vec<(Outcome, usize)> {
    let mut matching = Matching { old: Witness::of(before), new: Witness::of(after), persisting: BTreeSet::new() };
    matching.match_by(Witness::exact_key);
    matching.match_by(Witness::lasting_key);
    matching.match_renamed();
    let Matching { old, new, persisting } = matching;
    let mut sorted: Vec<_> = persisting.into_iter().map(|index| (Outcome::Persisting, index)).collect();
    let gone = if relation.is_apart() { Outcome::OnlyBefore } else { Outcome::Resolved };
    for index in old.unmatched.iter().copied() {
        let is_absent = new.presence(index, &old) == Presence::Absent;
        sorted.push((if is_absent { gone } else { Outcome::UnconfirmedBefore }, index));
    }
    for index in new.unmatched.iter().copied() {
        let is_absent = old.presence(index, &new) == Presence::Absent;
        sorted.push((if is_absent { Outcome::New } else { Outcome::UnconfirmedAfter }, index));
    }
    sorted
}
