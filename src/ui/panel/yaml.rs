//! An object's YAML: highlighted, foldable and searchable.

use leptos::prelude::*;

use crate::api::protocol::Request;
use crate::api::view::{Span, Yaml};
use crate::model::words;
use crate::ui::dump::query;
use crate::ui::{browser, parts};

/// More lines than this would make the page slow. Copy and Save give them all.
const MOST_LINES: usize = 4000;

/// A dash counts as one step of indentation, so that a list folds under its key.
fn depth(line: &str) -> usize {
    let content = line.trim_start();
    if content.is_empty() { usize::MAX } else { line.len() - content.len() + usize::from(content.starts_with("- ")) }
}

fn highlight(line: &str, in_block: bool, sought: &str) -> Vec<Span> {
    let span = |text: &str, class: &str| Span { text: text.into(), class: class.into() };
    if let Some(at) = line.to_ascii_lowercase().find(sought).filter(|_| !sought.is_empty()) {
        return vec![
            span(&line[..at], ""),
            span(&line[at..at + sought.len()], "match"),
            span(&line[at + sought.len()..], ""),
        ];
    }
    if in_block || line.starts_with('#') {
        return vec![span(line, if in_block { "green" } else { "stamp" })];
    }
    let mut content = line.trim_start();
    while let Some(rest) = content.strip_prefix("- ") {
        content = rest;
    }
    let key = content
        .find(": ")
        .filter(|_| !content.starts_with(['"', '\'']))
        .or(content.strip_suffix(':').map(str::len))
        .map_or(0, |end| end + 1);
    let value = &content[key..];
    let is_literal = matches!(value.trim(), "true" | "false" | "null" | "{}" | "[]" | "|" | "|-")
        || value.trim().bytes().all(|byte| byte.is_ascii_digit());
    vec![
        span(&line[..line.len() - content.len()], "stamp"),
        span(&content[..key], "blue"),
        span(value, if is_literal { "magenta" } else { "" }),
    ]
}

fn lines(text: &str, folded: RwSignal<Vec<usize>>, sought: &str) -> AnyView {
    let all: Vec<&str> = text.lines().collect();
    let (mut hidden_below, mut block_below) = (None, None);
    let mut rows = Vec::new();
    for (index, line) in all.iter().enumerate() {
        let level = depth(line);
        hidden_below = hidden_below.filter(|above| level > *above);
        block_below = block_below.filter(|above| level > *above);
        let (in_block, folds) =
            (block_below.is_some(), level != usize::MAX && all.get(index + 1).is_some_and(|next| depth(next) > level));
        block_below = block_below.or((line.ends_with(" |") || line.ends_with(" |-"))
            .then(|| level + usize::from(line.trim_start().starts_with("- ") && line.contains(": "))));
        if hidden_below.is_some() || rows.len() == MOST_LINES {
            continue;
        }
        // A search looks inside what is folded.
        let closed = folds && sought.is_empty() && folded.read().contains(&index);
        hidden_below = closed.then_some(level);
        let toggle = move |_| {
            folded.update(|folded| if closed { folded.retain(|other| *other != index) } else { folded.push(index) })
        };
        let fold = folds.then(|| {
            view! {
                <button
                    type="button"
                    class="fold"
                    aria-label=format!("Fold line {}", index + 1)
                    aria-expanded=(!closed).to_string()
                    on:click=toggle
                ></button>
            }
        });
        rows.push(view! {
            <div class="line">
                <span class="number">{fold}</span>
                <span class="content">{parts::spans(highlight(line, in_block, sought))}{closed.then_some(" …")}</span>
            </div>
        });
    }
    let more = (rows.len() == MOST_LINES)
        .then(|| view! { <p class="nothing">"The rest is not shown. Fold some of it, or save it."</p> });
    view! {
        {rows}
        {more}
    }
    .into_any()
}

pub fn yaml(key: String, name: String, has_secret: bool) -> AnyView {
    let (managed_fields, reveal, sought, folded) =
        (RwSignal::new(false), RwSignal::new(false), RwSignal::new(String::new()), RwSignal::new(Vec::new()));
    let yaml = query::<Yaml>(move || {
        Some(Request::Yaml { key: key.clone(), managed_fields: managed_fields.get(), reveal: reveal.get() })
    });
    Effect::new(move || yaml.with(|_| folded.set(Vec::new())));
    let clean = move || yaml.get_untracked().unwrap_or_default().clean;
    let visited = StoredValue::new(0);
    let visit = move |step: u32| {
        let Ok(found) = document().query_selector_all(".yaml .match") else { return };
        visited.update_value(|index| *index = (*index + step) * step % found.length().max(1));
        found
            .get(visited.get_value())
            .into_iter()
            .for_each(|node| wasm_bindgen::JsCast::unchecked_into::<web_sys::Element>(node).scroll_into_view());
    };
    Effect::new(move || {
        sought.with(|_| {
            request_animation_frame(move || {
                if !visited.is_disposed() {
                    visit(0)
                }
            })
        })
    });
    let count = move || {
        let matching =
            |yaml: &Yaml| yaml.shown.to_ascii_lowercase().lines().filter(|line| line.contains(&*sought.read())).count();
        yaml.with(|yaml| {
            yaml.as_ref().filter(|_| !sought.read().is_empty()).map(|yaml| words::count(matching(yaml), "line"))
        })
    };
    view! {
        <div class="toolbar">
            <input
                type="search"
                placeholder="Find"
                aria-label="Find in the YAML"
                spellcheck="false"
                on:input=move |event| sought.set(event_target_value(&event).to_ascii_lowercase())
                on:keydown=move |event| {
                    if event.key() == "Enter" {
                        visit(1)
                    }
                }
            />
            <span class="quiet" role="status">
                {count}
            </span>
            <Show when=move || {
                yaml.with(|yaml| yaml.as_ref().is_some_and(|yaml| yaml.has_managed_fields))
            }>{parts::flag("managedFields", managed_fields)}</Show>
            {has_secret.then(|| parts::flag("Reveal Secret values", reveal))}
            {parts::button("Copy", move || browser::copy(clean()))}
            {parts::button(
                "Save",
                move || browser::blob(&clean()).iter().for_each(|blob| browser::save(blob, &format!("{name}.yaml"))),
            )}
        </div>
        <div class="lines wrap" tabindex="0" role="group" aria-label="YAML">
            {move || yaml.with(|yaml| yaml.as_ref().map(|yaml| lines(&yaml.shown, folded, &sought.read())))}
        </div>
    }
    .into_any()
}
