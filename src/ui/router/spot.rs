//! Where the user was on each entry of the history: how far things were scrolled, and what had the focus.

use std::cell::{Cell, RefCell};

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use leptos::prelude::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlElement};

use crate::ui::browser;

/// What scrolls by itself.
const SCROLLED: &str = "[data-primary], .grid, .hits, .lines, .patterns, .tab-body";
/// Browsers keep 50 or 100 entries.
const MOST_SPOTS: usize = 100;
/// A screen fills as the worker answers, so a spot is sought again at this interval, for some seconds.
const RETRY_MILLISECONDS: u32 = 40;
const MOST_TRIES: u32 = 200;
/// A screen that has just filled may still scroll itself, so a spot is held for so many tries after it is reached.
const HOLDING_TRIES: u32 = 4;

#[derive(Clone)]
struct Spot {
    entry: f64,
    /// The selector of each scrolled element, with its offset from the top.
    offsets: Vec<(String, i32)>,
    focused: Option<String>,
}

thread_local! {
    /// The state of the present entry of the history, which tells it from all others.
    static ENTRY: Cell<f64> = const { Cell::new(0.0) };
    static SPOTS: RefCell<Vec<Spot>> = const { RefCell::new(Vec::new()) };
    static NEXT_TRY: RefCell<Option<Timeout>> = const { RefCell::new(None) };
    /// What had the focus when the panel opened.
    static OPENER: RefCell<Option<HtmlElement>> = const { RefCell::new(None) };
}

/// Whoever scrolls, clicks or types has chosen another spot.
pub fn yield_to_the_user() {
    for name in ["wheel", "pointerdown", "keydown"] {
        EventListener::new(&window(), name, |_| drop(NEXT_TRY.take())).forget();
    }
}

pub fn present_entry() -> JsValue {
    ENTRY.get().into()
}

/// Leaves the present entry, and gives the state for a new one.
pub fn next_entry() -> JsValue {
    remember();
    ENTRY.set(js_sys::Math::random());
    present_entry()
}

/// For when the browser has moved to another entry, and the page still shows the one before.
pub fn follow_history() {
    let Ok(history) = window().history() else { return };
    let Some(entry) = history.state().ok().and_then(|state| state.as_f64()) else {
        let _ = history.replace_state(&next_entry(), "");
        return;
    };
    remember();
    ENTRY.set(entry);
    if let Some(spot) = SPOTS.with_borrow(|spots| spots.iter().find(|spot| spot.entry == entry).cloned()) {
        seek(spot, MOST_TRIES);
    }
}

pub fn note_opener() {
    OPENER.set(focused().map(JsCast::unchecked_into));
}

pub fn return_to_opener() {
    if let Some(opener) = OPENER.take() {
        Timeout::new(0, move || drop(opener.focus())).forget();
    }
}

fn focused() -> Option<Element> {
    document().active_element().filter(|element| element.tag_name() != "BODY")
}

fn remember() {
    // A spot that is still being sought is truer than a screen that is half filled.
    if NEXT_TRY.take().is_some() {
        return;
    }
    let mut spot = Spot { entry: ENTRY.get(), offsets: Vec::new(), focused: focused().map(selector_of) };
    if let Ok(nodes) = document().query_selector_all(SCROLLED) {
        for node in (0..nodes.length()).filter_map(|position| nodes.get(position)) {
            let element: Element = node.unchecked_into();
            let offset = element.scroll_top();
            spot.offsets.push((selector_of(element), offset));
        }
    }
    SPOTS.with_borrow_mut(|spots| {
        spots.retain(|other| other.entry != spot.entry);
        spots.insert(0, spot);
        spots.truncate(MOST_SPOTS);
    });
}

/// By its position among its siblings, and theirs among theirs, up to the workspace.
fn selector_of(mut element: Element) -> String {
    let mut steps = String::new();
    while let Some(parent) = element.parent_element().filter(|_| element.class_name() != "workspace") {
        let position = std::iter::successors(Some(element), Element::previous_element_sibling).count();
        steps = format!(" > :nth-child({position}){steps}");
        element = parent;
    }
    format!(".workspace{steps}")
}

fn seek(spot: Spot, tries: u32) {
    let again = move || {
        let tries = if reach(&spot) { tries.min(HOLDING_TRIES) } else { tries };
        seek(spot, tries - 1);
    };
    NEXT_TRY.set((tries > 0).then(|| Timeout::new(RETRY_MILLISECONDS, again)));
}

/// Gives whether the screen is far enough for all of it. The focus goes first, since it scrolls.
fn reach(spot: &Spot) -> bool {
    let mut is_reached = spot.focused.as_deref().is_none_or(browser::focus);
    for (selector, offset) in &spot.offsets {
        is_reached &= browser::element(selector).is_some_and(|element| {
            element.set_scroll_top(*offset);
            element.scroll_top() == *offset
        });
    }
    is_reached
}
