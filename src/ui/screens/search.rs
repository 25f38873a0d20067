//! Full-text search: of objects and events as one types, and of all logs in a worker of its own.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::api::protocol::{MOST_HITS, Notice, Request};
use crate::api::view::{List, LogHit};
use crate::model::words;
use crate::ui::client::{Client, Reply};
use crate::ui::dump::Work;
use crate::ui::list::ListView;
use crate::ui::scroller::Scroller;
use crate::ui::{app, browser, parts};

/// A search of all logs is long, so it waits for a pause in the typing.
const PAUSE_MILLISECONDS: u32 = 350;

#[component]
pub fn Search() -> impl IntoView {
    let in_logs = Memo::new(|_| app().route.get("view") == "logs");
    Effect::new(|| {
        browser::focus("#filter");
    });
    view! {
        <div class="toolbar">{parts::choice("view", &[("", "Objects and events"), ("logs", "Logs")])}</div>
        {move || {
            if in_logs.get() {
                view! { <LogSearch /> }.into_any()
            } else {
                view! { <ListView list=List::Search /> }.into_any()
            }
        }}
    }
}

#[component]
fn LogSearch() -> impl IntoView {
    let (route, dump) = (app().route, app().dump);
    let (hits, work, message) =
        (RwSignal::new(Vec::<LogHit>::new()), RwSignal::new(None::<Work>), RwSignal::new(String::new()));
    let (searcher, round) = (StoredValue::new_local(None::<Rc<Client>>), StoredValue::new(0));
    let stop = move || {
        round.try_update_value(|round| *round += 1);
        searcher.try_update_value(|searcher| searcher.take().iter().for_each(|client| client.end(None)));
        work.try_set(None);
    };
    on_cleanup(stop);
    let scope = Memo::new(move |_| route.scope());
    Effect::new(move || {
        let scope = scope.get();
        stop();
        hits.set(Vec::new());
        message.set(String::new());
        let (pattern, own) = (scope.filter.trim().trim_matches('"').to_owned(), round.get_value());
        spawn_local(async move {
            TimeoutFuture::new(PAUSE_MILLISECONDS).await;
            let targets = dump.ask(&Request::LogTargets(scope.namespace)).await.data().unwrap_or_default();
            if round.try_get_value() != Some(own) || pattern.is_empty() {
                return;
            }
            let client = Client::start();
            searcher.set_value(Some(client.clone()));
            work.set(Some(Work::default()));
            let on_notice = move |notice| match notice {
                Notice::Hits(found) => drop(hits.try_update(|hits| hits.extend(found))),
                Notice::Progress { progress, total } => {
                    drop(work.try_set(Some(Work { progress, total, analysing: false })))
                }
                Notice::Analysing => {}
            };
            let ending =
                match client.ask(&Request::SearchLogs { targets, pattern }, &dump.inputs(), Rc::new(on_notice)).await {
                    Reply::Stopped => return,
                    Reply::Error(cause) | Reply::Died(cause) => cause,
                    reply if reply.data() == Some(MOST_HITS) => {
                        format!("The search stopped at {}. Narrow it to see the rest.", words::count(MOST_HITS, "line"))
                    }
                    _ => "The search is complete.".into(),
                };
            stop();
            message.try_set(ending);
        });
    });
    let scroller = Scroller::new(44.0, 0.0);
    Effect::new(move || scroller.length.set(hits.read().len()));
    let window =
        Memo::new(move |_| (scroller.window(), hits.read().len().min(scroller.window().0 + scroller.window().1)));
    let hit = move |LogHit { place, line, spans }: LogHit| {
        let title = format!("{}, line {line}", place.title);
        view! {
            <button type="button" class="hit" on:click=move |_| route.open_text(&place)>
                <span class="quiet">{title}</span>
                <span class="content">{parts::spans(spans)}</span>
            </button>
        }
    };
    let logs = dump.summary.with_untracked(|summary| summary.logs);
    let rows = move || {
        let ((offset, limit), _) = window.get();
        hits.read_untracked().iter().skip(offset).take(limit).cloned().map(hit).collect_view()
    };
    let cancel = move || {
        stop();
        message.set("The search was cancelled.".into());
    };
    view! {
        <div class="toolbar">
            <span class="count" role="status">
                {move || {
                    if route.has("q") { words::count(hits.read().len(), "line") } else { words::count(logs, "log") }
                }}
            </span>
            <span class="quiet">{message}</span>
            <Show when=move || {
                work.read().is_some()
            }>{move || work.get().map(|work| parts::progress(&work))}{parts::button("Cancel", cancel)}</Show>
        </div>
        <Show when=move || !route.has("q")>
            <p class="nothing">
                {if logs == 0 {
                    "This dump holds no logs."
                } else {
                    "Type text or a /regex/ in the box above to search every log."
                }}
            </p>
        </Show>
        <div
            class="hits"
            tabindex="0"
            data-primary
            role="group"
            aria-label="Lines found"
            node_ref=scroller.node
            on:scroll=move |_| scroller.on_scroll()
        >
            {scroller.rows(move || window.get().0.0, rows.into_any())}
        </div>
    }
}
