//! The panel of an object.

use itertools::Itertools;

use super::section::MOST_ROWS;
use super::{record_caveats, record_place, related, revisions, summary};
use crate::api::view::{Cell, Detail, FindingView, PhaseView, Place, Section, When};
use crate::diagnose::Finding;
use crate::kinds;
use crate::link::{Event, Object};
use crate::model::time::{SECOND, Time};
use crate::model::words;
use crate::query::{Analysis, Item};
use crate::screens::logs::journal;
use crate::screens::service_path;

const MOST_FINDINGS: usize = 20;
const MOST_STARTUPS: usize = 20;
const MESSAGE_LENGTH: usize = 2000;

/// The timeline opens with a margin on each side of the events: this share of their span, or else the least.
const MARGINS_IN_A_SPAN: Time = 20;
const LEAST_MARGIN: Time = 10 * SECOND;

pub fn detail(analysis: &Analysis, object: &Object) -> Detail {
    let dump = &analysis.dump;
    let pods = match object.kind.id() {
        kinds::POD => vec![object],
        _ if object.kind.is_workload() => dump.pods_of(object),
        _ => Vec::new(),
    };
    let latest_events: Vec<&Event> = dump.events_of(object).rev().take(MOST_ROWS).collect();
    let mut caveats = caveats(analysis, object);
    let findings = findings(analysis, object, &mut caveats);
    let startup = startups(analysis, &pods, &mut caveats);
    let revisions = revisions::views(analysis, object, &mut caveats);
    Detail {
        kind: object.kind.name.to_string(),
        namespace: object.namespace.to_string(),
        name: object.display_name().into(),
        status: status(analysis, object),
        caveats,
        findings,
        sections: summary::sections(analysis, object),
        events: event_table(analysis, &latest_events, object.events.len()),
        related: related::sections(analysis, object),
        startup,
        revisions,
        logs: object.logs.iter().map(|id| analysis.log_place(*id)).collect(),
        journal: journal::filter(dump, object),
        moments: latest_events.iter().filter_map(|event| moment(analysis, event)).collect(),
        origins: origins(analysis, object),
        has_yaml: !object.is_inferred(),
        has_secret: object.records.iter().any(|record| dump.record(*record).secret.is_some()),
        span: span_of_events(analysis, pods.iter().copied().chain([object])),
    }
}

/// A service has no status of its own, so its endpoints stand for one.
fn status(analysis: &Analysis, object: &Object) -> Cell {
    let health = analysis.health(object);
    match analysis.status(object) {
        _ if object.is_inferred() && !object.former => Cell::of("inferred").with(health),
        "" if object.is(kinds::SERVICE) => match service_path::endpoints(analysis, object) {
            Some(step) => Cell { health: step.health, ..Cell::of(format!("Endpoints: {}", step.name)) },
            None => Cell::default(),
        },
        status => Cell::of(status).with(health),
    }
}

fn caveats(analysis: &Analysis, object: &Object) -> Vec<String> {
    let dump = &analysis.dump;
    let mut caveats = object.records.first().map(|record| record_caveats(analysis, *record)).unwrap_or_default();
    if object.is_inferred() {
        let mut caveat =
            "Inferred: other objects, events or logs name it, but the dump holds no record of it.".to_owned();
        if dump.is_absent(object) && !object.former {
            caveat += " The dump's list of that kind lacks it, so it likely does not exist at capture.";
        }
        caveats.push(caveat);
    }
    if object.former && dump.is_history(object.file) {
        caveats.push("Only an older bundle holds it. What is shown is how it was then, and not at capture.".into());
    } else if object.former {
        caveats.push("An object of the same name has replaced it.".into());
    }
    caveats
}

fn findings(analysis: &Analysis, object: &Object, caveats: &mut Vec<String>) -> Vec<FindingView> {
    let concerns = |finding: &Finding| finding.subject == object.id || finding.affected.contains(&object.id);
    let positions: Vec<usize> = analysis.findings.iter().positions(concerns).collect();
    if positions.len() > MOST_FINDINGS {
        let all = words::count(positions.len(), "finding");
        caveats.push(format!("The first {MOST_FINDINGS} of its {all} are shown. The Overview has them all."));
    }
    positions.into_iter().take(MOST_FINDINGS).map(|position| analysis.finding_view(position)).collect()
}

fn event_table(analysis: &Analysis, latest: &[&Event], total: usize) -> Section {
    let row = |event: &&Event| {
        let reason = Cell::of(event.reason()).with(analysis.event_health(event));
        vec![
            analysis.when_cell(event.last, event.file()),
            Cell { link: Some(analysis.key(Item::Event(event.id))), ..reason },
            Cell::of(event.repeats("", "")),
            Cell::of(words::shorten(event.message(), MESSAGE_LENGTH)),
        ]
    };
    let all = words::count(total, "event");
    let title = if latest.len() < total {
        format!("The latest {} of {all}. The Events screen has them all.", latest.len())
    } else {
        all
    };
    Section { title, columns: Vec::new(), rows: latest.iter().map(row).collect() }
}

/// A log has dates, so it cannot jump to an event that has only an age.
fn moment(analysis: &Analysis, event: &Event) -> Option<(String, When)> {
    let last = event.last.filter(|last| last.is_dated())?;
    Some((event.reason().into(), analysis.when(last, event.file())))
}

fn startups(analysis: &Analysis, pods: &[&Object], caveats: &mut Vec<String>) -> Vec<(Cell, Vec<PhaseView>)> {
    let current_first = pods.iter().sorted_by_key(|pod| pod.former);
    let mut timed = current_first.map(|pod| (pod, phases(analysis, pod))).filter(|(_, phases)| !phases.is_empty());
    let shown = timed.by_ref().take(MOST_STARTUPS).map(|(pod, phases)| (pod_link(analysis, pod), phases)).collect();
    if timed.next().is_some() {
        let all = words::count(pods.len(), "pod");
        caveats.push(format!(
            "The Start-up tab shows {MOST_STARTUPS} of its {all}. Each pod's own panel has its start-up."
        ));
    }
    shown
}

fn pod_link(analysis: &Analysis, pod: &Object) -> Cell {
    let mut link = analysis.link(pod);
    if pod.former {
        link.text += " (earlier)";
    }
    link
}

fn phases(analysis: &Analysis, pod: &Object) -> Vec<PhaseView> {
    let spans = analysis.dump.startup(pod);
    let zero = spans.iter().map(|span| span.start).min().unwrap_or(0);
    let views = spans.iter().map(|span| PhaseView {
        step: span.step.name().into(),
        start: span.start - zero,
        length: span.length,
        uncertain: span.slack > 0,
        detail: span.detail.into(),
    });
    views.collect()
}

/// Its records, or else where it is first mentioned.
fn origins(analysis: &Analysis, object: &Object) -> Vec<Place> {
    if object.is_inferred() {
        return analysis.dump.origin(object).into_iter().map(|origin| analysis.place(origin)).collect();
    }
    object.records.iter().map(|id| record_place(analysis, *id)).collect()
}

fn span_of_events<'a>(analysis: &'a Analysis, objects: impl Iterator<Item = &'a Object>) -> Option<(Time, Time)> {
    let events = objects.flat_map(|object| analysis.dump.events_of(object));
    let moments = events.flat_map(|event| [event.first, event.last]).flatten();
    let (start, end) = moments.flat_map(|moment| [moment.earliest(), moment.at]).minmax().into_option()?;
    let margin = ((end - start) / MARGINS_IN_A_SPAN).max(LEAST_MARGIN);
    Some((start - margin, end + margin))
}
