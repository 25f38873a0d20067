//! The one list that shows pods, services, events, files and all the rest.

use leptos::prelude::*;

use super::dump::query;
use super::scroller::Scroller;
use super::{app, parts};
use crate::api::protocol::Request;
use crate::api::view::{Column, List, ListQuery, Row, Style, Table};
use crate::model::time::Time;
use crate::model::words;

const ROW_HEIGHT: f64 = 28.0;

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

fn activate(row: &Row) {
    match row.open {
        Some(_) => app().route.toggle(&row.key),
        None if row.key.is_empty() => {}
        None => app().route.select(&row.key),
    }
}

#[component]
pub fn ListView(list: List, #[prop(optional)] range: Option<Signal<Option<(Time, Time)>>>) -> impl IntoView {
    let route = app().route;
    let asked = Memo::new(move |_| {
        let mut scope = route.scope();
        scope.namespace.retain(|_| list != List::Nodes);
        let toggled = if list == List::Files { route.toggled() } else { Vec::new() };
        ListQuery {
            list,
            scope,
            sort: route.get("sort"),
            group: route.get("group"),
            range: range.and_then(|range| range.get()),
            toggled,
        }
    });
    let (scroller, cursor) = (Scroller::new(ROW_HEIGHT, ROW_HEIGHT), RwSignal::new(None::<usize>));
    let table = query::<Table>(move || {
        Some(Request::Table { query: asked.get(), offset: scroller.window().0, limit: scroller.window().1 })
    });
    let part = move |pick: fn(&Table) -> usize| Memo::new(move |_| table.with(|table| table.as_ref().map(pick)));
    let (length, matching, total) =
        (part(|table| table.length), part(|table| table.matching), part(|table| table.total));
    let columns =
        Memo::new(move |_| table.with(|table| table.as_ref().map(|table| table.columns.clone()).unwrap_or_default()));
    let groups =
        Memo::new(move |_| table.with(|table| table.as_ref().map(|table| table.groups.clone()).unwrap_or_default()));
    Effect::new(move || scroller.length.set(length.get().unwrap_or(0)));
    let order = Memo::new(move |_| ListQuery { toggled: Vec::new(), ..asked.get() });
    Effect::new(move || {
        order.track();
        cursor.set(None);
        scroller.scroll_to(0.0);
    });

    let row_at = move |index: usize| {
        table.with_untracked(|table| {
            table.as_ref().and_then(|table| table.rows.get(index.checked_sub(table.offset)?).cloned())
        })
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.ctrl_key()
            || event.meta_key()
            || event.alt_key()
            || event.target() != scroller.node.get_untracked().map(Into::into)
        {
            return;
        }
        if let Some(index) = scroller.moved(cursor.get_untracked(), &event.key()) {
            cursor.set(Some(index));
            // While the panel is open, it follows the cursor.
            let followed =
                row_at(index).filter(|row| row.open.is_none() && !row.key.is_empty() && untrack(|| route.has("sel")));
            followed.iter().for_each(|row| route.adjust(&[("sel", &row.key)]));
        } else if event.key() == "Enter" {
            cursor.get_untracked().and_then(row_at).iter().for_each(activate);
        } else {
            return;
        }
        event.prevent_default();
    };
    let template = move || {
        let width = |column: &Column| {
            if column.grows { format!("minmax({0}px, {0}fr)", column.width) } else { format!("{}px", column.width) }
        };
        columns.with(|columns| {
            format!(
                "--columns: {}; --width: {}px",
                columns.iter().map(width).collect::<Vec<_>>().join(" "),
                columns.iter().map(|it| it.width).sum::<u16>()
            )
        })
    };
    let count = move || match (matching.get(), total.get()) {
        (Some(matching), Some(total)) if matching == total || list == List::Search => {
            words::count(matching, noun(list))
        }
        (Some(matching), Some(total)) => {
            format!("{} of {}", words::grouped(matching as u64), words::count(total, noun(list)))
        }
        _ => String::new(),
    };
    let grouping = move || {
        let labels: Vec<(String, String)> =
            groups.get().into_iter().map(|group| (group.clone(), format!("By {group}"))).collect();
        let options: Vec<(&str, &str)> = [("", "Flat")]
            .into_iter()
            .chain(labels.iter().map(|(value, label)| (value.as_str(), label.as_str())))
            .collect();
        (options.len() > 1).then(|| parts::choice("group", &options))
    };
    let rows = move || {
        table.with(|table| {
            table.iter().flat_map(|table| (table.offset..).zip(table.rows.iter().cloned())).collect::<Vec<_>>()
        })
    };
    let selected = route.memo("sel");
    let nothing = move || match (total.get(), list) {
        (_, List::Search) if !route.has("q") => {
            "Type in the box above to search every field of every object and event.".to_owned()
        }
        (Some(0), _) => format!("This dump holds no {}s.", noun(list)),
        _ if range.is_some() => "No event in this time range matches.".into(),
        _ => "Nothing matches the filter and the namespace above.".into(),
    };
    view! {
        <div class="list">
            <div class="toolbar">
                <span class="count" role="status">
                    {count}
                </span>
                {grouping}
                <span class="gap"></span>
                {parts::button(
                    "Save as CSV",
                    move || app().dump.save(Request::Csv(asked.get_untracked()), format!("{}s.csv", noun(list))),
                )}
                {(list != List::Files)
                    .then(|| parts::button(
                        "Save as YAML",
                        move || {
                            app().dump.save(Request::Objects(asked.get_untracked()), format!("{}s.yaml", noun(list)))
                        },
                    ))}
            </div>
            {parts::hint(move || {
                table.with(|table| table.as_ref().map(|table| table.hint.clone()).unwrap_or_default())
            })}
            <div
                class="grid"
                role="grid"
                tabindex="0"
                data-primary
                aria-label=format!("{}s", words::capitalize(noun(list)))
                aria-rowcount=move || length.get().map(|length| length + 1)
                aria-activedescendant=move || cursor.get().map(|index| format!("row-{index}"))
                style=template
                node_ref=scroller.node
                on:scroll=move |_| scroller.on_scroll()
                on:keydown=on_key
            >
                <div class="row head" role="row">
                    {move || {
                        columns.get().into_iter().map(|column| heading(column, list != List::Files)).collect_view()
                    }}
                </div>
                <div class="rows" role="rowgroup" style:height=move || scroller.height()>
                    <div
                        role="presentation"
                        style:transform=move || {
                            scroller.shift(table.with(|table| table.as_ref().map_or(0, |table| table.offset)))
                        }
                    >
                        <For
                            each=rows
                            key=|(index, row)| (
                                *index,
                                row.key.clone(),
                                row.open,
                                row.cells.iter().map(|cell| cell.text.clone()).collect::<String>(),
                            )
                            let((index, row))
                        >
                            {row_view(index, row, columns, cursor, selected)}
                        </For>
                    </div>
                </div>
            </div>
            <Show when=move || length.get() == Some(0)>
                <p class="nothing">{nothing}</p>
            </Show>
        </div>
    }
}

