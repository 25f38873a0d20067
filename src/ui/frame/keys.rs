//! Keys that work on every screen.

use std::cell::Cell;

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::{is_typing, listen};
use crate::ui::dump::Phase;
use crate::ui::route::SCREENS;
use crate::ui::{Dialog, app, browser, panel};

pub fn listen_for_keys() {
    let after_g = Cell::new(false);
    listen("keydown", move |event: &KeyboardEvent| {
        let is_free = app().dump.phase.get_untracked() == Phase::Ready
            && app().dialog.get_untracked().is_none()
            && !event.default_prevented();
        if is_free && handle(event, &after_g) {
            event.prevent_default();
        }
    });
}

/// Whether the key is one of ours.
fn handle(event: &KeyboardEvent, after_g: &Cell<bool>) -> bool {
    let (route, key) = (app().route, event.key());
    let in_filter = document().active_element().is_some_and(|element| element.id() == "filter");
    let screen = SCREENS.iter().find(|screen| after_g.get() && screen.3 == key);
    after_g.set(false);
    match (key.as_str(), screen) {
        ("k" | "K", _) if event.ctrl_key() || event.meta_key() => app().dialog.set(Some(Dialog::Jump)),
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return false,
        ("Enter" | "ArrowDown", _) if in_filter => return browser::focus("[data-primary]"),
        _ if is_typing(event) => return false,
        (_, Some(screen)) => route.show(screen.0, &[]),
        ("g", _) => after_g.set(true),
        ("/", _) => return browser::focus("#filter"),
        ("?", _) => app().dialog.set(Some(Dialog::Help)),
        ("]", _) => return browser::focus(".panel [aria-selected=true], .panel button"),
        ("[" | "j" | "k", _) => return browser::focus("[data-primary]"),
        ("Escape", _) => panel::close(),
        _ => return crate::ui::timeline::on_key(&key),
    }
    true
}
