//! What only repeats a finding, as an alert does, becomes evidence for it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::compose::Composed;
use crate::link::ObjectId;
use crate::model::words;

/// A draft that repeats nothing stays a finding only if it is a fault.
pub fn corroborate(all: Vec<Composed>) -> Vec<Composed> {
    let (echoes, mut kept): (Vec<_>, Vec<_>) = all.into_iter().partition(|composed| composed.echo.is_some());
    if echoes.is_empty() {
        return kept;
    }
    let by_object = active_findings(&kept);
    let mut witnesses = BTreeMap::<usize, BTreeSet<String>>::new();
    for mut composed in echoes {
        let Some(echo) = composed.echo.take() else { continue };
        let is_fault = composed.finding.is_fault();
        let mut repeated = echo.objects.iter().filter_map(|object| by_object.get(object).copied());
        // A mere note does not account for a fault.
        let Some(place) = repeated.find(|place| kept[*place].finding.is_fault() || !is_fault) else {
            kept.extend(is_fault.then_some(composed));
            continue;
        };
        let finding = &mut kept[place].finding;
        finding.severity = finding.severity.min(composed.finding.severity);
        finding.evidence.extend(composed.finding.evidence.into_iter().next());
        witnesses.entry(place).or_default().insert(echo.witness);
    }
    for (place, names) in witnesses {
        kept[place].effect_sentences.push(format!("It is also reported by {}", words::list(names)).into());
    }
    kept
}

/// For each object, the place of the first active finding about it, faults before notes.
fn active_findings(all: &[Composed]) -> FxHashMap<ObjectId, usize> {
    let mut places: Vec<usize> = (0..all.len()).filter(|place| all[*place].is_harmful).collect();
    places.sort_by_key(|place| !all[*place].finding.is_fault());
    let mut by_object = FxHashMap::default();
    for place in places {
        let finding = &all[place].finding;
        for object in finding.affected.iter().chain([&finding.subject]) {
            by_object.entry(*object).or_insert(place);
        }
    }
    by_object
}
