//! The case of this tab: its pins and notes, and whether they would outlast the tab.

mod keeping;
mod packing;
mod pinning;
mod pins;
mod saving;
mod start;

use leptos::prelude::*;
pub use pinning::{NoteBar, follows_go, line_pin_button, pin, pin_button};
pub use pins::{case_notes, pin_list};
pub use saving::toolbar;
pub use start::StartScreen;

use super::app::{app, toast};
use super::components::controls::button;
use super::connection::{Following, Stage};
use crate::api::questions::GetCase;
use crate::api::route::{ParsedLink, ScreenName};
use crate::api::view::{Case, Pin};
use crate::model::words;

pub const SCREEN_NAME: ScreenName = ScreenName::new("case");

#[derive(Clone, Copy)]
pub struct State {
    pub case: RwSignal<Case>,
    /// The case in the open dump.
    pub page: Following<GetCase>,
    /// The fragment of the last view that was not the Case screen.
    pub previous_view: RwSignal<String>,
    /// The case as a case file has it, and as the browser keeps it.
    filed: RwSignal<Case>,
    kept: RwSignal<Option<Case>>,
    is_keeping: RwSignal<bool>,
    /// Counts the changes to the browser's list of cases.
    kept_changes: RwSignal<u32>,
    /// Stays until it is dismissed.
    problem: RwSignal<String>,
    /// Whether that problem ends with the next write that succeeds.
    has_failed_to_keep: StoredValue<bool>,
    /// The record of the pin whose note is open below the screen.
    noting: RwSignal<Option<String>>,
    /// Latest last, for Undo.
    removed: RwSignal<Vec<Pin>>,
    packer: packing::Packer,
}

thread_local! {
    static STATE: State = State::new();
}

pub fn state() -> State {
    STATE.with(|state| *state)
}

impl State {
    fn new() -> Self {
        let case = RwSignal::<Case>::default();
        let page = Following::optional(move || {
            let has_dump = settled()?;
            let records = case.read().records();
            let is_shown = has_dump && app().router.with(|route| route.screen == SCREEN_NAME);
            (is_shown || !records.is_empty()).then_some(GetCase { records, has_dump })
        });
        Self {
            case,
            page,
            previous_view: RwSignal::default(),
            filed: RwSignal::default(),
            kept: RwSignal::default(),
            is_keeping: RwSignal::default(),
            kept_changes: RwSignal::default(),
            problem: RwSignal::default(),
            has_failed_to_keep: StoredValue::default(),
            noting: RwSignal::default(),
            removed: RwSignal::default(),
            packer: packing::Packer::new(),
        }
    }

    fn is_in_browser(self) -> bool {
        self.kept.read().as_ref() == Some(&*self.case.read())
    }

    fn is_unsaved(self) -> bool {
        !self.case.read().is_empty() && *self.case.read() != *self.filed.read() && !self.is_in_browser()
    }

    /// Takes it out of this tab. What the browser keeps of it stays.
    fn put_away(self) {
        keeping::unlink();
        self.case.set(Case::default());
        self.filed.set(Case::default());
        self.removed.set(Vec::new());
        self.packer.cleaned.set(None);
        self.problem.set(String::new());
        self.previous_view.set(String::new());
    }

    fn restore_view(self, view: &str, previous_view: &str) {
        if !view.is_empty() {
            self.previous_view.set(previous_view.into());
            app().router.go(|route| *route = ParsedLink::parse(view).route);
        }
    }
}

/// Whether a dump is open. `None` while the worker cannot be asked.
fn settled() -> Option<bool> {
    match *app().connection.stage.read() {
        Stage::Ready => Some(true),
        Stage::Empty | Stage::Unread(_) => Some(false),
        _ => None,
    }
}

/// Must be called first, by the component that lives as long as the tab.
pub fn watch() {
    let state = state();
    keeping::watch();
    pinning::watch_keys();
    // Closing a dump takes its case along, unless that would lose a note: then it waits on the start screen.
    Effect::new(move |had_dump: Option<bool>| {
        let has_dump = settled().or(had_dump).unwrap_or(false);
        if had_dump == Some(true) && !has_dump {
            if untrack(|| state.is_unsaved()) { keeping::unlink() } else { state.put_away() }
        }
        has_dump
    });
    Effect::new(move || {
        let (view, is_case) = app().router.with(|route| (route.fragment(), route.screen == SCREEN_NAME));
        if !is_case && settled() == Some(true) {
            state.previous_view.set(view.clone());
        }
        keeping::note_view(&view, &state.previous_view.read_untracked());
    });
}

/// Whether closing the tab would lose notes, or a dump that the browser does not keep.
pub fn would_lose_work() -> bool {
    let state = state();
    untrack(|| state.is_unsaved() || (app().connection.has_files() && !state.is_in_browser()))
}

/// Takes in what a case file holds, or says why that cannot be done.
pub fn receive(case: Option<Case>, problem: String) {
    let state = state();
    let Some(case) = case else { return state.problem.set(problem) };
    toast(format!("The case file was opened, with {}.", words::count(case.pins.len(), "pin")));
    state.restore_view(&case.view, &case.previous_view);
    state.filed.set(case.clone());
    state.case.write().merge(case);
}

#[component]
pub fn Problem() -> impl IntoView {
    let problem = state().problem;
    move || {
        let text = Some(problem.get()).filter(|text| !text.is_empty())?;
        Some(view! {
            <p class="banner degraded" role="alert">
                {text}
                {button("Dismiss", move || problem.set(String::new()))}
            </p>
        })
    }
}
