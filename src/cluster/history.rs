//! The states that cluster operators went through, by their events and their conditions.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::operators::{CONDITIONS, Operator, OperatorState};
use crate::kinds;
use crate::link::{Dump, ObjectId};
use crate::model::health::Health;
use crate::model::pattern::{groups, pattern};
use crate::model::time::Time;

#[derive(Clone, Copy)]
struct Transition<'a> {
    at: Time,
    condition: &'a str,
    status: Option<bool>,
}

/// When each of an operator's states began, in order. `None` begins a time of which nothing is known.
pub type History = Vec<(Time, Option<OperatorState>)>;
pub type Histories = FxHashMap<ObjectId, History>;

pub struct Period {
    pub state: OperatorState,
    pub from: Time,
    pub to: Time,
    /// Only trouble that lasts until the capture is bad.
    pub health: Health,
}

pub fn periods(history: &History, capture: Time) -> Vec<Period> {
    let mut periods = Vec::new();
    for (place, (from, state)) in history.iter().copied().enumerate() {
        let Some(state) = state else { continue };
        let next = history.get(place + 1).map(|(at, _)| *at);
        let health = match state {
            OperatorState::Available => Health::Healthy,
            OperatorState::Progressing => Health::Unknown,
            _ if next.is_some() => Health::Recovered,
            OperatorState::Degraded => Health::Degraded,
            OperatorState::Unavailable => Health::Broken,
        };
        periods.push(Period { state, from, to: next.unwrap_or(capture.max(from)), health });
    }
    periods
}

pub fn histories(dump: &Dump) -> Histories {
    let mut announced = announced(dump);
    let mut histories = Histories::default();
    for object in dump.stated(kinds::CLUSTER_OPERATOR) {
        let mut transitions = announced.remove(&object.id).unwrap_or_default();
        for condition in object.root().each("status.conditions") {
            let Some(at) = condition.get("lastTransitionTime").time() else { continue };
            let name = condition.text_at("type");
            // The status knows best what has held since.
            transitions.retain(|other| other.condition != name || other.at < at);
            transitions.push(Transition { at, condition: name, status: Operator { object }.is(name) });
        }
        transitions.sort_by_key(|transition| transition.at);
        histories.insert(object.id, states(&transitions));
    }
    histories
}

/// By the words of library-go's status controller, whose events are about the operator's deployment.
fn announced(dump: &Dump) -> FxHashMap<ObjectId, Vec<Transition<'_>>> {
    let mut announced = FxHashMap::<ObjectId, Vec<Transition>>::default();
    let events = dump.chronology.iter().map(|id| &dump[*id]);
    for event in events.filter(|event| event.reason() == "OperatorStatusChanged") {
        let Some([name]) = groups(pattern!(r"^Status for clusteroperator/(\S+) changed"), event.message()) else {
            continue;
        };
        let operator = dump.find_named(kinds::CLUSTER_OPERATOR, "", name);
        let Some(operator) = operator.filter(|operator| !operator.former) else { continue };
        let wording = pattern!(r"(Available|Degraded|Progressing) (?:changed from \w+ to|set to) (True|False|Unknown)");
        for found in wording.captures_iter(event.message()) {
            let (_, [condition, status]) = found.extract();
            let status = (status != "Unknown").then_some(status == "True");
            for moment in event.first.into_iter().chain(event.last).filter(|moment| moment.is_dated()) {
                announced.entry(operator.id).or_default().push(Transition { at: moment.at, condition, status });
            }
        }
    }
    announced
}

fn states(transitions: &[Transition]) -> History {
    let mut statuses = BTreeMap::new();
    let mut states = History::new();
    for together in transitions.chunk_by(|one, next| one.at == next.at) {
        statuses.extend(together.iter().map(|transition| (transition.condition, transition.status)));
        let deciding = CONDITIONS.into_iter().find(|(name, status, _)| statuses.get(name) == Some(&Some(*status)));
        let state = deciding.map(|(.., state)| state);
        if states.last().and_then(|(_, last)| *last) != state {
            states.extend(together.first().map(|transition| (transition.at, state)));
        }
    }
    states
}
