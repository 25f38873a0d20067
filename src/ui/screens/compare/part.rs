//! A part of a comparison, with the parts inside it. Each is asked for when it is first opened.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{Element, Event};

use super::rows;
use crate::api::protocol::Side;
use crate::api::questions::GetComparedPart;
use crate::api::view::{ComparedFold, ComparedPart, ComparisonQuery, PartName};
use crate::model::sentence::Sentence;
use crate::model::time::Time;
use crate::ui::app::{Dialog, Document, app, open_dialog};
use crate::ui::components::cells::cell;
use crate::ui::components::controls::button;
use crate::ui::components::messages::failure;
use crate::ui::components::times::time_in_sentence;
use crate::ui::connection::Following;

/// The query that the comparison on the screen answers.
pub type Answered = StoredValue<ComparisonQuery>;

pub fn part(part: ComparedPart, query: Answered) -> AnyView {
    let ComparedPart { prose, fields, lines, folds, finding, more, capture } = part;
    let paragraph = |sentence| view! { <p>{written(sentence, capture)} "."</p> };
    view! {
        {prose.into_iter().map(paragraph).collect_view()}
        {rows::fields(fields)}
        {rows::lines(lines)}
        {folds.into_iter().map(|own| fold(own, capture, query)).collect_view()}
        {finding.map(copy_button)}
        {more.map(|(label, name)| rest(label, name, query))}
    }
    .into_any()
}

fn written(sentence: Sentence, capture: Option<Time>) -> AnyView {
    (move || sentence.written(|at| time_in_sentence(at, capture))).into_any()
}

fn copy_button((side, index): (Side, usize)) -> AnyView {
    let document = if side == Side::Open { Document::Finding(index) } else { Document::ComparedFinding(index) };
    button("Copy…", move || open_dialog(Dialog::HandOver(document)))
}

fn asked_for(name: PartName, query: Answered) -> AnyView {
    let question = GetComparedPart { query: query.get_value(), name };
    let answer = Following::new(move || question.clone());
    view! {
        {failure(answer)}
        {move || answer.get().map(|own| untrack(|| part(own, query)))}
    }
    .into_any()
}

/// The address holds whether it is open, so that Back and a link return to it.
fn fold(fold: ComparedFold, capture: Option<Time>, query: Answered) -> AnyView {
    let ComparedFold { id, label, name, text, content } = fold;
    let router = app().router;
    let starts_open = content.is_some();
    let id = StoredValue::new(id);
    let is_open = move || starts_open != router.with_untracked(|route| route.toggled.contains(&id.read_value()));
    let was_opened = RwSignal::new(is_open());
    let on_toggle = move |event: Event| {
        if event_target::<Element>(&event).has_attribute("open") != is_open() {
            router.toggle(&id.read_value());
        }
        if !was_opened.get_untracked() {
            was_opened.set(true);
        }
    };
    let content = move || match &content {
        Some(content) => part(content.clone(), query),
        None => asked_for(PartName { id: id.get_value(), offset: 0 }, query),
    };
    let is_row = !label.is_empty();
    view! {
        <details class=if is_row { "entry" } else { "entries" } open=is_open() on:toggle=on_toggle>
            <summary>
                {is_row.then(|| view! { <span class="label">{cell(label)}</span> " " })}
                <b>{name}</b>
                " "
                <span>{written(text, capture)}</span>
            </summary>
            <div>{move || was_opened.get().then(|| untrack(&content))}</div>
        </details>
    }
    .into_any()
}

/// A button that gives way to the rows that it offers. They take over its focus.
fn rest(label: String, name: PartName, query: Answered) -> AnyView {
    let is_wanted = RwSignal::new(false);
    let node = NodeRef::<Div>::new();
    let show = move |_| {
        is_wanted.set(true);
        if let Some(rows) = node.get_untracked() {
            let _ = rows.focus();
        }
    };
    view! {
        <div class="rest" tabindex="-1" node_ref=node>
            <button type="button" class="link" hidden=is_wanted on:click=show>
                {label}
            </button>
            {move || is_wanted.get().then(|| asked_for(name.clone(), query))}
        </div>
    }
    .into_any()
}
