//! The panel at the right: the selected object, event or file, or a stretch of the user's text.

mod startup;
mod yaml;

use leptos::prelude::*;

use super::dump::query;
use super::finding::{Look, finding};
use super::route::Screen;
use super::text::TextView;
use super::{app, browser, parts};
use crate::api::protocol::Request;
use crate::api::view::{Detail, Place, When};

pub fn close() {
    let route = app().route;
    route.set(if untrack(|| route.has("text")) {
        &[("text", ""), ("wide", "")]
    } else {
        &[("sel", ""), ("tab", ""), ("wide", ""), ("pick", "")]
    });
    browser::focus("[data-primary]");
}

#[component]
pub fn Panel() -> impl IntoView {
    let route = app().route;
    let (key, place) = (route.memo("sel"), Memo::new(move |_| route.place()));
    let answer = query::<Option<Detail>>(move || Some(key.get()).filter(|key| !key.is_empty()).map(Request::Detail));
    let width = RwSignal::new(None::<i32>);
    let node = NodeRef::<leptos::html::Aside>::new();
    let resize = move |to: i32| width.set(Some(to.min(browser::window_width() - 320).max(340)));
    let on_key = move |event: web_sys::KeyboardEvent| {
        let step = [("ArrowLeft", 40), ("ArrowRight", -40)].into_iter().find(|step| step.0 == event.key());
        step.zip(node.get_untracked()).into_iter().for_each(|((_, step), panel)| resize(panel.offset_width() + step));
    };
    let content = move || match (place.get(), answer.get()) {
        (Some(place), _) => Some(
            view! {
                {heading("Text", "", place.title.clone(), ())}
                <TextView place />
            }
            .into_any(),
        ),
        (_, Some(Some(detail))) => Some(object(detail)),
        (_, Some(None)) => Some(
            view! {
                {heading("", "", key.get_untracked(), ())}
                <p class="nothing">"This dump holds nothing of that name."</p>
            }
            .into_any(),
        ),
        _ => None,
    };
    view! {
        <Show when=move || !key.read().is_empty() || place.read().is_some()>
            <aside
                class="panel"
                class:wide=move || route.has("wide")
                aria-label="Details"
                node_ref=node
                style=move || width.get().map(|width| format!("--panel: {width}px"))
            >
                <div
                    class="grip"
                    role="separator"
                    tabindex="0"
                    aria-orientation="vertical"
                    aria-label="Width of the panel"
                    aria-valuenow=move || width.get().unwrap_or(560)
                    on:keydown=on_key
                    on:pointerdown=|event| drop(
                        event_target::<web_sys::Element>(&event).set_pointer_capture(event.pointer_id()),
                    )
                    on:pointermove=move |event| {
                        if event.buttons() == 1 {
                            resize(browser::window_width() - event.client_x())
                        }
                    }
                ></div>
                {content}
            </aside>
        </Show>
    }
}

fn heading(kind: &str, namespace: &str, name: String, actions: impl IntoView + 'static) -> AnyView {
    let route = app().route;
    view! {
        <header>
            <p class="toolbar">
                <span class="quiet kind">
                    {if namespace.is_empty() { kind.to_owned() } else { format!("{kind} in {namespace}") }}
                </span>
                <span class="gap"></span>
                {actions}
                {parts::switch("Full width", move || route.has("wide"), move || route.flip("wide"))}
                <button type="button" aria-label="Close the panel" on:click=|_| close()>
                    "✕"
                </button>
            </p>
            <h2>{name}</h2>
        </header>
    }
    .into_any()
}

