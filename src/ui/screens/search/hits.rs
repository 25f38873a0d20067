//! The lines that a search of all logs has found, and how far it has come.

use leptos::prelude::*;

use super::log_search::{LogSearch, SearchState};
use crate::api::protocol::MOST_HITS;
use crate::api::view::LogHit;
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::cells::spans;
use crate::ui::components::controls::button;
use crate::ui::components::messages::{failure_text, nothing, progress};
use crate::ui::components::scroller::Scroller;

const HIT_HEIGHT: f64 = 44.0;

#[component]
pub fn LogHits() -> impl IntoView {
    let search = LogSearch::following_the_route();
    let log_count = app().connection.summary.read().logs;
    let is_blank = app().router.memo(|route| route.scope.filter.is_empty());
    let count = move || match (&*search.state.read(), search.hits.read().len()) {
        _ if is_blank.get() => Some(words::count(log_count, "log")),
        // "0 lines" would read as a result.
        (SearchState::Waiting | SearchState::Failed(_), 0) => None,
        (_, count) => Some(words::count(count, "line")),
    };
    let work = Memo::new(move |_| match search.state.get() {
        SearchState::Running(work) => Some(work),
        _ => None,
    });
    let failure = move || match search.state.get() {
        SearchState::Failed(sentence) => Some(format!("The search failed. {sentence}")),
        _ => None,
    };
    let invitation = if log_count == 0 {
        "This dump holds no logs."
    } else {
        "Type text or a /regex/ in the box above to search every log."
    };
    view! {
        <div class="toolbar">
            <span class="count" role="status">
                {count}
            </span>
            <span class="quiet">{move || ending(&search.state.read())}</span>
            <Show when=move || work.read().is_some()>
                {move || work.read().as_ref().map(progress)}
                {button("Cancel", move || search.cancel())}
            </Show>
        </div>
        {failure_text(failure)}
        <Show when=move || is_blank.get()>{nothing(invitation)}</Show>
        <HitList hits=search.hits />
    }
}

fn ending(state: &SearchState) -> String {
    match state {
        SearchState::Complete => "The search is complete.".into(),
        SearchState::Cancelled => "The search was cancelled.".into(),
        SearchState::StoppedAtLimit => {
            format!("The search stopped at {}. Narrow it to see the rest.", words::count(MOST_HITS, "line"))
        }
        SearchState::Waiting | SearchState::Running(_) | SearchState::Failed(_) => String::new(),
    }
}

#[component]
fn HitList(hits: RwSignal<Vec<LogHit>>) -> impl IntoView {
    let scroller = Scroller::new(HIT_HEIGHT);
    Effect::new(move || scroller.set_length(hits.read().len()));
    let offset = Memo::new(move |_| Some(scroller.window().offset));
    // Hits that arrive below the view change nothing here, so a row stays under the pointer.
    let in_view = Memo::new(move |_| {
        let window = scroller.window();
        Vec::from_iter(hits.read().iter().skip(window.offset).take(window.limit).cloned())
    });
    let rows = move || in_view.get().into_iter().map(hit).collect_view();
    view! {
        <div
            class="hits"
            tabindex="0"
            data-primary
            role="group"
            aria-label="Lines found"
            node_ref=scroller.node
            on:scroll=move |_| scroller.on_scroll()
        >
            {scroller.rows(offset, rows.into_any())}
        </div>
    }
}

fn hit(hit: LogHit) -> AnyView {
    let title = format!("{}, line {}", hit.place.title, hit.line);
    view! {
        <button type="button" class="hit" on:click=move |_| app().router.open_text(&hit.place)>
            <span class="quiet">{title}</span>
            <span class="content">{spans(hit.spans)}</span>
        </button>
    }
    .into_any()
}
