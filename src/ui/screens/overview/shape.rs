//! Beside the findings: what the dump holds, when its events came, and how the pods of each namespace are doing.

use itertools::Itertools;
use leptos::prelude::*;

use super::show_more;
use crate::api::route::ScreenName;
use crate::api::view::Overview;
use crate::model::health::Health;
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::cells;
use crate::ui::components::histogram::{events_in, histogram};
use crate::ui::components::times::exact_time_text;

pub fn shape(overview: &Overview, limit: RwSignal<usize>) -> AnyView {
    let fact = |(name, value): &(String, String)| {
        view! {
            <dt>{name.clone()}</dt>
            <dd>{value.clone()}</dd>
        }
    };
    let has_events = overview.histogram.iter().any(|bin| events_in(bin) > 0);
    view! {
        <div class="shape">
            <section>
                <h2>"This dump"</h2>
                <dl>{overview.facts.iter().map(fact).collect_view()}</dl>
            </section>
            {has_events.then(|| events(overview))}
            {(!overview.namespaces.is_empty()).then(|| pods(overview, limit))}
        </div>
    }
    .into_any()
}

fn events(overview: &Overview) -> AnyView {
    let (start, end) = overview.axis.whole();
    let first_capture = overview.axis.capture(start);
    let last_capture = overview.axis.capture(end);
    view! {
        <section>
            <h2>"Events"</h2>
            <a href=|| app().router.href_of(ScreenName::TIMELINE) aria-label="Open the timeline">
                {histogram(&overview.histogram)}
            </a>
            <p class="toolbar quiet">
                <span class="time">{move || exact_time_text(start, first_capture)}</span>
                <span class="gap"></span>
                <span class="time">{move || exact_time_text(last_capture, last_capture)}</span>
            </p>
        </section>
    }
    .into_any()
}

fn pods(overview: &Overview, limit: RwSignal<usize>) -> AnyView {
    view! {
        <section>
            <h2>"Pods by namespace"</h2>
            <ul class="namespaces">
                {overview.namespaces.iter().map(|(name, counts)| namespace(name.clone(), counts)).collect_view()}
            </ul>
            {(overview.more_namespaces > 0).then(|| show_more(limit))}
        </section>
    }
    .into_any()
}

fn namespace(name: String, counts: &[(Health, usize)]) -> AnyView {
    let label = cells::name(if name.is_empty() { "(unknown)" } else { &name });
    let href = move || {
        app().router.href(|route| {
            *route = std::mem::take(route).on(ScreenName::PODS);
            route.scope.namespace.clone_from(&name);
        })
    };
    view! {
        <li>
            <a href=href>{label}</a>
            <span class="quiet">{tally(counts)}</span>
            {shares(counts)}
        </li>
    }
    .into_any()
}

fn tally(counts: &[(Health, usize)]) -> String {
    let total: usize = counts.iter().map(|(_, count)| count).sum();
    let unwell: usize = counts.iter().filter(|(health, _)| health.is_bad()).map(|(_, count)| count).sum();
    if unwell > 0 { format!("{unwell} of {total} unwell") } else { words::count(total, "pod") }
}

fn shares(counts: &[(Health, usize)]) -> AnyView {
    let in_words = counts.iter().map(|(health, count)| format!("{count} {}", health.name())).join(", ");
    let share =
        |&(health, count): &(Health, usize)| view! { <span class=health.name() style=format!("flex: {count}")></span> };
    view! {
        <span class="shares" role="img" aria-label=in_words.clone() title=in_words.clone()>
            {counts.iter().map(share).collect_view()}
        </span>
    }
    .into_any()
}
