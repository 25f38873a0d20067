//! Lines of many logs in the order of time, for the Logs screen, the search, the timeline and the Journal tabs.

mod rows;

use leptos::prelude::*;
pub use rows::StreamRows;

use super::controls::{button, choice, flag};
use super::messages::{failure, hint};
use super::scroller::Scroller;
use crate::api::questions::{SurveyLogs, WriteLines};
use crate::api::view::{Level, LogQuery, LogSurvey};
use crate::ui::app::app;
use crate::ui::connection::Following;

const ROW_HEIGHT: f64 = 20.0;

const LEVELS: [(Option<Level>, &str); 3] =
    [(None, "All"), (Some(Level::Warning), "Warnings"), (Some(Level::Error), "Errors")];

/// A survey that the worker makes a step at a time, for as long as its query stands.
#[derive(Clone, Copy)]
pub struct LogStream {
    query: Memo<LogQuery>,
    pub survey: Following<SurveyLogs>,
    /// How many patterns to list.
    pub patterns: RwSignal<usize>,
    is_paused: RwSignal<bool>,
    reads_packed: RwSignal<bool>,
    scroller: Scroller,
}

impl LogStream {
    pub fn new(wanted: Signal<LogQuery>, patterns: usize) -> Self {
        let (reads_packed, patterns, step) = (RwSignal::new(false), RwSignal::new(patterns), RwSignal::new(0));
        let query = Memo::new(move |_| LogQuery { packed: reads_packed.get(), ..wanted.get() });
        let survey =
            Following::new(move || SurveyLogs { query: query.get(), patterns: patterns.get(), step: step.get() });
        let (is_paused, scroller) = (RwSignal::new(false), Scroller::new(ROW_HEIGHT));
        Effect::new(move || {
            query.track();
            is_paused.set(false);
            scroller.scroll_to(0.0);
        });
        Effect::new(move || {
            if survey.current().is_some_and(|survey| !survey.is_complete) && !is_paused.get() {
                step.update(|step| *step += 1);
            }
        });
        Self { query, survey, patterns, is_paused, reads_packed, scroller }
    }

    /// What is known for the present query, and nothing while the last answer is that of another.
    fn surveyed(self) -> Option<LogSurvey> {
        self.survey.exchange().filter(|(asked, _)| asked.query == *self.query.read()).map(|(_, survey)| survey)
    }

    /// The number of lines, and how far the reading has come. `ending` is said once it is complete.
    pub fn status(self, ending: &'static str) -> AnyView {
        let status = move || match self.surveyed() {
            None if self.survey.failure().is_some() => ().into_any(),
            None => view! { <span class="quiet">"Reading…"</span> }.into_any(),
            Some(survey) => {
                let is_whole = survey.is_complete && survey.packed.is_empty();
                view! {
                    <span class="count">{survey.count}</span>
                    <span class="quiet">{is_whole.then_some(ending)}</span>
                    <progress hidden=survey.is_complete max=survey.bytes.max(1) value=survey.bytes_read aria-label="Progress" />
                }
                .into_any()
            }
        };
        let is_idle = move || self.survey.with(|survey| survey.is_complete) != Some(false);
        view! {
            <span class="stream-status" role="status">{status}</span>
            <span hidden=is_idle>{flag("Pause", self.is_paused)}</span>
        }
        .into_any()
    }

    /// What any stream offers: its level, wrapping, and saving.
    pub fn controls(self) -> AnyView {
        let save = move || app().connection.save(WriteLines { query: self.query.get_untracked() }, "lines.log".into());
        view! {
            {choice(LEVELS, |route| &route.level, |route, level| route.level = level)}
            {flag("Wrap", self.scroller.is_uneven)}
            {button("Save", save)}
        }
        .into_any()
    }

    /// What is wrong, and what is left out.
    pub fn messages(self) -> AnyView {
        let survey = self.survey;
        let packed = move || survey.with(|survey| survey.packed.clone()).unwrap_or_default();
        view! {
            {failure(survey)}
            {hint(move || survey.with(|survey| survey.hint.clone()))}
            <p class="hint" role="status" hidden=move || packed().is_empty()>
                {packed}
                " "
                {button("Read them from the archive", move || self.reads_packed.set(true))}
            </p>
        }
        .into_any()
    }
}

/// A stream with nothing around it but its own toolbar, which starts with `first`.
pub fn plain_stream(query: Signal<LogQuery>, first: AnyView, ending: &'static str) -> AnyView {
    let stream = LogStream::new(query, 0);
    view! {
        <div class="plain-stream">
            <div class="toolbar">{first} {stream.status(ending)} <span class="gap"></span> {stream.controls()}</div>
            {stream.messages()}
            <StreamRows stream />
        </div>
    }
    .into_any()
}
