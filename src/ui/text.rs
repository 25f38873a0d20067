//! The viewer for logs and for the user's own text.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::dump::query;
use super::scroller::Scroller;
use super::{app, parts, toast};
use crate::api::protocol::Request;
use crate::api::view::{Level, Place, SeekTarget, Text, TextQuery, TextRow, When};
use crate::model::words;

const ROW_HEIGHT: f64 = 18.0;

#[component]
pub fn TextView(place: Place, #[prop(optional)] moments: Vec<(String, When)>) -> impl IntoView {
    let (dump, is_log, origin, name) = (app().dump, place.is_log, place.text, place.title.clone());
    let (pattern, only_matches, reveal) = (RwSignal::new(String::new()), RwSignal::new(false), RwSignal::new(false));
    let (scroller, current) = (Scroller::new(ROW_HEIGHT, 0.0), RwSignal::new(None::<usize>));
    let has_focus = place.focus.is_some();
    let asked = Memo::new(move |_| TextQuery {
        place: place.clone(),
        pattern: pattern.get(),
        only_matches: only_matches.get(),
        reveal: reveal.get(),
    });
    let text = query::<Text>(move || {
        Some(Request::Text { query: asked.get(), offset: scroller.window().0, limit: scroller.window().1 })
    });
    let part = move |pick: fn(&Text) -> usize| Memo::new(move |_| text.with(|text| text.as_ref().map(pick)));
    let (length, matches, hides) =
        (part(|text| text.length), part(|text| text.matches), part(|text| text.hides.into()));

    let go = move |row: usize| {
        current.set(Some(row));
        // A few rows of what came before help, unless they are tall enough to push the row itself out of view.
        scroller.scroll_to(row as f64 - if scroller.uneven.get_untracked() { 0.0 } else { 6.0 });
    };
    let seek = move |target: SeekTarget, missing: &'static str| {
        spawn_local(async move {
            let Some(query) = asked.try_get_untracked() else { return };
            match dump.ask(&Request::Seek { query, target }).await.data::<Option<usize>>() {
                Some(Some(row)) if !current.is_disposed() => go(row),
                Some(None) if !missing.is_empty() => toast(missing),
                _ => {}
            }
        });
    };
    Effect::new(move |loaded: Option<bool>| {
        scroller.length.set(length.get().unwrap_or(0));
        if loaded != Some(true) && length.get().is_some() {
            let widest = text.with_untracked(|text| {
                text.iter()
                    .flat_map(|text| &text.rows)
                    .map(|row| row.spans.iter().map(|span| span.text.len()).sum::<usize>())
                    .max()
            });
            // Text that lost its line breaks is unreadable without wrapping.
            scroller.uneven.set(!is_log && widest > Some(1000));
            if has_focus {
                seek(SeekTarget::Focus, "");
            }
        }
        length.get().is_some()
    });
    let step = move |back: bool| {
        let row = current.get_untracked();
        seek(
            if back {
                SeekTarget::PreviousMatch(row.unwrap_or(0))
            } else {
                SeekTarget::NextMatch(row.map_or(0, |row| row + 1))
            },
            "Nothing matches.",
        );
    };
    let on_input = move |event| {
        pattern.set(event_target_value(&event));
        current.set(None);
        seek(SeekTarget::NextMatch(0), "");
    };
    let times = (!moments.is_empty()).then(|| {
        let options = moments
            .iter()
            .map(|(reason, when)| (when.at.to_string(), format!("{reason}, {}", untrack(|| parts::time_text(*when)))));
        let options = [(String::new(), "Go to an event…".to_owned())].into_iter().chain(options).collect();
        let jump = move |at: String| {
            at.parse().into_iter().for_each(|at| seek(SeekTarget::Time(at), "No line of this log is that late."))
        };
        parts::select("Go to an event's time", options, Signal::stored(String::new()), jump)
    });
    let row = move |(index, row): (usize, TextRow)| {
        let class = match row.level {
            Level::Plain => "line",
            Level::Warning => "line warning",
            Level::Error => "line error",
        };
        view! {
            <div class=class class:focused=row.focused class:current=move || current.get() == Some(index)>
                <span class="number">{(row.number > 0).then_some(row.number)}</span>
                <span class="content">{parts::spans(row.spans)}</span>
            </div>
        }
    };
    let offset = move || text.with(|text| text.as_ref().map_or(0, |text| text.offset));
    let rows = move || text.get().map(|text| (text.offset..).zip(text.rows).map(row).collect_view());
    view! {
        <div class="text-view">
            <div class="toolbar">
                <input
                    type="search"
                    placeholder="Find text or /regex/"
                    aria-label="Find in this text"
                    spellcheck="false"
                    on:input=on_input
                    on:keydown=move |event| {
                        if event.key() == "Enter" {
                            step(event.shift_key())
                        }
                    }
                />
                <Show when=move || !pattern.read().is_empty()>
                    <span class="quiet" role="status">
                        {move || matches.get().map(|count| words::count(count, "line"))}
                    </span>
                    {parts::button("Previous", move || step(true))}
                    {parts::button("Next", move || step(false))}
                    {parts::flag("Only matches", only_matches)}
                </Show>
                {parts::flag("Wrap", scroller.uneven)}
                {is_log
                    .then(|| parts::button(
                        "First error",
                        move || seek(SeekTarget::FirstError, "No line looks like an error."),
                    ))}
                {parts::button(
                    "End",
                    move || length.get_untracked().into_iter().for_each(|length| go(length.saturating_sub(1))),
                )}
                {times}
                {is_log.then(|| parts::button("Save", move || dump.save(Request::Log(origin), format!("{name}.log"))))}
                <Show when=move || hides.get() == Some(1)>{parts::flag("Reveal Secret values", reveal)}</Show>
            </div>
            {parts::hint(move || text.with(|text| text.as_ref().map(|text| text.hint.clone()).unwrap_or_default()))}
            {move || {
                dump.unpacking
                    .get()
                    .map(|work| {
                        view! {
                            <p class="working">
                                "Unpacking"{parts::progress(&work)}
                                {parts::button("Cancel", move || dump.cancel_unpacking())}
                            </p>
                        }
                    })
            }}
            <Show when=move || length.get() == Some(0)>
                <p class="nothing">{move || if only_matches.get() { "No line matches." } else { "It is empty." }}</p>
            </Show>
            <div
                class="lines"
                class:wrap=scroller.uneven
                tabindex="0"
                role="group"
                aria-label="Text"
                node_ref=scroller.node
                on:scroll=move |_| scroller.on_scroll()
            >
                {scroller.rows(offset, rows.into_any())}
            </div>
        </div>
    }
}
