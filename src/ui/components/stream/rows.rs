//! The scrolled rows of a stream. A line opens in its log, and an event in the panel.

use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent};

use super::LogStream;
use crate::api::questions::GetLogRows;
use crate::api::view::{LogRow, PinTarget};
use crate::model::time::Time;
use crate::ui::app::app;
use crate::ui::components::cells::{name, spans};
use crate::ui::components::messages::{failure, nothing};
use crate::ui::components::scroller::RowWindow;
use crate::ui::components::times::{clock, day_text};
use crate::ui::connection::Following;
use crate::ui::{browser, case};

#[component]
pub fn StreamRows(stream: LogStream) -> impl IntoView {
    let scroller = stream.scroller;
    let survey =
        Memo::new(move |_| stream.surveyed().map(|survey| (survey.is_complete, survey.bytes_read, survey.caveat)));
    let shown = Following::optional(move || {
        let (is_complete, bytes_read, _) = survey.get()?;
        let RowWindow { offset, limit } = scroller.window();
        let (query, wraps) = (stream.query.get(), scroller.is_uneven.get());
        Some(GetLogRows { query, bytes_read: (!is_complete).then_some(bytes_read), offset, limit, wraps })
    });
    let length = shown.part(|shown| shown.length);
    scroller.follow_length(length);
    let cursor = RwSignal::new(None::<usize>);
    Effect::new(move || {
        stream.query.track();
        cursor.set(None);
    });
    let rows = move || {
        let shown = shown.get().filter(|_| stream.survey.failure().is_none()).unwrap_or_default();
        let rows = (shown.offset..).zip(shown.rows).map(|(index, own)| row(index, own, shown.capture, cursor));
        scroller.arranged(shown.offset, rows.collect())
    };
    let row_at = move |index: usize| shown.with(|shown| shown.rows.get(index.checked_sub(shown.offset)?).cloned())?;
    let on_key = move |event: KeyboardEvent| {
        if browser::has_modifier(&event) || case::follows_go() {
            return;
        }
        match untrack(|| row_at(cursor.get()?)) {
            Some(row) if event.key() == "Enter" => open(&row),
            Some(row) if event.key() == "p" => {
                event.prevent_default();
                case::pin(pin_target(&row));
            }
            _ if scroller.move_cursor(cursor, &event.key()).is_some() => event.prevent_default(),
            _ => {}
        }
    };
    let day = move || row_at(scroller.first_in_view()).and_then(|row| row.time).map(day_text);
    view! {
        {failure(shown)}
        <p class="stream-day quiet">
            <span>{day}</span>
            {move || survey.get().map(|(_, _, caveat)| caveat)}
        </p>
        {why_blank(stream, shown)}
        <div
            class="hits"
            class:wrap=scroller.is_uneven
            tabindex="0"
            data-primary
            role="group"
            aria-label="Lines"
            node_ref=scroller.node
            on:scroll=move |_| scroller.on_scroll()
            on:keydown=on_key
        >
            {scroller.rows(shown.part(|shown| shown.offset), rows.into_any())}
        </div>
    }
}

/// Says what is happening for as long as there is no row.
fn why_blank(stream: LogStream, shown: Following<GetLogRows>) -> AnyView {
    let why = Memo::new(move |_| {
        let length = shown.with(|shown| shown.length);
        let has_failed = stream.survey.failure().is_some() || shown.failure().is_some();
        if has_failed || length.is_some_and(|length| length > 0) {
            return None;
        }
        Some(match stream.surveyed().is_some_and(|survey| survey.is_complete) {
            true if shown.current().is_some() => "No line matches.",
            true => "Fetching the lines…",
            false if stream.is_paused.get() => "Counting is paused, and no line has matched so far.",
            false => "Counting the lines of the logs. The first that match will show here.",
        })
    });
    (move || why.get().map(nothing)).into_any()
}

fn open(row: &LogRow) {
    match &row.place {
        Some(place) => app().router.open_text(place),
        None => app().router.select(&row.key),
    }
}

fn pin_target(row: &LogRow) -> PinTarget {
    row.place.clone().map_or_else(|| PinTarget::Item(row.key.clone()), PinTarget::Line)
}

fn row(index: usize, row: LogRow, capture: Time, cursor: RwSignal<Option<usize>>) -> AnyView {
    let (own, target) = (row.clone(), pin_target(&row));
    let on_click = move |_| {
        // Whoever drags over a message wants to copy it.
        if !browser::has_selection() {
            cursor.set(Some(index));
            open(&own);
        }
    };
    let source_key = row.source_key;
    let open_source = move |event: MouseEvent| {
        if !source_key.is_empty() {
            event.stop_propagation();
            app().router.select(&source_key);
        }
    };
    view! {
        <div
            class=format!("hit {}", row.tone.name())
            class:event=row.place.is_none()
            class:current=move || cursor.get() == Some(index)
            on:click=on_click
        >
            {clock(row.time, capture)}
            <span class="level">{row.badge}</span>
            <span class="content">{spans(row.spans)}</span>
            <span class="source" title=row.full_source on:click=open_source>
                {name(&row.source)}
                {row.is_previous.then(|| view! { <span class="run"><span class="unseen">" previous"</span></span> })}
            </span>
            {case::line_pin_button(-1, Box::new(move || target.clone()))}
        </div>
    }
    .into_any()
}
