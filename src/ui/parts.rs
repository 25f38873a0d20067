//! Small pieces that many screens use.

use leptos::prelude::*;

use super::app;
use super::dump::Work;
use crate::api::view::{Cell, Section, Span, When};
use crate::model::health::Health;
use crate::model::time::{self, MINUTE, SECOND, Time};
use crate::model::words;

/// How far the chosen time zone is ahead of UTC at a time.
pub fn zone_offset(at: Time) -> Time {
    if app().route.get("tz") == "local" {
        -js_sys::Date::new(&(at as f64).into()).get_timezone_offset() as Time * MINUTE
    } else {
        0
    }
}

/// Whether a time is shown as a span before capture, as one without a date must be.
pub fn is_relative(at: Time) -> bool {
    at < time::DAY || app().route.get("tz") == "capture"
}

pub fn date_text(at: Time) -> String {
    time::plain(at + zone_offset(at))
}

pub fn time_text(when: When) -> String {
    let about = if when.slack > 2 * SECOND { "~" } else { "" };
    if is_relative(when.at) {
        format!("{about}{} before", time::age(when.ago))
    } else {
        format!("{about}{}", date_text(when.at - when.slack / 2))
    }
}

pub fn health_class(health: Health) -> String {
    format!("health {}", health.name())
}

/// A name that shortens in the middle, where generated names differ the least, and is copied whole.
pub fn name(text: &str) -> AnyView {
    let (head, tail) = text.split_at(if text.len() > 20 { text.floor_char_boundary(text.len() - 8) } else { 0 });
    let class = if head.is_empty() { "name short" } else { "name" };
    view! {
        <span class=class title=text.to_owned()>
            <span>{head.to_owned()}</span>
            {tail.to_owned()}
        </span>
    }
    .into_any()
}

/// A link that opens something in the panel.
pub fn link(key: String, content: AnyView) -> AnyView {
    let target = move || app().route.now().with(&[("sel", &key), ("text", ""), ("wide", "")]).fragment();
    view! { <a href=target>{content}</a> }.into_any()
}

pub fn cell(cell: Cell) -> AnyView {
    let Cell { text, health, when, link: key } = cell;
    let content = match (when, health.filter(|_| !text.is_empty())) {
        (Some(when), _) => view! { <span class="time">{move || time_text(when)}</span> }.into_any(),
        (_, Some(health)) => view! { <span class=health_class(health)>{text}</span> }.into_any(),
        _ => text.into_any(),
    };
    match key {
        Some(key) => link(key, content),
        None => content,
    }
}

pub fn section(section: Section) -> AnyView {
    let Section { title, columns, rows } = section;
    let class = if columns.is_empty() && rows.iter().all(|row| row.len() == 2) { "facts" } else { "records" };
    let head = (!columns.is_empty()).then(|| {
        view! {
            <thead>
                <tr>{columns.into_iter().map(|title| view! { <th scope="col">{title}</th> }).collect_view()}</tr>
            </thead>
        }
    });
    let row = |cells: Vec<Cell>| view! { <tr>{cells.into_iter().map(|it| view! { <td>{cell(it)}</td> }).collect_view()}</tr> };
    view! {
        <section>
            {(!title.is_empty()).then(|| view! { <h3>{title}</h3> })}
            <table class=class>{head}<tbody>{rows.into_iter().map(row).collect_view()}</tbody></table>
        </section>
    }
    .into_any()
}

pub fn spans(spans: Vec<Span>) -> AnyView {
    spans.into_iter().map(|span| view! { <span class=span.class>{span.text}</span> }).collect_view().into_any()
}

pub fn button(label: &'static str, action: impl Fn() + 'static) -> AnyView {
    fn boxed(label: &'static str, action: Box<dyn Fn()>) -> AnyView {
        view! {
            <button type="button" on:click=move |_| action()>
                {label}
            </button>
        }
        .into_any()
    }
    boxed(label, Box::new(action))
}

/// A button that stays pressed.
pub fn switch(
    label: impl Into<String>,
    on: impl Fn() -> bool + Send + Sync + 'static,
    action: impl Fn() + 'static,
) -> AnyView {
    fn boxed(label: String, on: Signal<bool>, action: Box<dyn Fn()>) -> AnyView {
        view! {
            <button type="button" aria-pressed=move || on.get().to_string() on:click=move |_| action()>
                {label}
            </button>
        }
        .into_any()
    }
    boxed(label.into(), Signal::derive(on), Box::new(action))
}

pub fn flag(label: &'static str, on: RwSignal<bool>) -> AnyView {
    switch(label, move || on.get(), move || on.update(|on| *on = !*on))
}

/// Switches of which one is pressed, for a value in the route.
pub fn choice(name: &'static str, options: &[(&str, &str)]) -> AnyView {
    let option = |(value, label): &(&str, &str)| {
        let (value, chosen) = (value.to_string(), value.to_string());
        switch(*label, move || app().route.get(name) == value, move || app().route.set(&[(name, &chosen)]))
    };
    view! { <span class="choice">{options.iter().map(option).collect_view()}</span> }.into_any()
}

/// `options` are values with their labels.
pub fn select(
    label: &'static str,
    options: Vec<(String, String)>,
    value: Signal<String>,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    let node = NodeRef::<leptos::html::Select>::new();
    Effect::new(move || node.get().iter().for_each(|select| select.set_value(&value.read())));
    let option = |(own, text): (String, String)| view! { <option value=own>{text}</option> };
    view! {
        <select aria-label=label title=label node_ref=node on:change=move |event| choose(event_target_value(&event))>
            {options.into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

pub fn progress(work: &Work) -> AnyView {
    let label = format!("{} of {}", words::bytes(work.progress.bytes), words::bytes(work.total));
    view! {
        <progress max=work.total.max(1) value=work.progress.bytes aria-label="Progress"></progress>
        <span class="quiet">{label}</span>
    }
    .into_any()
}

pub fn hint(text: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
    let text = Memo::new(move |_| text());
    view! {
        <p class="hint" role="status" hidden=move || text.read().is_empty()>
            {text}
        </p>
    }
    .into_any()
}
