//! The page. It holds only what is on screen, asks the worker for the rest, and parses nothing.

mod browser;
mod client;
mod dump;
mod files;
mod finding;
mod frame;
mod list;
mod panel;
mod parts;
pub mod route;
mod screens;
mod scroller;
mod text;
mod timeline;

use leptos::prelude::*;

use dump::Dump;
use route::Router;

#[derive(Clone, Copy, PartialEq)]
enum Dialog {
    Paste,
    Jump,
    Help,
    Share(Shared),
}

/// What the share dialog hands over.
#[derive(Clone, Copy, PartialEq)]
enum Shared {
    Report,
    Finding(usize),
    Comparison,
}

/// What every component can reach.
#[derive(Clone, Copy)]
struct App {
    route: Router,
    dump: Dump,
    dialog: RwSignal<Option<Dialog>>,
    toast: RwSignal<String>,
}

thread_local! {
    static APP: App = App { route: Router::new(), dump: Dump::new(), dialog: RwSignal::new(None), toast: RwSignal::new(String::new()) };
}

fn app() -> App {
    APP.with(|app| *app)
}

fn toast(text: impl Into<String>) {
    let (toast, text) = (app().toast, text.into());
    toast.set(text.clone());
    let clear = move || {
        if toast.get_untracked() == text {
            toast.set(String::new());
        }
    };
    gloo::timers::callback::Timeout::new(5000, clear).forget();
}

pub fn run() {
    std::panic::set_hook(Box::new(|panic| browser::fail(&format!("The page met a fault of its own: {panic}"))));
    leptos::mount::mount_to_body(frame::Frame);
}
