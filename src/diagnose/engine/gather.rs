//! Keeps what needs nobody short: it is gathered by the period that explains it, or else by its cause and its time.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::compose::Composed;
use crate::diagnose::finding::{Consequence, Finding, State};
use crate::diagnose::outcome::RECENT;
use crate::diagnose::rule::Role;
use crate::link::Dump;
use crate::model::time::Time;
use crate::model::words;

/// Fewer findings than these are left as they are.
const LEAST_GATHERED: usize = 3;

fn is_over(composed: &Composed) -> bool {
    composed.finding.state != State::Active && !composed.finding.is_incident && composed.period.is_none()
}

/// When it first and last showed.
fn span(dump: &Dump, composed: &Composed) -> Option<(Time, Time)> {
    let finding = &composed.finding;
    let last = finding.events.iter().filter_map(|event| dump[*event].last).chain(finding.broke).max();
    Some((finding.since?.at, last?.at))
}

/// Folds what is over into the period, such as an installation, within which it lies.
pub fn by_period(dump: &Dump, all: Vec<Composed>) -> Vec<Composed> {
    let (mut periods, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|composed| composed.period.is_some());
    let mut members: Vec<Vec<Composed>> = periods.iter().map(|_| Vec::new()).collect();
    let mut kept = Vec::new();
    for composed in others {
        let span = span(dump, &composed).filter(|_| is_over(&composed));
        let holds_it = |holder: &Composed| {
            let is_within = holder
                .period
                .as_ref()
                .zip(span)
                .is_some_and(|(period, (first, last))| period.contains(&first) && period.contains(&last));
            is_within && dump.same_source(dump[holder.troubled].file, dump[composed.troubled].file)
        };
        match periods.iter().position(holds_it) {
            Some(period) => members[period].push(composed),
            None => kept.push(composed),
        }
    }
    for (mut holder, members) in periods.drain(..).zip(members) {
        if members.len() < LEAST_GATHERED {
            kept.extend(members);
            continue;
        }
        take_in(&mut holder, members);
        kept.push(holder);
    }
    kept
}

/// Gathers the findings of one rule, cause and state that are over and lie close in time, and all left-over notes.
pub fn by_cause(dump: &Dump, all: Vec<Composed>) -> Vec<Composed> {
    let mut kept = Vec::new();
    let mut alike: Vec<Vec<Composed>> = Vec::new();
    let mut places = FxHashMap::default();
    for composed in all {
        let finding = &composed.finding;
        let is_left_over_note =
            finding.rule.role == Role::Remainder && !finding.is_fault() && !dump[finding.subject].health.is_bad();
        if !(is_over(&composed) || is_left_over_note) || composed.period.is_some() {
            kept.push(composed);
            continue;
        }
        let state = if is_left_over_note && is_over(&composed) { State::Past } else { finding.state };
        let key = (finding.rule.name, finding.cause_name(), state, dump.cluster_of(dump[finding.subject].file));
        let place = *places.entry(key).or_insert(alike.len());
        alike.resize_with(alike.len().max(place + 1), Vec::new);
        alike[place].push(composed);
    }
    for mut run in alike.into_iter().flat_map(|alike| close_in_time(dump, alike)) {
        if run.len() >= LEAST_GATHERED {
            run.sort_by_key(|composed| (Reverse(composed.finding.state), Reverse(composed.finding.affected.len())));
            let others = run.split_off(1);
            let sentence = format!("{} like it are part of this one", words::count(others.len(), "other finding"));
            run[0].finding.details.push(sentence.into());
            take_in(&mut run[0], others);
            if run[0].finding.rule.role == Role::Remainder {
                speak_for_all(dump, &mut run[0].finding);
            }
        }
        kept.append(&mut run);
    }
    kept
}

/// Left-over warnings have nothing in common, so none of them can stand for the others.
fn speak_for_all(dump: &Dump, finding: &mut Finding) {
    let reasons = words::list(finding.events.iter().map(|event| dump[*event].reason()).sorted().dedup());
    finding.headline =
        format!("{} came that no rule explains: {reasons}", words::count(finding.events.len(), "warning")).into();
    finding.details = vec!["No harm is seen from them. Events lists each".to_owned().into()];
}

/// Parts findings wherever nothing showed for a while. Left-over warnings have no cause whose periods would matter.
fn close_in_time(dump: &Dump, alike: Vec<Composed>) -> Vec<Vec<Composed>> {
    let mut timed: Vec<_> = alike.into_iter().map(|composed| (span(dump, &composed), composed)).collect();
    timed.sort_by_key(|(span, _)| *span);
    let mut runs: Vec<Vec<Composed>> = Vec::new();
    let mut reached = None;
    for (span, composed) in timed {
        let follows_gap = span.zip(reached).is_some_and(|((first, _), reached): (_, Time)| first - reached > RECENT);
        match runs.last_mut() {
            Some(run) if !follows_gap || composed.finding.rule.role == Role::Remainder => run.push(composed),
            _ => runs.push(vec![composed]),
        }
        reached = reached.max(span.map(|(_, last)| last));
    }
    runs
}

fn take_in(holder: &mut Composed, members: Vec<Composed>) {
    let holder = &mut holder.finding;
    for mut member in members.into_iter().map(|member| member.finding) {
        holder.since = holder.since.into_iter().chain(member.since).min();
        holder.events.append(&mut member.events);
        holder.affected.append(&mut member.affected);
        holder.consequences.push(Consequence {
            rule: member.rule,
            subject: member.subject,
            headline: member.headline,
            has_spread: false,
        });
        holder.consequences.append(&mut member.consequences);
    }
}
