//! What belongs to one object: the part of the dump that is left once the user has chosen it.

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::kinds;
use crate::link::{ObjectId, Relation};

/// The links that lead towards pods when followed from their start, and when followed back from their end.
const FORWARD: [Relation; 5] =
    [Relation::Selects, Relation::RoutesTo, Relation::Scales, Relation::Installs, Relation::HasEndpoints];
const BACKWARD: [Relation; 5] =
    [Relation::OwnedBy, Relation::RunsOn, Relation::Uses, Relation::BoundTo, Relation::OfClass];

impl Analysis {
    /// The object with this key, what it owns, runs, serves or is used by, and what suffers from a fault of its own.
    /// `None` for an empty key. It is empty where the dump holds no such object.
    pub fn circle(&self, key: &str) -> Option<FxHashSet<ObjectId>> {
        if key.is_empty() {
            return None;
        }
        let Some(item) = self.find(key) else { return Some(FxHashSet::default()) };
        let (dump, centre) = (&self.dump, self.object(item));
        let mut circle = FxHashSet::from_iter([centre.id]);
        let mut pending = vec![centre];
        while let Some(object) = pending.pop() {
            let forward = object.links.iter().filter(|link| FORWARD.contains(&link.relation));
            let backward = object.backlinks.iter().filter(|link| BACKWARD.contains(&link.relation));
            for link in forward.chain(backward) {
                if circle.insert(link.other) {
                    pending.push(&dump[link.other]);
                }
            }
        }
        if centre.is(kinds::NAMESPACE) {
            circle
                .extend(dump.objects.iter().filter(|object| *object.namespace == *centre.name).map(|object| object.id));
        }
        // A policy or a missing object has no link to what it harms.
        if circle.len() == 1 && !centre.is(kinds::POD) {
            circle.extend(self.findings.iter().filter(|own| own.subject == centre.id).flat_map(|own| &own.affected));
        }
        Some(circle)
    }
}
