//! The one list that shows pods, services, events, files and all the rest.

mod columns;
mod figure;
mod grid;
mod headings;
mod reveal;
mod rows;
mod toolbar;
mod widths;

use leptos::prelude::*;
use widths::Widths;

use super::messages::{failure, hint, nothing};
use super::scroller::{RowWindow, Scroller};
use crate::api::questions::GetTable;
use crate::api::route::Route;
use crate::api::view::{Column, List, ListQuery, Row};
use crate::ui::app::app;
use crate::ui::connection::Following;

const ROW_HEIGHT: f64 = 28.0;

/// What the parts of one list share.
#[derive(Clone, Copy)]
struct ListState {
    list: List,
    query: Memo<ListQuery>,
    table: Following<GetTable>,
    columns: Memo<Option<Vec<Column>>>,
    widths: Widths,
    length: Memo<Option<usize>>,
    scroller: Scroller,
    cursor: RwSignal<Option<usize>>,
    selection: Memo<String>,
}

impl ListState {
    fn new(list: List) -> Self {
        let router = app().router;
        let query = Memo::new(move |_| router.with(|route| list_query(route, list)));
        let scroller = Scroller::below_header(ROW_HEIGHT, ROW_HEIGHT);
        let table = Following::new(move || {
            let RowWindow { offset, limit } = scroller.window();
            GetTable { query: query.get(), offset, limit }
        });
        let length = table.part(|table| table.length);
        scroller.follow_length(length);
        let columns = table.part(|table| table.columns.clone());
        Self {
            list,
            query,
            table,
            columns,
            widths: Widths::new(list, columns, scroller),
            length,
            scroller,
            cursor: RwSignal::default(),
            selection: router.memo(|route| route.selection.clone()),
        }
    }

    /// Opening a folder is no new order.
    fn return_to_top_on_new_order(self) {
        let order = Memo::new(move |_| ListQuery { toggled: Vec::new(), ..self.query.get() });
        Effect::new(move || {
            order.track();
            self.cursor.set(None);
            self.scroller.scroll_to(0.0);
        });
    }

    /// `None` for a row that is not at hand.
    fn row_at(self, index: usize) -> Option<Row> {
        self.table.with_untracked(|table| table.rows.get(index.checked_sub(table.offset)?).cloned())?
    }

    fn why_empty(self) -> String {
        if self.list == List::Search && self.query.read().scope.filter.is_empty() {
            "Type in the box above to search every field of every object and event.".into()
        } else if self.table.with(|table| table.total) == Some(0) {
            format!("This dump holds no {}s.", noun(self.list))
        } else if self.query.read().range.is_some() {
            "No event in this time range matches.".into()
        } else {
            "Nothing matches the filters above.".into()
        }
    }
}

fn list_query(route: &Route, list: List) -> ListQuery {
    let mut query = ListQuery {
        list,
        scope: route.scope.clone(),
        sort: route.sort.clone(),
        group: route.group.clone(),
        columns: route.columns.clone(),
        ..ListQuery::default()
    };
    match list {
        List::Nodes => query.scope.namespace.clear(),
        List::Events | List::Pulls => (query.range, query.around) = (route.range, route.around.clone()),
        List::Files => query.toggled = route.toggled.clone(),
        _ => {}
    }
    query
}

fn noun(list: List) -> &'static str {
    match list {
        List::Pods => "pod",
        List::Services => "service",
        List::Workloads => "workload",
        List::Nodes => "node",
        List::Events => "event",
        List::Resources => "object",
        List::Pulls => "image pull",
        List::Search => "result",
        List::Files => "file",
    }
}

#[component]
pub fn ListView(list: List) -> impl IntoView {
    let state = ListState::new(list);
    state.return_to_top_on_new_order();
    reveal::follow_selection(state);
    let path_fault = RwSignal::new(String::new());
    view! {
        <div class="list">
            {toolbar::toolbar(state, path_fault)}
            {hint(move || Some(path_fault.get()))}
            {failure(state.table)}
            {hint(move || state.table.with(|table| table.hint.clone()))}
            {grid::grid(state)}
            {move || (state.length.get() == Some(0)).then(|| nothing(state.why_empty()))}
        </div>
    }
}
