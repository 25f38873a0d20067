//! Keeps the route and the browser's address bar in step.

mod spot;

use std::cell::RefCell;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use crate::api::route::{ParsedLink, Route, ScreenName};
use crate::api::view::Place;

/// Browsers limit how often the address may be written.
const LATE_WRITE_MILLISECONDS: u32 = 120;

thread_local! {
    static LATE_WRITE: RefCell<Option<Timeout>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy)]
pub struct Router {
    route: RwSignal<Route>,
    /// What the link that was last followed holds in vain. See [`ParsedLink`].
    pub not_understood: RwSignal<Vec<String>>,
}

impl Router {
    pub fn new() -> Self {
        let router = Self { route: RwSignal::default(), not_understood: RwSignal::default() };
        router.follow_address();
        EventListener::new(&window(), "popstate", move |_| router.follow_address()).forget();
        // A click may follow a link, and the address that Back returns to must be whole by then.
        EventListener::new(&window(), "click", move |_| router.finish_late_write()).forget();
        spot::yield_to_the_user();
        router
    }

    fn follow_address(self) {
        LATE_WRITE.take();
        let link = ParsedLink::parse(&window().location().hash().unwrap_or_default());
        spot::follow_history();
        self.arrive(link.route);
        self.not_understood.set(link.not_understood);
    }

    /// Looks at the route, and subscribes to all of it.
    pub fn with<T>(self, look: impl FnOnce(&Route) -> T) -> T {
        self.route.with(look)
    }

    pub fn with_untracked<T>(self, look: impl FnOnce(&Route) -> T) -> T {
        self.route.with_untracked(look)
    }

    /// One part of the route, which wakes its readers only when that part changes.
    pub fn memo<T: PartialEq + Send + Sync + 'static>(self, part: fn(&Route) -> T) -> Memo<T> {
        Memo::new(move |_| self.with(part))
    }

    /// The address of the present route after a change.
    pub fn href(self, change: impl FnOnce(&mut Route)) -> String {
        let mut route = self.route.get();
        change(&mut route);
        route.fragment()
    }

    /// The address of another screen.
    pub fn href_of(self, screen: ScreenName) -> String {
        self.route.get().carried_to(screen).fragment()
    }

    /// A step that Back undoes.
    pub fn go(self, change: impl FnOnce(&mut Route)) {
        let mut route = self.route.get_untracked();
        change(&mut route);
        self.push(route);
    }

    /// A step to another screen.
    pub fn show(self, screen: ScreenName, change: impl FnOnce(&mut Route)) {
        let mut route = self.route.get_untracked().on(screen);
        change(&mut route);
        self.push(route);
    }

    /// A change that comes many times a second, and is no step of its own. The address follows a little later.
    pub fn adjust(self, change: impl FnOnce(&mut Route)) {
        self.route.update(change);
        LATE_WRITE.replace(Some(Timeout::new(LATE_WRITE_MILLISECONDS, move || self.replace_address())));
    }

    pub fn select(self, key: &str) {
        self.go(|route| route.select(key));
    }

    pub fn open_text(self, place: &Place) {
        self.go(|route| route.text = Some(place.clone()));
    }

    pub fn toggle(self, id: &str) {
        self.adjust(|route| route.toggle(id));
    }

    fn push(self, route: Route) {
        self.finish_late_write();
        if self.with_untracked(|present| *present == route) {
            return;
        }
        if let Ok(history) = window().history() {
            // A browser that refuses leaves only the address behind.
            let _ = history.push_state_with_url(&spot::next_entry(), "", Some(&route.fragment()));
        }
        self.arrive(route);
        self.not_understood.set(Vec::new());
    }

    fn arrive(self, route: Route) {
        self.with_untracked(|present| match (present.has_panel(), route.has_panel()) {
            (false, true) => spot::note_opener(),
            (true, false) if present.screen == route.screen => spot::return_to_opener(),
            _ => {}
        });
        self.route.set(route);
    }

    fn finish_late_write(self) {
        if LATE_WRITE.take().is_some() {
            self.replace_address();
        }
    }

    fn replace_address(self) {
        if let Ok(history) = window().history() {
            let fragment = self.with_untracked(Route::fragment);
            let _ = history.replace_state_with_url(&spot::present_entry(), "", Some(&fragment));
        }
    }
}