fn object(detail: Detail) -> AnyView {
    let (route, is_file) = (app().route, detail.kind == "File");
    let key = untrack(|| route.get("sel"));
    let offered = [
        ("summary", "Summary", true),
        ("events", "Events", !detail.events.rows.is_empty()),
        ("related", "Related", !detail.related.is_empty()),
        ("startup", "Start-up", !detail.startup.is_empty()),
        ("logs", "Logs", !detail.logs.is_empty()),
        ("yaml", "YAML", detail.has_yaml),
        ("original", if is_file { "Text" } else { "Original" }, !detail.origins.is_empty()),
    ];
    let tabs: Vec<(&str, &str)> =
        offered.into_iter().filter(|tab| tab.2).map(|(name, label, _)| (name, label)).collect();
    let names = StoredValue::new(tabs.iter().map(|tab| tab.0).collect::<Vec<_>>());
    let usual = if is_file && !detail.origins.is_empty() { "original" } else { "summary" };
    let shown =
        Memo::new(move |_| names.get_value().into_iter().find(|name| *name == route.get("tab")).unwrap_or(usual));
    let on_key = move |event: web_sys::KeyboardEvent| {
        let names = names.get_value();
        let Some((_, step)) =
            [("ArrowRight", 1), ("ArrowLeft", names.len() - 1)].into_iter().find(|step| step.0 == event.key())
        else {
            return;
        };
        let next =
            names[(names.iter().position(|name| *name == shown.get_untracked()).unwrap_or(0) + step) % names.len()];
        route.adjust(&[("tab", next), ("pick", "")]);
        browser::focus(&format!("#tab-{next}"));
    };
    let tab = |(name, label): (&'static str, &'static str)| {
        view! {
            <button
                type="button"
                role="tab"
                id=format!("tab-{name}")
                aria-selected=move || (shown.get() == name).to_string()
                tabindex=move || if shown.get() == name { 0 } else { -1 }
                on:click=move |_| route.set(&[("tab", name), ("pick", "")])
            >
                {label}
            </button>
        }
    };
    let centre = key.clone();
    let on_timeline = |(from, to): (i64, i64)| {
        let filter = if detail.kind == "Event" { String::new() } else { format!("name:{}", detail.name) };
        parts::button("Timeline", move || {
            route.show(Screen::Timeline, &[("from", &from.to_string()), ("to", &to.to_string()), ("q", &filter)])
        })
    };
    let actions = (
        detail.span.map(on_timeline),
        (!is_file).then(|| parts::button("Map", move || route.show(Screen::Map, &[("around", &centre)]))),
    );
    let head = heading(&detail.kind, &detail.namespace, detail.name.clone(), actions);
    let status = parts::cell(detail.status.clone());
    let body = move || match shown.get() {
        "events" => parts::section(detail.events.clone()),
        "related" => detail.related.iter().cloned().map(parts::section).collect_view().into_any(),
        "startup" => startup::waterfalls(detail.startup.clone()),
        "logs" => texts("Log", detail.logs.clone(), detail.moments.clone()),
        "yaml" => yaml::yaml(key.clone(), detail.name.clone(), detail.has_secret),
        "original" => texts("Text", detail.origins.clone(), Vec::new()),
        _ => summary(&detail),
    };
    view! {
        {head}
        <p class="status">{status}</p>
        <div class="tabs" role="tablist" on:keydown=on_key>
            {tabs.into_iter().map(tab).collect_view()}
        </div>
        <div
            class=move || format!("tab-body {}", shown.get())
            role="tabpanel"
            tabindex="0"
            aria-labelledby=move || format!("tab-{}", shown.get())
        >
            {body}
        </div>
    }
    .into_any()
}

fn summary(detail: &Detail) -> AnyView {
    let mut sections = detail.sections.clone();
    // What runs on a node, or uses a config map, is the first thing to know about it.
    if matches!(
        detail.kind.as_str(),
        "Node" | "ConfigMap" | "Secret" | "PersistentVolumeClaim" | "ServiceAccount" | "StorageClass"
    ) {
        sections.splice(sections.len().min(1)..sections.len().min(1), detail.related.iter().cloned());
    }
    view! {
        {detail.caveats.iter().cloned().map(|caveat| view! { <p class="caveat">{caveat}</p> }).collect_view()}
        {detail.findings.iter().cloned().map(|it| finding(it, Look::Closed)).collect_view()}
        {sections.into_iter().map(parts::section).collect_view()}
    }
    .into_any()
}

/// One of several texts, with a picker where there is more than one.
fn texts(label: &'static str, places: Vec<Place>, moments: Vec<(String, When)>) -> AnyView {
    let (route, count) = (app().route, places.len());
    let picked =
        Memo::new(move |_| route.get("pick").parse::<usize>().ok().filter(|index| *index < count).unwrap_or(0));
    let option = |(index, place): (usize, &Place)| {
        (index.to_string(), format!("{}{}", place.title, if place.text.range().is_empty() { ", empty" } else { "" }))
    };
    let picker = match &places[..] {
        [only] => view! { <span class="quiet path">{parts::name(&only.title)}</span> }.into_any(),
        _ => parts::select(
            label,
            places.iter().enumerate().map(option).collect(),
            Signal::derive(move || picked.get().to_string()),
            move |index| route.set(&[("pick", &index)]),
        ),
    };
    view! {
        <p class="toolbar">{picker}</p>
        {move || places.get(picked.get()).cloned().map(|place| view! { <TextView place moments=moments.clone() /> })}
    }
    .into_any()
}
