//! The state that lives as long as the tab, and that every component can reach.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::connection::Connection;
use super::router::Router;
use crate::api::choices::Redaction;

const TOAST_MILLISECONDS: u32 = 5000;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Paste,
    Jump,
    Help,
    Clean,
    HandOver(Document),
}

/// What can be handed over.
#[derive(Clone, Copy, PartialEq)]
pub enum Document {
    Report,
    Finding(usize),
    /// A finding of the dump that the open one is compared with.
    ComparedFinding(usize),
    Comparison,
}

#[derive(Clone, Copy)]
pub struct App {
    pub router: Router,
    pub connection: Connection,
    pub dialog: RwSignal<Option<Dialog>>,
    pub toast: RwSignal<String>,
    /// Outlives its dialog and the dump, so that whoever has chosen to redact never hands over plain text by habit.
    pub redaction: RwSignal<Redaction>,
    /// What the user wants replaced in a clean copy, as they typed it.
    pub own_words: RwSignal<String>,
}

thread_local! {
    static APP: App = App {
        router: Router::new(),
        connection: Connection::default(),
        dialog: RwSignal::default(),
        toast: RwSignal::default(),
        redaction: RwSignal::default(),
        own_words: RwSignal::default(),
    };
}

pub fn app() -> App {
    APP.with(|app| *app)
}

pub fn open_dialog(dialog: Dialog) {
    app().dialog.set(Some(dialog));
}

pub fn close_dialog() {
    app().dialog.set(None);
}

pub fn toast(text: impl Into<String>) {
    let text = text.into();
    let shown = app().toast;
    shown.set(text.clone());
    let clear = move || {
        if shown.get_untracked() == text {
            shown.set(String::new());
        }
    };
    Timeout::new(TOAST_MILLISECONDS, clear).forget();
}
