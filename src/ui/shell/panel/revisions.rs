//! A workload's revisions, each as a diff from the one before.

use leptos::prelude::*;

use crate::api::view::RevisionView;
use crate::ui::components::cells::cell;
use crate::ui::components::controls::command;
use crate::ui::components::fields::changed_fields;

pub fn revision(revision: &RevisionView) -> AnyView {
    let undo = revision.undo.clone().map(|undo| command(Some("Go back to it"), undo));
    view! {
        <section class="revision">
            <header>
                <h3>{revision.title.clone()}</h3>
                {cell(revision.holder.clone())}
                {cell(revision.began.clone())}
            </header>
            <p>{revision.note.clone()}</p>
            {changed_fields(&revision.fields)}
            {undo.map(|undo| view! { <ul class="commands">{undo}</ul> })}
        </section>
    }
    .into_any()
}
