//! The fields that differ between two dumps, by workload.

use leptos::prelude::*;

use super::only_first;
use crate::api::view::{Change, ChangeGroup, Comparison};
use crate::ui::components::fields::changed_fields;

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
        {changed_fields(&change.fields)}
    }
    .into_any()
}
