//! The values that the worker sends, as markup: names, links, cells and tables of them.

use leptos::prelude::*;

use super::times::time_text;
use crate::api::names::NameParts;
use crate::api::view::{Cell, Section, Span};
use crate::model::health::Health;
use crate::ui::app::app;

pub fn health_class(health: Health) -> String {
    format!("health {}", health.name())
}

/// A name that is shortened only where it does not fit, and is copied whole.
pub fn name(text: &str) -> AnyView {
    name_after(text, "")
}

/// As [`name`], among neighbours that mostly begin with `shared_start`.
pub fn name_after(text: &str, shared_start: &str) -> AnyView {
    let NameParts { lead, body, tail, domain } = NameParts::of(text, shared_start);
    // The style sheet leaves room for so many characters after each part. A domain needs only that of its ellipsis.
    // A kind or a folder keeps its first letters, and what all neighbours share keeps only its ellipsis.
    let after_lead = format!("--after: {}; --least: {}", body.len(), if body.starts_with('/') { 3 } else { 1 });
    let after_body = format!("--after: {}", tail.len() + usize::from(!domain.is_empty()));
    let front = format!("--front: {}", lead.len() + body.len());
    view! {
        <span class="name" class:hosted=!domain.is_empty() style=front title=text.to_owned()>
            <span style=after_body>
                <span style=after_lead>{lead.to_owned()}</span>
                {body.to_owned()}
            </span>
            <span>{format!("{tail}{domain}")}</span>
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
    let width = if columns.is_empty() { usize::MAX } else { columns.len() };
    view! {
        <section>
            {(!title.is_empty()).then(|| view! { <h3>{title}</h3> })}
            <table class=if holds_names_and_values { "facts" } else { "records" }>
                {(!columns.is_empty()).then(|| table_head(columns))}
                <tbody>{rows.into_iter().map(|cells| table_row(cells, width)).collect_view()}</tbody>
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

/// A cell beyond the table's width gets a line of its own.
fn table_row(mut cells: Vec<Cell>, width: usize) -> AnyView {
    let message = if cells.len() > width { cells.pop().filter(|message| !message.is_empty()) } else { None };
    view! {
        <tr>{cells.into_iter().map(|value| view! { <td>{cell(value)}</td> }).collect_view()}</tr>
        {message.map(|message| view! { <tr class="message"><td colspan=width>{cell(message)}</td></tr> })}
    }
    .into_any()
}

pub fn spans(spans: Vec<Span>) -> AnyView {
    spans.into_iter().map(|span| view! { <span class=span.class>{span.text}</span> }).collect_view().into_any()
}
