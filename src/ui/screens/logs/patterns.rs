//! The list of patterns, and those that the stream is narrowed to or rid of.

use leptos::prelude::*;

use crate::api::route::Route;
use crate::api::view::{LogPattern, Span, Tone};
use crate::model::time::Time;
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::cells::spans;
use crate::ui::components::controls::button;
use crate::ui::components::histogram::bars;
use crate::ui::components::stream::LogStream;
use crate::ui::components::times::span_text;

pub const AT_A_TIME: usize = 60;

/// Stands in a pattern for what varies.
const MASK: &str = "<*>";

#[component]
pub fn Patterns(stream: LogStream, is_shown: RwSignal<bool>) -> impl IntoView {
    let listed = stream.survey.part(|survey| survey.patterns.clone());
    let more = stream.survey.part(|survey| survey.more_patterns);
    let items = move || {
        let capture = stream.survey.with_untracked(|survey| survey.capture).unwrap_or_default();
        let (mut items, mut tone) = (Vec::new(), None);
        for pattern in listed.get().unwrap_or_default() {
            if tone.replace(pattern.tone) != Some(pattern.tone) {
                items.push(view! { <h2>{heading(pattern.tone)}</h2> }.into_any());
            }
            items.push(item(pattern, capture));
        }
        items
    };
    view! {
        <section class="patterns" aria-label="Patterns" hidden=move || !is_shown.get()>
            {items}
            <p class="toolbar" hidden=move || more.get().unwrap_or(0) == 0>
                <span class="quiet">{move || words::count(more.get().unwrap_or(0), "more pattern")}</span>
                {button("Show more", move || stream.patterns.update(|count| *count += *count))}
            </p>
        </section>
    }
}

fn heading(tone: Tone) -> &'static str {
    match tone {
        Tone::Error => "Top errors",
        Tone::Warning => "Top warnings",
        Tone::Plain => "Other patterns",
    }
}

fn text(pattern: &str) -> AnyView {
    let mut parts = Vec::new();
    for words in pattern.split(MASK) {
        parts.extend([
            Span { text: words.into(), class: String::new() },
            Span { text: "*".into(), class: "mask".into() },
        ]);
    }
    parts.pop();
    spans(parts)
}

fn item(pattern: LogPattern, capture: Time) -> AnyView {
    let router = app().router;
    let own = StoredValue::new(pattern.text.clone());
    let is_chosen = move |route: &Route| route.pattern == *own.read_value();
    let choose =
        move |_| router.go(|route| route.pattern = if is_chosen(route) { String::new() } else { own.get_value() });
    let hide = move || {
        router.go(|route| {
            if is_chosen(route) {
                route.pattern.clear();
            }
            route.hidden_patterns.push(own.get_value());
        });
    };
    // A record without a message has a pattern that no link can name.
    let is_blank = pattern.text.is_empty();
    view! {
        <div class=format!("pattern {}", pattern.tone.name())>
            <button
                type="button"
                title=format!("{}\n\n{}", pattern.text, pattern.more_sources)
                aria-pressed=move || (!is_blank && router.with(is_chosen)).to_string()
                disabled=is_blank
                on:click=choose
            >
                <span class="count">{words::grouped(pattern.count)}</span>
                <code>{text(if is_blank { "(no message)" } else { &pattern.text })}</code>
                {bars(&[(pattern.tone.name(), &pattern.trend)], String::new())}
                <span class="quiet">
                    <span class="time">{move || pattern.span.map(|span| span_text(span, capture))}</span>
                    {pattern.sources}
                </span>
            </button>
            {(!is_blank).then(|| button("Hide", hide))}
        </div>
    }
    .into_any()
}

#[component]
pub fn Choices() -> impl IntoView {
    let router = app().router;
    let choices = router.memo(|route| (route.pattern.clone(), route.hidden_patterns.clone()));
    move || {
        let (chosen, hidden) = choices.get();
        let mut chips = Vec::from_iter((!chosen.is_empty()).then(|| chip("Only", chosen)));
        chips.extend(hidden.into_iter().map(|pattern| chip("Hidden", pattern)));
        (!chips.is_empty()).then(|| view! { <p class="toolbar chips">{chips}</p> })
    }
}

/// A click undoes the choice.
fn chip(label: &'static str, pattern: String) -> AnyView {
    let words = text(&pattern);
    let title = format!("Undo: {pattern}");
    let undo = move |_| {
        app().router.go(|route| {
            route.hidden_patterns.retain(|hidden| *hidden != pattern);
            if route.pattern == pattern {
                route.pattern.clear();
            }
        });
    };
    view! {
        <button type="button" title=title on:click=undo>
            <span class="quiet">{label}</span>
            <code>{words}</code>
            "✕"
        </button>
    }
    .into_any()
}
