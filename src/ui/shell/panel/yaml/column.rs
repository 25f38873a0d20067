//! "Add as column", on a line of the YAML.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::api::questions::{GetFieldColumn, GetYaml};
use crate::api::route::Route;
use crate::api::view::{FieldColumn, List};
use crate::ui::app::{app, toast};
use crate::ui::screens::{self, Badge, Screen};

pub fn button(yaml: Memo<GetYaml>, line: usize) -> impl IntoView {
    let add = move |_| {
        let (app, question) = (app(), GetFieldColumn { yaml: yaml.get_untracked(), line });
        spawn_local(async move {
            match app.connection.ask(&question).await {
                Ok(column) => app.router.go(|route| show(column, route)),
                Err(unanswered) => toast(unanswered.sentence()),
            }
        });
    };
    view! { <button type="button" class="add-column" aria-label="Add as column" on:click=add></button> }
}

/// In the list that is on the screen where that holds the object, and else in the best one that does.
fn show(column: FieldColumn, route: &mut Route) {
    let screen_of =
        |list: &List| screens::all().find(|screen| matches!(screen.badge, Badge::Rows(own) if own == *list));
    let homes: Vec<&Screen> = column.lists.iter().filter_map(screen_of).collect();
    if let Some(best) = homes.first().filter(|_| homes.iter().all(|screen| screen.name != route.screen)) {
        *route = route.clone().on(best.name.clone());
        route.scope.filter = column.filter;
    }
    route.wide = false;
    route.add_column(column.path);
}
