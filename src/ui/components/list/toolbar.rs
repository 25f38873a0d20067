//! Above a list: how many rows it has, its columns, how they are grouped, and the ways to save them.

use leptos::prelude::*;

use super::{ListState, columns, noun};
use crate::api::questions::{WriteCsv, WriteObjects};
use crate::api::view::{List, Table};
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::controls::choice;

pub fn toolbar(state: ListState, path_fault: RwSignal<String>) -> AnyView {
    let ListState { list, query, table, .. } = state;
    let connection = app().connection;
    let count = Memo::new(move |_| table.with(|table| count(table, list)));
    let groups = table.part(|table| table.groups.clone());
    let save_csv = move || connection.save(WriteCsv { query: query.get_untracked() }, format!("{}s.csv", noun(list)));
    let save_yaml =
        move || connection.save(WriteObjects { query: query.get_untracked() }, format!("{}s.yaml", noun(list)));
    let inferred = Memo::new(move |_| table.with(inferred_beside));
    let is_choosing = RwSignal::new(false);
    view! {
        <div class="toolbar" class:choosing=is_choosing>
            <span role="status">
                <span class="count">{move || count.get()}</span>
                <span class="quiet" title="Other objects, events or logs name these. The dump holds no record of them.">
                    {move || inferred.get()}
                </span>
            </span>
            {columns::kind_picker(state)}
            {move || groups.get().filter(|groups| !groups.is_empty()).map(grouping)}
            <span class="gap"></span>
            {(list != List::Files).then(|| columns::path_box(path_fault))}
            {columns::chooser_button(state, is_choosing)}
            {save_button("CSV", Box::new(save_csv))}
            {(list != List::Files).then(|| save_button("YAML", Box::new(save_yaml)))}
        </div>
        {move || is_choosing.get().then(|| columns::chooser(state))}
    }
    .into_any()
}

/// Beside the panel there is room for the format alone.
fn save_button(format: &'static str, save: Box<dyn Fn()>) -> AnyView {
    view! {
        <button type="button" aria-label=format!("Save as {format}") on:click=move |_| save()>
            <span class="verb">"Save as "</span>
            {format}
        </button>
    }
    .into_any()
}

/// Of what the dump holds a record of, or else of what it only names.
fn count(table: &Table, list: List) -> String {
    let stated = table.total - table.total_inferred;
    let (matching, total, noun) = if stated == 0 && table.total > 0 {
        (table.matching, table.total, format!("inferred {}", noun(list)))
    } else {
        (table.matching - table.matching_inferred, stated, noun(list).into())
    };
    if matching == total || list == List::Search {
        words::count(matching, &noun)
    } else {
        format!("{} of {}", words::grouped(matching as u64), words::count(total, &noun))
    }
}

fn inferred_beside(table: &Table) -> String {
    if table.matching_inferred == 0 || table.total_inferred == table.total {
        return String::new();
    }
    format!(" and {} inferred", words::grouped(table.matching_inferred as u64))
}

fn grouping(groups: Vec<String>) -> AnyView {
    let mut options = vec![(String::new(), "Flat".to_owned())];
    for group in groups {
        let label = format!("By {group}");
        options.push((group, label));
    }
    choice(options, |route| &route.group, |route, group| route.group = group)
}
