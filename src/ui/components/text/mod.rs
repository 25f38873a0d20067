//! The viewer for logs and for the user's own text.

mod marking;
mod toolbar;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::MouseEvent;

use super::cells::spans;
use super::controls::button;
use super::messages::{failure, hint, nothing, progress};
use super::scroller::{RowWindow, Scroller};
use super::times::clock;
use crate::api::questions::{GetText, SeekRow};
use crate::api::route::ScreenName;
use crate::api::view::{Place, SeekTarget, Text, TextQuery, TextRow, When};
use crate::model::time::Time;
use crate::ui::app::{app, toast};
use crate::ui::browser;
use crate::ui::case::line_pin_button;
use crate::ui::connection::{Following, Unanswered};

const ROW_HEIGHT: f64 = 18.0;
/// How many rows show above the one that was sought.
const ROWS_OF_CONTEXT: f64 = 6.0;
/// Text with a longer row has most likely lost its line breaks, and is unreadable without wrapping.
const LONGEST_UNWRAPPED_BYTES: usize = 1000;

/// One open text, and what the user has chosen about it.
#[derive(Clone, Copy)]
pub struct TextViewer {
    query: Memo<TextQuery>,
    text: Following<GetText>,
    length: Memo<Option<usize>>,
    scroller: Scroller,
    pattern: RwSignal<String>,
    only_matches: RwSignal<bool>,
    whole_lines: RwSignal<bool>,
    reveal: RwSignal<bool>,
    /// The row that was last sought.
    current: RwSignal<Option<usize>>,
    /// Whether that row is still to be brought into view.
    is_on_the_way: RwSignal<bool>,
    /// The same for the match in it, which may lie far to the right.
    is_match_wanted: StoredValue<bool>,
    /// Where several rows are marked, the end that is not the current row.
    marked_from: RwSignal<Option<usize>>,
    /// Counts the seeks, so that only the latest moves the text.
    seeks: StoredValue<u32>,
}

impl TextViewer {
    pub fn new(place: Place) -> Self {
        let pattern = RwSignal::<String>::default();
        let only_matches = RwSignal::default();
        let (whole_lines, reveal) = (RwSignal::default(), RwSignal::default());
        let found_by = app().router.memo(|route| {
            let finds_lines = [ScreenName::LOGS, ScreenName::SEARCH].contains(&route.screen);
            if finds_lines { route.scope.filter.clone() } else { String::new() }
        });
        app().connection.allow_unpacking();
        let query = Memo::new(move |_| TextQuery {
            place: place.clone(),
            pattern: pattern.get(),
            only_matches: only_matches.get(),
            found_by: found_by.get(),
            whole_lines: whole_lines.get(),
            reveal: reveal.get(),
        });
        let scroller = Scroller::new(ROW_HEIGHT);
        let text = Following::new(move || {
            let RowWindow { offset, limit } = scroller.window();
            GetText { query: query.get(), offset, limit }
        });
        let length = text.part(|text| text.length);
        scroller.follow_length(length);
        let viewer = Self {
            query,
            text,
            length,
            scroller,
            pattern,
            only_matches,
            whole_lines,
            reveal,
            current: RwSignal::default(),
            is_on_the_way: RwSignal::default(),
            is_match_wanted: StoredValue::default(),
            marked_from: RwSignal::default(),
            seeks: StoredValue::default(),
        };
        viewer.settle_on_first_answer();
        viewer.follow_current_row();
        viewer
    }

    /// What the text is in this dump, whatever a link has claimed.
    pub fn title(self) -> Memo<Option<String>> {
        self.text.part(|text| text.title.clone())
    }

    fn place(self) -> Place {
        self.query.with_untracked(|query| query.place.clone())
    }

    fn settle_on_first_answer(self) {
        Effect::new(move |was_answered: Option<bool>| {
            let is_answered = self.length.get().is_some();
            if is_answered && was_answered != Some(true) {
                let place = self.place();
                // Whoever opens one line of a log wants to read all of it.
                let wraps = if place.is_log {
                    place.focus.is_some()
                } else {
                    self.text.with_untracked(has_long_row) == Some(true)
                };
                self.scroller.is_uneven.set(wraps);
                if place.focus.is_some() || place.field.is_some() {
                    self.seek(SeekTarget::Focus, None);
                }
            }
            is_answered
        });
    }

    fn go_to(self, row: usize) {
        self.current.set(Some(row));
        self.marked_from.set(None);
        self.is_on_the_way.set(true);
    }

