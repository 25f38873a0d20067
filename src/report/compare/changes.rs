//! The objects that are not the same in both dumps.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::pairs::{self, Pair};
use super::{Era, Located, Relation, Side, fields, headline, particular};
use crate::api::choices::Noise;
use crate::kinds::{self, KindId};
use crate::link::Object;
use crate::model::difference::Difference;
use crate::model::words;

/// What people edit most, and so look for first.
const FIRST_KINDS: [KindId; 12] = [
    kinds::DEPLOYMENT,
    kinds::DEPLOYMENT_CONFIG,
    kinds::STATEFUL_SET,
    kinds::DAEMON_SET,
    kinds::CRON_JOB,
    kinds::NODE,
    kinds::CONFIG_MAP,
    kinds::SECRET,
    kinds::SERVICE,
    kinds::INGRESS,
    kinds::ROUTE,
    kinds::NETWORK_POLICY,
];
/// What mostly changes because something else did.
const LAST_KINDS: [KindId; 8] = [
    kinds::JOB,
    kinds::POD,
    kinds::REPLICA_SET,
    kinds::CONTROLLER_REVISION,
    kinds::ENDPOINT_SLICE,
    kinds::ENDPOINTS,
    kinds::CERTIFICATE_SIGNING_REQUEST,
    kinds::LEASE,
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Changed,
    Added,
    Removed,
}

impl Fate {
    const COUNTED: [Self; 3] = [Self::Added, Self::Removed, Self::Changed];

    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Removed => "removed",
        }
    }

    /// Between two clusters, nobody added or removed anything.
    pub fn label(self, relation: Relation) -> &'static str {
        match self {
            _ if !relation.is_apart() => self.word(),
            Self::Added => "only after",
            Self::Changed => "different",
            Self::Removed => "only before",
        }
    }

    /// How many were added, removed and changed.
    pub fn counts(changes: &[&ObjectChange]) -> [usize; 3] {
        Self::COUNTED.map(|fate| changes.iter().filter(|own| own.fate == fate).count())
    }

    /// [`Self::counts`] in words: `2 added, 1 changed`.
    pub fn tally(counts: [usize; 3], relation: Relation) -> String {
        let present = counts.into_iter().zip(Self::COUNTED).filter(|(count, _)| *count > 0);
        present.map(|(count, fate)| format!("{} {}", words::grouped(count as u64), fate.label(relation))).join(", ")
    }
}

pub struct ObjectChange {
    pub fate: Fate,
    /// In the later dump, unless it was removed.
    pub object: Located,
    /// What a changed object is in the earlier dump.
    pub counterpart: Option<Located>,
    pub reference: String,
    /// Empty unless it changed.
    pub headline: String,
    pub differences: Vec<Difference>,
}

/// The kind as a reference writes it.
pub fn kind_of(reference: &str) -> &str {
    reference.split_once('/').map_or(reference, |(kind, _)| kind)
}

impl ObjectChange {
    fn is_edited(&self) -> bool {
        self.differences.iter().any(headline::is_intended)
    }
}

#[derive(Default)]
pub struct Changes {
    /// By kind, the most telling first.
    pub listed: Vec<ObjectChange>,
    /// What differs, and was left out as particular to each cluster.
    pub particular_objects: usize,
    pub particular_fields: usize,
}

pub(super) fn between(before: &Side, after: &Side, relation: Relation, noise: Noise) -> Changes {
    let mut changes = Changes::default();
    for pair in pairs::pairs(before, after, relation) {
        changes.listed.extend(change(before, after, pair, noise));
    }
    let side = |era| if era == Era::Before { before } else { after };
    if relation.is_apart() && noise == Noise::Hidden {
        changes.leave_out_particular(&side);
    }
    for change in &mut changes.listed {
        if let Some(old) = change.counterpart {
            change.headline = headline::of(&before.dump[old.id], &after.dump[change.object.id], &change.differences);
        }
    }
    changes.listed.sort_by_cached_key(|change| {
        let object = &side(change.object.era).dump[change.object.id];
        let has_only_drifted = change.fate == Fate::Changed && !change.is_edited();
        let reference = change.reference.clone();
        (rank(object), kind_of(&reference).to_owned(), has_only_drifted, change.fate, reference)
    });
    changes
}

fn change(before: &Side, after: &Side, pair: Pair, noise: Noise) -> Option<ObjectChange> {
    let (fate, era, object, old) = match pair {
        Pair::Both { old, new } => (Fate::Changed, Era::After, new, Some(old)),
        Pair::OnlyAfter(new) => (Fate::Added, Era::After, new, None),
        Pair::OnlyBefore(old) => (Fate::Removed, Era::Before, old, None),
    };
    let differences = old.map_or(Vec::new(), |old| fields::changed(before.dump, old, after.dump, object, noise));
    if fate == Fate::Changed && differences.is_empty() {
        return None;
    }
    Some(ObjectChange {
        fate,
        object: Located { era, id: object.id },
        counterpart: old.map(|old| Located { era: Era::Before, id: old.id }),
        reference: if era == Era::Before { before.dump } else { after.dump }.reference(object),
        headline: String::new(),
        differences,
    })
}

fn rank(object: &Object) -> usize {
    let position = |kinds: &[KindId]| kinds.iter().position(|kind| object.is(*kind));
    let among_last = position(&LAST_KINDS).map_or(0, |position| position + 1);
    position(&FIRST_KINDS).unwrap_or(FIRST_KINDS.len() + among_last)
}

impl Changes {
    fn leave_out_particular<'a>(&mut self, side: &dyn Fn(Era) -> &'a Side<'a>) {
        let differing = self.listed.len();
        let sites = [&side(Era::Before).site, &side(Era::After).site];
        self.listed.retain_mut(|change| {
            let Side { dump, site, .. } = side(change.object.era);
            let object = &dump[change.object.id];
            if particular::is_object(dump, object) {
                return false;
            }
            if change.fate != Fate::Changed {
                return !particular::has_own_name(site, object);
            }
            let fields = change.differences.len();
            change.differences.retain(|difference| !particular::is_field(sites, object, difference));
            if !change.differences.is_empty() {
                self.particular_fields += fields - change.differences.len();
            }
            !change.differences.is_empty()
        });
        // The pods of a workload that differs would only tell the same again, each under a name of its own.
        let told = self.listed.iter().filter(|change| change.fate != Fate::Changed || change.is_edited());
        let told: FxHashSet<String> = told.map(|change| change.reference.clone()).collect();
        self.listed.retain(|change| {
            let dump = side(change.object.era).dump;
            let workload = dump.workload(&dump[change.object.id]);
            workload.id == change.object.id || !told.contains(&dump.reference(workload))
        });
        self.particular_objects = differing - self.listed.len();
    }
}
