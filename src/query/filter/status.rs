//! The words that `status:` finds an object or an event by.

use regex::bytes::Regex;

use super::status_at_capture;
use crate::diagnose::State;
use crate::kinds;
use crate::link::Object;
use crate::model::health::Health;
use crate::query::{Analysis, Item};

/// What turns a status into its opposite: `NotReady`, `Not Admitted`, `Unavailable`.
const NEGATIONS: [&str; 3] = ["not", "not ", "un"];

pub(super) fn answers_to(analysis: &Analysis, item: Item, pattern: &Regex) -> bool {
    let fits = |status: &str| affirms(status, pattern);
    let has_own = match analysis.event(item) {
        Some(event) => fits(event.event_type()),
        None => {
            let object = analysis.object(item);
            let health = analysis.health(object);
            fits(status_at_capture(object))
                || fits(health.name())
                || (object.is_inferred() && fits("inferred"))
                || (object.is(kinds::POD) && object.health == Health::Healthy && !object.former && fits("ready"))
                || hidden_phase(object).is_some_and(fits)
        }
    };
    let finding = analysis.finding_of(item);
    has_own || finding.is_some_and(|found| fits(found.label()) || (found.state == State::Active && fits("active")))
}

/// The phase, which a status such as `Error` or `Evicted` stands in front of. A pod in a crash loop has the phase
/// Running, and nobody who asks for `status:running` means that one.
fn hidden_phase(object: &Object) -> Option<&str> {
    if object.former || object.health == Health::Healthy {
        return None;
    }
    object.at("status.phase").non_empty().filter(|phase| *phase != "Running")
}

/// Whether the pattern stands in a status, other than right after a negation.
fn affirms(status: &str, pattern: &Regex) -> bool {
    let is_negated = |start: usize| {
        let before = &status.as_bytes()[..start];
        NEGATIONS.into_iter().any(|negation| {
            let Some(word_start) = start.checked_sub(negation.len()) else { return false };
            let starts_word = word_start == 0 || before[word_start].is_ascii_uppercase();
            starts_word && before[word_start..].eq_ignore_ascii_case(negation.as_bytes())
        })
    };
    pattern.is_match(status.as_bytes()) && pattern.find_iter(status.as_bytes()).any(|found| !is_negated(found.start()))
}
