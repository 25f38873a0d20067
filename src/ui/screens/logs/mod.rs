//! The Logs screen: the patterns of all logs, errors first, beside one stream of their lines.

mod histogram;
mod patterns;

use leptos::prelude::*;

use super::{Badge, Screen, no_keys};
use crate::api::route::{Route, ScreenName};
use crate::api::view::{Facet, LogQuery, PinTarget};
use crate::ui::app::app;
use crate::ui::case::pin_button;
use crate::ui::components::controls::{SelectOption, button, flag, select, switch};
use crate::ui::components::messages::nothing;
use crate::ui::components::stream::{LogStream, StreamRows};

pub static SCREEN: Screen = Screen {
    name: ScreenName::LOGS,
    title: "Logs",
    key: "l",
    badge: Badge::None,
    filter_prompt: Some("Filter: words, -not, /regex/, pod:, workload:, node:, is:journal"),
    view: logs_screen,
    on_key: no_keys,
};

fn query(route: &Route) -> LogQuery {
    LogQuery {
        scope: route.scope.clone(),
        range: route.range,
        around: route.around.clone(),
        level: route.level,
        events: route.with_events,
        pattern: route.pattern.clone(),
        hidden: route.hidden_patterns.clone(),
        ..LogQuery::default()
    }
}

fn logs_screen() -> AnyView {
    if app().connection.summary.read().logs == 0 {
        return nothing("This dump holds no logs. Drop a log file on the page to add it.");
    }
    let router = app().router;
    let stream = LogStream::new(router.memo(query).into(), patterns::AT_A_TIME);
    let facets = stream.survey.part(|survey| survey.facets.clone());
    let shows_patterns = RwSignal::new(true);
    let range = router.memo(|route| route.range);
    let toggle_events = move || router.go(|route| route.with_events = !route.with_events);
    view! {
        <div class="toolbar">
            {stream.status("")}
            <span class="gap"></span>
            {move || facets.get().unwrap_or_default().into_iter().map(facet_picker).collect_view()}
            {flag("Patterns", shows_patterns)}
            {switch("Events", move || router.with(|route| route.with_events), toggle_events)}
            {stream.controls()}
            {button("Timeline", move || router.show(ScreenName::TIMELINE, |_| {}))}
            {move || range.get().map(|(from, to)| pin_button(move || PinTarget::Range(from, to)))}
        </div>
        {stream.messages()}
        <histogram::Histogram stream />
        <div class="logs-screen">
            <patterns::Patterns stream is_shown=shows_patterns />
            <div class="plain-stream">
                <patterns::Choices />
                <StreamRows stream />
            </div>
        </div>
    }
    .into_any()
}

/// Adds the chosen value's term to the filter.
fn facet_picker(facet: Facet) -> AnyView {
    let mut options = vec![SelectOption::new("", format!("{}…", facet.title))];
    options.extend(facet.terms.into_iter().map(|(term, label)| SelectOption::new(term, label)));
    let picker = select("Add to the filter", options, Signal::stored(String::new()), |term| {
        app().router.go(|route| route.scope.filter = format!("{} {term}", route.scope.filter).trim().into());
    });
    view! { <span class="facet">{picker}</span> }.into_any()
}
