//! The sentences that say how a trouble ended.

use super::trouble::Trouble;
use crate::diagnose::outcome::{self, Outcome, Proof};
use crate::kinds;
use crate::link::{Dump, Event, Object};
use crate::model::sentence::Sentence;
use crate::model::time::{self, SECOND, Time};

/// A time that is less certain than this gives no gap worth stating.
const MOST_SLACK: Time = 2 * SECOND;

pub fn ending(dump: &Dump, outcome: Outcome, troubles: &[&Trouble]) -> Vec<Sentence> {
    if outcome.is_active() {
        return Vec::new();
    }
    let events = troubles.iter().flat_map(|trouble| &trouble.signs).filter_map(|sign| sign.event);
    let last_warning = events.filter_map(|event| outcome::ago(dump, event)).min();
    let last_seen = last_warning.map(|ago| format!("Last seen {} before capture", time::age(ago)));
    let is_troubled = |object: &Object| troubles.iter().any(|trouble| trouble.object.id == object.id);
    let are_many_pods =
        troubles.len() > 1 && troubles.iter().all(|trouble| !trouble.signs.is_empty() && trouble.object.is(kinds::POD));
    let sentences = match outcome {
        Outcome::Recovered(_) if are_many_pods => vec![Some("All have recovered".into()), last_seen],
        Outcome::Recovered(Proof::Event(event)) => {
            let about = &dump[event.about];
            let whose = if is_troubled(about) { String::new() } else { format!(" on {}", about.mention()) };
            vec![Some(format!("It recovered: {}{whose} came {}", event.reason(), gap(dump, event, last_warning)))]
        }
        Outcome::Recovered(Proof::Status(object)) if !is_troubled(object) => {
            vec![Some(format!("It was superseded: {} is {}", object.mention(), object.status))]
        }
        Outcome::Recovered(Proof::Status(object)) if object.health.is_bad() => vec![Some("It got past that".into())],
        Outcome::Recovered(Proof::Status(object)) if object.name.is_empty() => {
            vec![Some(format!("It recovered, and is {} at capture", object.status))]
        }
        Outcome::Recovered(Proof::Status(object)) => {
            let status = if object.status.is_empty() { "well" } else { &object.status };
            vec![Some(format!("It recovered: {} is {status} at capture", object.display_name()))]
        }
        _ => vec![last_seen],
    };
    sentences.into_iter().flatten().map(Sentence::from).collect()
}

fn gap(dump: &Dump, success: &Event, last_warning: Option<Time>) -> String {
    let is_exact = success.last.is_some_and(|moment| moment.slack <= MOST_SLACK);
    match last_warning.zip(outcome::ago(dump, success)) {
        Some((warning, success)) if is_exact && warning - success >= SECOND => {
            format!("{} after the last warning", time::age(warning - success))
        }
        _ => "afterwards".into(),
    }
}