fn heading(column: Column, sortable: bool) -> AnyView {
    let (route, title) = (app().route, StoredValue::new(column.title.clone()));
    let direction = move || match (route.get("sort"), title.get_value()) {
        (sort, title) if sort == title => "ascending",
        (sort, title) if sort.strip_prefix('-') == Some(&title) => "descending",
        _ => "none",
    };
    let cycle = move |_| {
        let next = match untrack(direction) {
            "none" => title.get_value(),
            "ascending" => format!("-{}", title.get_value()),
            _ => String::new(),
        };
        route.set(&[("sort", &next)]);
    };
    let content = if sortable {
        view! {
            <button type="button" on:click=cycle>
                {column.title}
            </button>
        }
        .into_any()
    } else {
        column.title.into_any()
    };
    view! {
        <div role="columnheader" class:number=column.style == Style::Number aria-sort=direction>
            {content}
        </div>
    }
    .into_any()
}

fn row_view(
    index: usize,
    row: Row,
    columns: Memo<Vec<Column>>,
    cursor: RwSignal<Option<usize>>,
    selected: Memo<String>,
) -> AnyView {
    let is_heading = row.key.is_empty();
    let cell = |(place, cell): (usize, &crate::api::view::Cell)| {
        let style = columns.with_untracked(|columns| {
            columns.get(place).filter(|_| !is_heading).map(|column| column.style).unwrap_or_default()
        });
        let content = if style == Style::Name { parts::name(&cell.text) } else { parts::cell(cell.clone()) };
        let indent = (place == 0 && row.depth > 0).then(|| format!("margin-left: {}px", row.depth * 16));
        let title = (style != Style::Name && cell.text.len() > 14).then(|| cell.text.clone());
        view! {
            <div role="gridcell" class:number=style == Style::Number style=indent title=title>
                {content}
            </div>
        }
    };
    let cells = row.cells.iter().enumerate().map(cell).collect_view();
    let class = match row.open {
        Some(true) => "row folder open",
        Some(false) => "row folder",
        None if is_heading => "row heading",
        None if row.inferred => "row inferred",
        None => "row",
    };
    let key = row.key.clone();
    let click = move |_| {
        cursor.set(Some(index));
        activate(&row);
    };
    view! {
        <div
            role="row"
            id=format!("row-{index}")
            class=class
            class:cursor=move || cursor.get() == Some(index)
            aria-rowindex=index + 2
            aria-selected=move || (!is_heading && *selected.read() == key).to_string()
            on:click=click
        >
            {cells}
        </div>
    }
    .into_any()
}
