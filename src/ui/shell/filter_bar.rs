//! Above a screen: each filter that hides something from it, as a button that clears it.

use leptos::prelude::*;

use crate::api::route::{Named, Route, ScreenName};
use crate::model::words;
use crate::ui::app::{app, toast};
use crate::ui::components::controls::button;
use crate::ui::components::times::span_text;
use crate::ui::screens::Screen;

/// What they list is in no namespace.
const WITHOUT_NAMESPACES: [ScreenName; 2] = [ScreenName::new("nodes"), ScreenName::SOURCES];

const NO_FILTER: &str = "No filter is set. An object or a time range that you choose carries between \
                              Timeline, Logs, Events and Map.";

struct Chip {
    title: &'static str,
    value: String,
    clear: fn(&mut Route),
}

/// On the screens that share choices it is always there, so that a drag which chooses a range does not move them.
#[component]
pub fn FilterBar(screen: Memo<&'static Screen>) -> impl IntoView {
    let router = app().router;
    forget_foreign_namespace();
    move || {
        let screen = screen.get();
        screen.filter_prompt?;
        let chips = router.with(chips);
        if chips.is_empty() {
            let idle = || view! { <p class="filter-bar quiet">{NO_FILTER}</p> }.into_any();
            return screen.name.shares_choices().then(idle);
        }
        let bar = view! {
            <div class="filter-bar hiding" role="group" aria-label="Filters">
                <span>"Filters hide the rest:"</span>
                {chips.into_iter().map(chip).collect_view()}
                {button("Clear filters", move || router.go(clear_all))}
            </div>
        };
        Some(bar.into_any())
    }
}

/// An address that is left from another dump would hide all of this one.
fn forget_foreign_namespace() {
    let router = app().router;
    let chosen = router.with_untracked(|route| route.scope.namespace.clone());
    if !chosen.is_empty() && !app().connection.summary.read_untracked().namespaces.contains(&chosen) {
        router.adjust(|route| route.scope.namespace.clear());
        toast(format!("This dump has no namespace {chosen}, so all are shown."));
    }
}

fn chips(route: &Route) -> Vec<Chip> {
    let mut chips = Vec::new();
    let mut add = |title, value: &str, clear: fn(&mut Route)| {
        if !value.is_empty() {
            chips.push(Chip { title, value: value.into(), clear });
        }
    };
    if !WITHOUT_NAMESPACES.contains(&route.screen) {
        add("Namespace", &route.scope.namespace, |route| route.scope.namespace.clear());
    }
    // There the text is what is sought.
    if route.screen != ScreenName::SEARCH {
        add("Text", route.scope.filter.trim(), |route| route.scope.filter.clear());
    }
    add("Level", route.level.map_or("", |level| level.name()), |route| route.level = None);
    add("Pattern", &route.pattern, |route| route.pattern.clear());
    if !route.hidden_patterns.is_empty() {
        add("Hidden", &words::count(route.hidden_patterns.len(), "pattern"), |route| route.hidden_patterns.clear());
    }
    if route.screen.shares_choices() {
        let object = Named::by(&route.around).map(|named| format!("{} {}", named.kind, named.name));
        add("Object", object.as_ref().unwrap_or(&route.around), Route::forget_object);
        let captured = app().connection.summary.read_untracked().captured;
        let range = route.range.map(|range| span_text(range, if range.0 > 0 { captured } else { 0 }));
        let title = if route.screen == ScreenName::MAP { "Time (not for the map)" } else { "Time" };
        add(title, &range.unwrap_or_default(), |route| route.range = None);
    }
    chips
}

fn clear_all(route: &mut Route) {
    for chip in chips(route) {
        (chip.clear)(route);
    }
}

fn chip(Chip { title, value, clear }: Chip) -> AnyView {
    view! {
        <button type="button" class="chip" title="Clear this filter" on:click=move |_| app().router.go(clear)>
            <span class="quiet">{title}</span>
            " "
            <span>{value}</span>
        </button>
    }
    .into_any()
}
