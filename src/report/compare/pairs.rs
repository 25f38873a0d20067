//! Which object of one dump is which of the other.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::{Relation, Side};
use crate::cluster::identity;
use crate::kinds;
use crate::kinds::pod;
use crate::link::{Dump, Object};

/// The characters that the API server adds to a `generateName`.
const GENERATED_SUFFIX_LENGTH: usize = 5;

pub enum Pair<'a> {
    Both { old: &'a Object, new: &'a Object },
    OnlyBefore(&'a Object),
    OnlyAfter(&'a Object),
}

/// The name that an object would have on another cluster too: its own without what was generated.
pub(super) fn lineage(side: &Side, object: &Object) -> String {
    let name = lasting_name(side.dump, object);
    // A static pod is named after its node.
    let name = if object.is(kinds::POD) { side.site.neutral(name) } else { name.into() };
    format!("{}/{}/{name}", object.kind.name, object.namespace)
}

fn lasting_name<'a>(dump: &'a Dump, object: &'a Object) -> &'a str {
    if let Some(cron_job) = dump.owners(object).find(|owner| owner.is(kinds::CRON_JOB)) {
        return &cron_job.name;
    }
    // Two requests or backups with one prefix have nothing to do with each other, but a replica stands in for another.
    let is_replaceable = [kinds::POD, kinds::JOB, kinds::ENDPOINT_SLICE].contains(&object.kind.id());
    if is_replaceable
        && let Some(prefix) = object.at("metadata.generateName").non_empty()
        && object.name.len() == prefix.len() + GENERATED_SUFFIX_LENGTH
    {
        return prefix.trim_end_matches('-');
    }
    let is_generated_pod = object.is(kinds::POD) && pod::name_stem(&object.name) != &*object.name;
    match object.name.rsplit_once('-') {
        Some((stem, _)) if is_generated_pod || object.is(kinds::ENDPOINT_SLICE) => stem,
        _ => &object.name,
    }
}

/// The kinds of which a dump holds a record.
pub fn kinds(dump: &Dump) -> BTreeSet<&str> {
    dump.objects.iter().filter(|object| !object.is_inferred()).map(|object| &*object.kind.name).collect()
}

/// Every object of the kinds that both dumps hold.
pub(super) fn pairs<'a>(before: &'a Side, after: &'a Side, relation: Relation) -> Vec<Pair<'a>> {
    let (old, new) = (compared(before.dump, after.dump), compared(after.dump, before.dump));
    let mut pairing = Pairing { before, after, old, new, pairs: Vec::new() };
    pairing.pair_by_name();
    // Among the pods of one workload, like goes with like, so that replacing them all shows no change.
    pairing.pair_by(|side, object| (lineage(side, object), object.status.clone(), object.health));
    pairing.pair_by(lineage);
    if relation.is_apart() {
        pairing.pair_by(|side, object| {
            if object.is(kinds::NODE) { identity::is_control_plane(object).to_string() } else { lineage(side, object) }
        });
    }
    let mut pairs = pairing.pairs;
    pairs.extend(pairing.old.into_iter().map(Pair::OnlyBefore));
    pairs.extend(pairing.new.into_iter().map(Pair::OnlyAfter));
    pairs
}

fn compared<'a>(dump: &'a Dump, other: &Dump) -> Vec<&'a Object> {
    let other_kinds = kinds(other);
    let current = dump.objects.iter().filter(|object| !object.is_inferred() && !object.former);
    current.filter(|object| other_kinds.contains(&*object.kind.name)).collect()
}

struct Pairing<'a> {
    before: &'a Side<'a>,
    after: &'a Side<'a>,
    /// The objects that have no counterpart yet.
    old: Vec<&'a Object>,
    new: Vec<&'a Object>,
    pairs: Vec<Pair<'a>>,
}

impl Pairing<'_> {
    fn pair_by_name(&mut self) {
        let mut taken = FxHashSet::default();
        for old in std::mem::take(&mut self.old) {
            let after = self.after.dump;
            let namesake = after.find(&old.kind, &old.namespace, &old.name, "").map(|id| &after[id]);
            match namesake {
                Some(new) if !new.is_inferred() && taken.insert(new.id) => self.pairs.push(Pair::Both { old, new }),
                _ => self.old.push(old),
            }
        }
        self.new.retain(|new| !taken.contains(&new.id));
    }

    fn pair_by<Key: Ord>(&mut self, key: impl Fn(&Side, &Object) -> Key) {
        let mut waiting = BTreeMap::<Key, VecDeque<&Object>>::new();
        for old in std::mem::take(&mut self.old) {
            waiting.entry(key(self.before, old)).or_default().push_back(old);
        }
        for new in std::mem::take(&mut self.new) {
            match waiting.get_mut(&key(self.after, new)).and_then(VecDeque::pop_front) {
                Some(old) => self.pairs.push(Pair::Both { old, new }),
                None => self.new.push(new),
            }
        }
        self.old = waiting.into_values().flatten().collect();
    }
}
