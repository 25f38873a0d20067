//! The rows of a comparison that do not open: values side by side, and lines with a link.

use leptos::prelude::*;

use crate::api::view::{ComparedLine, ComparedLink, MarkedField, Stretch};
use crate::ui::app::app;
use crate::ui::components::cells::{cell, link, table_head};

pub fn fields(fields: Vec<MarkedField>) -> Option<AnyView> {
    if fields.is_empty() {
        return None;
    }
    let row = |field: MarkedField| {
        view! {
            <tr>
                <th scope="row">{linked(field.name)}</th>
                <td class="before">{value(field.before)}</td>
                <td class="after">{value(field.after)}</td>
            </tr>
        }
    };
    let table = view! {
        <table class="fields">
            {table_head(["Field", "Before", "After"].map(String::from).into())}
            <tbody>{fields.into_iter().map(row).collect_view()}</tbody>
        </table>
    };
    Some(table.into_any())
}

fn value(stretches: Vec<Stretch>) -> AnyView {
    let stretch = |Stretch { text, differs }| {
        if differs && !text.is_empty() { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() }
    };
    stretches.into_iter().map(stretch).collect_view().into_any()
}

pub fn lines(lines: Vec<ComparedLine>) -> Option<AnyView> {
    let line = |line: ComparedLine| {
        view! {
            <li>
                <span class="label">{cell(line.label)}</span>
                <span>{linked(line.link)} " " <span class="quiet">{line.remark}</span></span>
            </li>
        }
    };
    (!lines.is_empty()).then(|| view! { <ul>{lines.into_iter().map(line).collect_view()}</ul> }.into_any())
}

fn linked(ComparedLink { text, key, place }: ComparedLink) -> AnyView {
    match (key, place) {
        (Some(key), _) => link(key, text.into_any()),
        (None, Some(place)) => {
            view! { <a href=move || app().router.href(|route| route.text = Some(place.clone()))>{text}</a> }.into_any()
        }
        (None, None) => text.into_any(),
    }
}
