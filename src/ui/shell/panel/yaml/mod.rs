//! An object's YAML: highlighted, foldable and searchable.

mod column;
mod highlight;
mod outline;

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

use self::outline::{Fold, Line};
use crate::api::choices::{ManagedFields, Secrets};
use crate::api::questions::GetYaml;
use crate::api::view::PinTarget;
use crate::model::words;
use crate::ui::app::toast;
use crate::ui::browser;
use crate::ui::case::line_pin_button;
use crate::ui::components::cells::spans;
use crate::ui::components::controls::{button, flag};
use crate::ui::components::messages::{failure, nothing};
use crate::ui::connection::Following;

/// More lines than this would make the page slow. Copy and Save give them all.
const MOST_LINES: usize = 4000;

#[component]
pub fn YamlView(key: String, name: String, has_secret: bool) -> impl IntoView {
    let managed_fields = RwSignal::new(false);
    let reveal = RwSignal::new(false);
    let asked = Memo::new(move |_| GetYaml {
        key: key.clone(),
        managed_fields: ManagedFields::kept_if(managed_fields.get()),
        secrets: Secrets::shown_if(reveal.get()),
    });
    let yaml = Following::new(move || asked.get());
    let has_managed_fields = yaml.part(|yaml| yaml.has_managed_fields);
    let text = yaml.part(|yaml| yaml.shown.clone());
    let sought = RwSignal::new(String::new());
    let folded = RwSignal::new(Vec::new());
    let pane = NodeRef::new();
    Effect::new(move || {
        text.track();
        folded.set(Vec::new());
    });
    view! {
        <div class="toolbar">
            <Finder text sought pane />
            <Show when=move || has_managed_fields.get() == Some(true)>{flag("managedFields", managed_fields)}</Show>
            {has_secret.then(|| flag("Reveal Secret values", reveal))}
            {button("Copy", move || hand_over(yaml, browser::copy))}
            {button("Save", move || hand_over(yaml, |text| save(&text, &name)))}
        </div>
        {failure(yaml)}
        <div class="lines wrap" tabindex="0" role="group" aria-label="YAML" node_ref=pane>
            {move || text.read().as_ref().map(|text| lines(text, asked, folded, &sought.read()))}
        </div>
    }
}

/// An earlier answer may hold Secret values that have since been hidden again.
fn hand_over(yaml: Following<GetYaml>, take: impl FnOnce(String)) {
    match untrack(|| yaml.current()) {
        Some(yaml) => take(yaml.to_save),
        None => toast(untrack(|| yaml.failure()).unwrap_or("The YAML is not there yet.".into())),
    }
}

fn save(text: &str, name: &str) {
    match browser::blob(text) {
        Ok(blob) => browser::save(&blob, &format!("{name}.yaml")),
        Err(cause) => toast(format!("The browser could not save it: {cause}")),
    }
}

/// `sought` is in lower case.
#[component]
fn Finder(text: Memo<Option<String>>, sought: RwSignal<String>, pane: NodeRef<Div>) -> impl IntoView {
    let visited = StoredValue::new(0);
    Effect::new(move || {
        sought.track();
        visited.set_value(0);
        request_animation_frame(move || scroll_to_match(pane, 0));
    });
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            visited.update_value(|visited| *visited += 1);
            scroll_to_match(pane, visited.get_value());
        }
    };
    let count = move || {
        let sought = Some(sought.get()).filter(|sought| !sought.is_empty())?;
        let lower_case = text.read().as_ref()?.to_ascii_lowercase();
        Some(words::count(lower_case.lines().filter(|line| line.contains(&sought)).count(), "line"))
    };
    view! {
        <input
            type="search"
            placeholder="Find"
            aria-label="Find in the YAML"
            spellcheck="false"
            on:input=move |event| sought.set(event_target_value(&event).to_ascii_lowercase())
            on:keydown=on_key
        />
        <span class="quiet" role="status">
            {count}
        </span>
    }
}

/// After the last match comes the first.
fn scroll_to_match(pane: NodeRef<Div>, number: u32) {
    if let Some(pane) = pane.try_get_untracked().flatten()
        && let Ok(matches) = pane.query_selector_all(".match")
        && let Some(node) = matches.get(number % matches.length().max(1))
    {
        node.unchecked_into::<Element>().scroll_into_view();
    }
}

fn lines(text: &str, asked: Memo<GetYaml>, folded: RwSignal<Vec<usize>>, sought: &str) -> AnyView {
    let visible =
        if sought.is_empty() { outline::visible_lines(text, &folded.get()) } else { searched_lines(text, sought) };
    let unshown = visible.len().saturating_sub(MOST_LINES);
    let advice = if sought.is_empty() { "Fold some of it" } else { "Search for more of a line" };
    let rest = (unshown > 0)
        .then(|| nothing(format!("Not shown: {}. {advice}, or save it.", words::count(unshown, "more line"))));
    view! {
        {visible.iter().take(MOST_LINES).map(|own| line(own, asked, folded, sought)).collect_view()}
        {rest}
    }
    .into_any()
}

/// A search looks inside what is folded. Of a text that is too long to draw, it shows the matching lines alone.
fn searched_lines<'a>(text: &'a str, sought: &str) -> Vec<Line<'a>> {
    let mut lines = outline::visible_lines(text, &[]);
    if lines.len() > MOST_LINES {
        lines.retain(|line| line.text.to_ascii_lowercase().contains(sought));
    }
    for line in &mut lines {
        line.fold = None;
    }
    lines
}

fn line(line: &Line, asked: Memo<GetYaml>, folded: RwSignal<Vec<usize>>, sought: &str) -> AnyView {
    let is_field = !line.is_in_block && !line.text.starts_with('#');
    let index = line.index;
    let field = move || PinTarget::Field { yaml: asked.get_untracked(), line: index };
    view! {
        <div class="line">
            <span class="number">{line.fold.map(|fold| fold_button(line.index, fold, folded))}</span>
            <span class="content">
                {spans(highlight::highlight(line, sought))}
                {(line.fold == Some(Fold::Closed)).then_some(" …")}
            </span>
            {is_field.then(|| line_pin_button(0, Box::new(field)))}
            {is_field.then(|| column::button(asked, line.index))}
        </div>
    }
    .into_any()
}

fn fold_button(index: usize, fold: Fold, folded: RwSignal<Vec<usize>>) -> impl IntoView {
    let toggle = move |_| match fold {
        Fold::Open => folded.write().push(index),
        Fold::Closed => folded.write().retain(|other| *other != index),
    };
    view! {
        <button
            type="button"
            class="fold"
            aria-label=format!("Fold line {}", index + 1)
            aria-expanded=(fold == Fold::Open).to_string()
            on:click=toggle
        ></button>
    }
}
