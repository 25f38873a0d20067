//! Keys that work on every screen.

use std::cell::Cell;

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::panel;
use crate::ui::app::{Dialog, app, open_dialog};
use crate::ui::connection::Stage;
use crate::ui::{browser, screens};

/// The key before that of a screen.
const GO: &str = "g";

pub fn listen_for_keys() {
    let last_was_go = Cell::new(false);
    browser::listen("keydown", move |event: &KeyboardEvent| {
        let is_free = app().connection.stage.get_untracked() == Stage::Ready
            && app().dialog.get_untracked().is_none()
            && !event.default_prevented();
        if is_free && handle(event, &last_was_go) {
            event.prevent_default();
        }
    });
}

/// Gives whether the key is one of ours.
fn handle(event: &KeyboardEvent, last_was_go: &Cell<bool>) -> bool {
    let key = event.key();
    let follows_go = last_was_go.replace(false);
    if (event.ctrl_key() || event.meta_key()) && key.eq_ignore_ascii_case("k") {
        open_dialog(Dialog::Jump);
        return true;
    }
    if browser::has_modifier(event) {
        return false;
    }
    if browser::is_typing(event) {
        let is_in_filter = document().active_element().is_some_and(|element| element.id() == "filter");
        return is_in_filter && matches!(key.as_str(), "Enter" | "ArrowDown") && browser::focus_screen();
    }
    if follows_go && let Some(screen) = screens::all().find(|screen| screen.key == key) {
        app().router.go(|route| *route = std::mem::take(route).carried_to(screen.name.clone()));
        return true;
    }
    match key.as_str() {
        GO => last_was_go.set(true),
        "?" => open_dialog(Dialog::Help),
        "Escape" => panel::close(),
        "/" => return browser::focus("#filter"),
        "]" => return browser::focus(".panel [aria-selected=true], .panel button"),
        "[" | "j" | "k" => return browser::focus_screen(),
        _ => return handle_on_screen(&key),
    }
    true
}

fn handle_on_screen(key: &str) -> bool {
    let screen = app().router.with_untracked(|route| screens::named(&route.screen));
    screen.is_some_and(|screen| (screen.on_key)(key))
}
