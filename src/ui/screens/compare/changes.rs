//! The fields that differ between two dumps, by workload.

use leptos::prelude::*;

use super::only_first;
use crate::api::view::{Change, ChangeGroup, Comparison};
use crate::model::words;
use crate::ui::components::cells::table_head;

/// A longer value ends in an ellipsis.
const LONGEST_VALUE: usize = 2000;

pub fn changes(comparison: &Comparison) -> AnyView {
    view! {
        <section>
            <h2>
                "What changed"
                <span class="quiet">{only_first(comparison.groups.len(), comparison.group_count)}</span>
            </h2>
            {comparison.groups.iter().cloned().map(group).collect_view()}
        </section>
    }
    .into_any()
}

/// The fields are laid out only once the group is opened.
fn group(group: ChangeGroup) -> AnyView {
    let ChangeGroup { title, headline, changes, .. } = group;
    let was_opened = RwSignal::new(false);
    view! {
        <details class="change" on:toggle=move |_| was_opened.set(true)>
            <summary>
                <code>{title}</code>
                " "
                {headline}
            </summary>
            {move || was_opened.get().then(|| changes.iter().map(change).collect_view())}
        </details>
    }
    .into_any()
}

fn change(change: &Change) -> AnyView {
    view! {
        <h3>
            <span class="quiet">{format!("{} ", change.what)}</span>
            <code>{change.reference.clone()}</code>
        </h3>
        {(!change.fields.is_empty()).then(|| fields(change))}
    }
    .into_any()
}

fn fields(change: &Change) -> AnyView {
    let row = |(path, before, after): &(String, String, String)| {
        view! {
            <tr>
                <th scope="row">{path.clone()}</th>
                <td class="before">{words::shorten(before, LONGEST_VALUE)}</td>
                <td class="after">{words::shorten(after, LONGEST_VALUE)}</td>
            </tr>
        }
    };
    view! {
        <table class="fields">
            {table_head(["Field", "Before", "After"].map(String::from).into())}
            <tbody>{change.fields.iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
