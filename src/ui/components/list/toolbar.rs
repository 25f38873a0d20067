//! Above a list: how many rows it has, its columns, how they are grouped, and the ways to save them.

use leptos::prelude::*;

use super::{ListState, columns, noun};
use crate::api::questions::{WriteCsv, WriteObjects};
use crate::api::view::{List, Table};
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::controls::{button, choice};

pub fn toolbar(state: ListState, path_fault: RwSignal<String>) -> AnyView {
    let ListState { list, query, table, .. } = state;
    let connection = app().connection;
    let count = Memo::new(move |_| table.with(|table| count(table, list)));
    let groups = table.part(|table| table.groups.clone());
    let save_csv = move || connection.save(WriteCsv { query: query.get_untracked() }, format!("{}s.csv", noun(list)));
    let save_yaml =
        move || connection.save(WriteObjects { query: query.get_untracked() }, format!("{}s.yaml", noun(list)));
    view! {
        <div class="toolbar">
            <span class="count" role="status">
                {move || count.get()}
            </span>
            {columns::kind_picker(state)}
            {move || groups.get().filter(|groups| !groups.is_empty()).map(grouping)}
            <span class="gap"></span>
            {(list != List::Files).then(|| columns::path_box(path_fault))}
            {button("Save as CSV", save_csv)}
            {(list != List::Files).then(|| button("Save as YAML", save_yaml))}
        </div>
    }
    .into_any()
}

fn count(table: &Table, list: List) -> String {
    if table.matching == table.total || list == List::Search {
        words::count(table.matching, noun(list))
    } else {
        format!("{} of {}", words::grouped(table.matching as u64), words::count(table.total, noun(list)))
    }
}

fn grouping(groups: Vec<String>) -> AnyView {
    let mut options = vec![(String::new(), "Flat".to_owned())];
    for group in groups {
        let label = format!("By {group}");
        options.push((group, label));
    }
    choice(options, |route| &route.group, |route, group| route.group = group)
}
