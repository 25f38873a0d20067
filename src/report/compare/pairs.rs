//! Which object of one dump is which of the other.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kinds;
use crate::kinds::pod;
use crate::link::{Dump, Object};

/// The name that an object would have on another cluster too: its own without what was generated.
pub fn lineage(dump: &Dump, object: &Object) -> String {
    let scheduled = dump.owners(object).find(|owner| owner.is(kinds::CRON_JOB)).map(|owner| &*owner.name);
    let is_generated =
        object.is(kinds::POD) && pod::name_stem(&object.name) != &*object.name || object.is(kinds::ENDPOINT_SLICE);
    let stem = object.name.rsplit_once('-').filter(|_| is_generated).map(|(stem, _)| stem);
    let prefix = object
        .at("metadata.generateName")
        .non_empty()
        .filter(|prefix| object.name.len() == prefix.len() + 5)
        .map(|prefix| prefix.trim_end_matches('-'));
    format!("{}/{}/{}", object.kind.name, object.namespace, scheduled.or(prefix).or(stem).unwrap_or(&object.name))
}

type Pair<'a> = (Option<&'a Object>, Option<&'a Object>);

pub fn pairs<'a>(before: &'a Dump, after: &'a Dump, kinds: &BTreeSet<&str>) -> Vec<Pair<'a>> {
    let compared = |dump: &'a Dump| {
        dump.objects
            .iter()
            .filter(|object| !object.is_inferred() && !object.former && kinds.contains(&*object.kind.name))
    };
    let (mut pairs, mut paired, mut left) =
        (Vec::new(), FxHashSet::default(), FxHashMap::<String, Vec<&Object>>::default());
    for old in compared(before) {
        match after
            .find(&old.kind, &old.namespace, &old.name, "")
            .map(|id| &after[id])
            .filter(|new| !new.is_inferred() && paired.insert(new.id))
        {
            Some(new) => pairs.push((Some(old), Some(new))),
            None => left.entry(lineage(before, old)).or_default().push(old),
        }
    }
    for new in compared(after).filter(|new| !paired.contains(&new.id)) {
        let twins = left.get_mut(&lineage(after, new)).filter(|twins| !twins.is_empty());
        pairs.push((
            twins.map(|twins| {
                twins.swap_remove(
                    twins
                        .iter()
                        .take(50)
                        .position(|old| (&old.status, old.health) == (&new.status, new.health))
                        .unwrap_or(0),
                )
            }),
            Some(new),
        ));
    }
    pairs.extend(left.into_values().flatten().map(|old| (Some(old), None)));
    pairs
}

/// The kinds of which a dump holds a record.
pub fn kinds(dump: &Dump) -> BTreeSet<&str> {
    dump.objects.iter().filter(|object| !object.is_inferred()).map(|object| &*object.kind.name).collect()
}
