//! The values that the worker sends, as markup: names, links, cells and tables of them.

use leptos::prelude::*;

use super::times::time_text;
use crate::api::view::{Cell, Section, Span};
use crate::model::health::Health;
use crate::ui::app::app;

/// A longer name may lose its middle.
const LONGEST_WHOLE_NAME: usize = 20;
/// The end of a long name, which always shows. The style sheet leaves room for as many characters.
const NAME_TAIL: usize = 8;

pub fn health_class(health: Health) -> String {
    format!("health {}", health.name())
}

/// A name that shortens in the middle, where generated names differ the least, and is copied whole.
pub fn name(text: &str) -> AnyView {
    let head_length =
        if text.len() > LONGEST_WHOLE_NAME { text.floor_char_boundary(text.len() - NAME_TAIL) } else { 0 };
    let (head, tail) = text.split_at(head_length);
    view! {
        <span class="name" title=text.to_owned()>
            <span>{head.to_owned()}</span>
            {tail.to_owned()}
        </span>
    }
    .into_any()
}

/// A link that opens something in the panel.
pub fn link(key: String, content: AnyView) -> AnyView {
    view! { <a href=move || app().router.href(|route| route.select(&key))>{content}</a> }.into_any()
}

pub fn cell(cell: Cell) -> AnyView {
    let content = match (cell.when, cell.health) {
        (Some(when), _) => view! { <span class="time">{move || time_text(when)}</span> }.into_any(),
        (None, Some(health)) if !cell.text.is_empty() => {
            view! { <span class=health_class(health)>{cell.text}</span> }.into_any()
        }
        _ => cell.text.into_any(),
    };
    match cell.link {
        Some(key) => link(key, content),
        None => content,
    }
}

pub fn section(section: Section) -> AnyView {
    let Section { title, columns, rows, .. } = section;
    let holds_names_and_values = columns.is_empty() && rows.iter().all(|row| row.len() == 2);
    view! {
        <section>
            {(!title.is_empty()).then(|| view! { <h3>{title}</h3> })}
            <table class=if holds_names_and_values { "facts" } else { "records" }>
                {(!columns.is_empty()).then(|| table_head(columns))}
                <tbody>{rows.into_iter().map(table_row).collect_view()}</tbody>
            </table>
        </section>
    }
    .into_any()
}

pub fn table_head(titles: Vec<String>) -> AnyView {
    let heading = |title: String| view! { <th scope="col">{title}</th> };
    view! {
        <thead>
            <tr>{titles.into_iter().map(heading).collect_view()}</tr>
        </thead>
    }
    .into_any()
}

fn table_row(cells: Vec<Cell>) -> AnyView {
    view! { <tr>{cells.into_iter().map(|value| view! { <td>{cell(value)}</td> }).collect_view()}</tr> }.into_any()
}

pub fn spans(spans: Vec<Span>) -> AnyView {
    spans.into_iter().map(|span| view! { <span class=span.class>{span.text}</span> }).collect_view().into_any()
}