    /// A row can be scrolled to once the page has the text's present length, and its match once the row is drawn.
    fn follow_current_row(self) {
        Effect::new(move || {
            let is_measured = self.text.exchange().is_some_and(|(asked, _)| asked.query == *self.query.read());
            if !is_measured {
                return;
            }
            let row = self.is_on_the_way.get().then(|| self.current.get_untracked()).flatten();
            request_animation_frame(move || self.bring_into_view(row));
        });
    }

    fn bring_into_view(self, row: Option<usize>) {
        let Some(Some(lines)) = self.scroller.node.try_get_untracked() else { return };
        if let Some(row) = row {
            // Wrapped rows bring their own context.
            let context = if self.scroller.is_uneven.get_untracked() { 0.0 } else { ROWS_OF_CONTEXT };
            self.scroller.scroll_to(row as f64 - context);
            self.is_on_the_way.set(false);
            self.is_match_wanted.set_value(true);
        }
        if self.is_match_wanted.get_value() && browser::scroll_sideways(&lines, ".current .match") {
            self.is_match_wanted.set_value(false);
        }
    }

    fn seek(self, target: SeekTarget, if_missing: Option<&'static str>) {
        let own_seek = self.seeks.get_value() + 1;
        self.seeks.set_value(own_seek);
        let question = SeekRow { query: self.query.get_untracked(), target };
        spawn_local(async move {
            let reply = app().connection.ask(&question).await;
            let is_outdated =
                self.seeks.try_get_value() != Some(own_seek) || self.query.try_get_untracked() != Some(question.query);
            if is_outdated {
                return;
            }
            match (reply, if_missing) {
                (Ok(Some(row)), _) => self.go_to(row),
                (Ok(None), Some(message)) => toast(message),
                (Ok(None), None) | (Err(Unanswered::Stopped), _) => {}
                (Err(unanswered), _) => toast(unanswered.sentence()),
            }
        });
    }
}

fn has_long_row(text: &Text) -> bool {
    text.rows.iter().any(|row| row.spans.iter().map(|span| span.text.len()).sum::<usize>() > LONGEST_UNWRAPPED_BYTES)
}

/// `moments` are events, to whose times a log can jump.
#[component]
pub fn TextView(viewer: TextViewer, #[prop(optional)] moments: Vec<(String, When)>) -> impl IntoView {
    let TextViewer { text, length, scroller, only_matches, .. } = viewer;
    let why_empty = move || if only_matches.get() { "No line matches." } else { "It is empty." };
    let rows = move || {
        let text = text.get()?;
        // The column is there for all the rows in view or for none, so that their text lines up.
        let capture = text.rows.iter().any(|row| row.time.is_some()).then_some(text.capture);
        let rows = (text.offset..).zip(text.rows).map(|(index, own)| row(viewer, index, own, capture));
        Some(scroller.arranged(text.offset, rows.collect()))
    };
    view! {
        <div class="text-view">
            {toolbar::toolbar(viewer, &moments)}
            {failure(text)}
            {hint(move || text.with(|text| text.hint.clone()))}
            <Unpacking />
            {move || (length.get() == Some(0)).then(|| nothing(why_empty()))}
            <div
                class="lines"
                class:wrap=scroller.is_uneven
                tabindex="0"
                role="group"
                aria-label="Text"
                node_ref=scroller.node
                on:scroll=move |_| scroller.on_scroll()
                on:keydown=move |event| viewer.on_key(&event)
            >
                {scroller.rows(text.part(|text| text.offset), rows.into_any())}
            </div>
        </div>
    }
}

#[component]
fn Unpacking() -> impl IntoView {
    let connection = app().connection;
    view! {
        <Show when=move || connection.unpacking.read().is_some()>
            <p class="working">
                "Unpacking"
                {move || connection.unpacking.read().as_ref().map(progress)}
                {button("Cancel", move || connection.decline_unpacking())}
            </p>
        </Show>
    }
}

/// With `capture`, it has a column for its time.
fn row(viewer: TextViewer, index: usize, row: TextRow, capture: Option<Time>) -> AnyView {
    let class = format!("line {}", row.tone.name());
    let is_marked = move || viewer.marked().is_some_and(|rows| rows.contains(&index));
    let on_click = move |event: MouseEvent| {
        viewer.prepare_move(event.shift_key());
        viewer.current.set(Some(index));
    };
    view! {
        <div class=class class:focused=row.focused class:current=is_marked on:click=on_click>
            <span class="number">{(row.number > 0).then_some(row.number)}</span>
            {capture.map(|capture| clock(row.time, capture))}
            <span class="content">{spans(row.spans)}</span>
            {line_pin_button(-1, Box::new(move || viewer.pin_target(index)))}
        </div>
    }
    .into_any()
}
