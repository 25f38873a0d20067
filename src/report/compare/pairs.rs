//! Which object of one dump is which of the other.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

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
pub fn lineage(dump: &Dump, object: &Object) -> String {
    format!("{}/{}/{}", object.kind.name, object.namespace, lasting_name(dump, object))
}

fn lasting_name<'a>(dump: &'a Dump, object: &'a Object) -> &'a str {
    if let Some(cron_job) = dump.owners(object).find(|owner| owner.is(kinds::CRON_JOB)) {
        return &cron_job.name;
    }
    if let Some(prefix) = object.at("metadata.generateName").non_empty()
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
pub fn pairs<'a>(before: &'a Dump, after: &'a Dump) -> Vec<Pair<'a>> {
    let mut pairing =
        Pairing { before, after, old: compared(before, after), new: compared(after, before), pairs: Vec::new() };
    pairing.pair_by_name();
    // Among the pods of one workload, like goes with like, so that replacing them all shows no change.
    pairing.pair_by(|dump, object| (lineage(dump, object), object.status.clone(), object.health));
    pairing.pair_by(lineage);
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
    before: &'a Dump,
    after: &'a Dump,
    /// The objects that have no counterpart yet.
    old: Vec<&'a Object>,
    new: Vec<&'a Object>,
    pairs: Vec<Pair<'a>>,
}

impl Pairing<'_> {
    fn pair_by_name(&mut self) {
        let mut taken = FxHashSet::default();
        for old in std::mem::take(&mut self.old) {
            let namesake = self.after.find(&old.kind, &old.namespace, &old.name, "").map(|id| &self.after[id]);
            match namesake {
                Some(new) if !new.is_inferred() && taken.insert(new.id) => self.pairs.push(Pair::Both { old, new }),
                _ => self.old.push(old),
            }
        }
        self.new.retain(|new| !taken.contains(&new.id));
    }

    fn pair_by<Key: Ord>(&mut self, key: impl Fn(&Dump, &Object) -> Key) {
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
