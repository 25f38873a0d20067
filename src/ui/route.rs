//! The whole view lives in the URL's fragment, as `#/screen?name=value&…`. These names are a public contract.

use std::cell::RefCell;
use std::collections::BTreeMap;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::api::view::{Place, Scope};
use crate::model::time::Time;

#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub enum Screen {
    #[default]
    Overview,
    Timeline,
    Map,
    Pods,
    Services,
    Workloads,
    Nodes,
    Events,
    Resources,
    Search,
    Compare,
    Sources,
}

/// Each screen's name in the fragment, its title, and its key after `g`.
pub const SCREENS: [(Screen, &str, &str, &str); 12] = [
    (Screen::Overview, "overview", "Overview", "o"),
    (Screen::Timeline, "timeline", "Timeline", "t"),
    (Screen::Map, "map", "Map", "m"),
    (Screen::Pods, "pods", "Pods", "p"),
    (Screen::Services, "services", "Services", "s"),
    (Screen::Workloads, "workloads", "Workloads", "w"),
    (Screen::Nodes, "nodes", "Nodes", "n"),
    (Screen::Events, "events", "Events", "e"),
    (Screen::Resources, "resources", "All resources", "a"),
    (Screen::Search, "search", "Search", "f"),
    (Screen::Compare, "compare", "Compare", "c"),
    (Screen::Sources, "sources", "Sources", "u"),
];

impl Screen {
    pub fn name(self) -> &'static str {
        SCREENS[self as usize].1
    }

    pub fn title(self) -> &'static str {
        SCREENS[self as usize].2
    }
}

#[derive(Clone, PartialEq, Debug, Default)]
pub struct Route {
    pub screen: Screen,
    pub values: BTreeMap<String, String>,
}

impl Route {
    pub fn parse(fragment: &str) -> Self {
        let (name, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let decode = |text: &str| js_sys::decode_uri_component(text).map_or_else(|_| text.into(), String::from);
        let values =
            query.split('&').filter_map(|pair| pair.split_once('=')).map(|(name, value)| (decode(name), decode(value)));
        Self {
            screen: SCREENS
                .iter()
                .find(|screen| screen.1 == name.trim_matches(['#', '/']))
                .map(|screen| screen.0)
                .unwrap_or_default(),
            values: values.collect(),
        }
    }

    pub fn fragment(&self) -> String {
        // Slashes and colons are legal in a fragment, and references read better with them.
        let encode = |text: &str| {
            String::from(js_sys::encode_uri_component(text))
                .replace("%2F", "/")
                .replace("%3A", ":")
                .replace('\'', "%27")
                .replace('(', "%28")
                .replace(')', "%29")
        };
        let pairs: Vec<String> =
            self.values.iter().map(|(name, value)| format!("{}={}", encode(name), encode(value))).collect();
        format!("#/{}{}{}", self.screen.name(), if pairs.is_empty() { "" } else { "?" }, pairs.join("&"))
    }

    /// An empty value removes its name.
    pub fn with(mut self, changes: &[(&str, &str)]) -> Self {
        self.values.extend(changes.iter().map(|(name, value)| ((*name).into(), (*value).into())));
        self.values.retain(|_, value| !value.is_empty());
        self
    }

    /// Another screen, with what is not particular to this one.
    pub fn on(mut self, screen: Screen) -> Self {
        self.values.retain(|name, _| matches!(name.as_str(), "ns" | "tz" | "sel" | "tab"));
        Self { screen, ..self }
    }
}

thread_local! {
    static LATE_WRITE: RefCell<Option<Timeout>> = const { RefCell::new(None) };
}

fn write(route: &Route, push: bool) {
    let Ok(history) = window().history() else { return };
    let url = route.fragment();
    drop(if push {
        history.push_state_with_url(&JsValue::NULL, "", Some(&url))
    } else {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&url))
    });
}

#[derive(Clone, Copy)]
pub(super) struct Router(RwSignal<Route>);

impl Router {
    pub fn new() -> Self {
        let current = || Route::parse(&window().location().hash().unwrap_or_default());
        let route = RwSignal::new(current());
        let follow = move |_: &web_sys::Event| {
            LATE_WRITE.take();
            route.set(current());
        };
        EventListener::new(&window(), "popstate", follow).forget();
        Self(route)
    }

    pub fn now(self) -> Route {
        self.0.get()
    }

    pub fn screen(self) -> Screen {
        self.0.with(|route| route.screen)
    }

    pub fn get(self, name: &str) -> String {
        self.0.with(|route| route.values.get(name).cloned().unwrap_or_default())
    }

    pub fn has(self, name: &str) -> bool {
        self.0.with(|route| route.values.contains_key(name))
    }

    pub fn memo(self, name: &'static str) -> Memo<String> {
        Memo::new(move |_| self.get(name))
    }

    pub fn scope(self) -> Scope {
        Scope { namespace: self.get("ns"), filter: self.get("q") }
    }

    pub fn range(self) -> Option<(Time, Time)> {
        let bound = |name| self.get(name).parse::<Time>().ok().filter(|time| time.unsigned_abs() < 1 << 50);
        bound("from").zip(bound("to"))
    }

    pub fn toggled(self) -> Vec<String> {
        self.get("fold").split('\n').filter(|id| !id.is_empty()).map(Into::into).collect()
    }

    pub fn place(self) -> Option<Place> {
        serde_json::from_str(&self.get("text")).ok()
    }

    /// A step that Back undoes.
    pub fn go(self, route: Route) {
        let before = self.0.get_untracked();
        if LATE_WRITE.take().is_some() {
            write(&before, false);
        }
        if route != before {
            write(&route, true);
            self.0.set(route);
        }
    }

    pub fn set(self, changes: &[(&str, &str)]) {
        self.go(self.0.get_untracked().with(changes));
    }

    pub fn show(self, screen: Screen, changes: &[(&str, &str)]) {
        self.go(self.0.get_untracked().on(screen).with(changes));
    }

    /// A change that comes many times a second. Browsers limit how often the URL may be written, so it follows later.
    pub fn adjust(self, changes: &[(&str, &str)]) {
        self.0.update(|route| *route = std::mem::take(route).with(changes));
        LATE_WRITE.replace(Some(Timeout::new(120, move || write(&self.0.get_untracked(), false))));
    }

    pub fn select(self, key: &str) {
        self.set(&[("sel", key), ("text", ""), ("wide", "")]);
    }

    pub fn open_text(self, place: &Place) {
        self.set(&[("text", &serde_json::to_string(place).unwrap_or_default())]);
    }

    pub fn toggle(self, id: &str) {
        let mut toggled = untrack(|| self.toggled());
        match toggled.iter().position(|other| other == id) {
            Some(index) => drop(toggled.remove(index)),
            None => toggled.push(id.into()),
        }
        self.adjust(&[("fold", &toggled.join("\n"))]);
    }

    pub fn flip(self, name: &str) {
        self.set(&[(name, if untrack(|| self.has(name)) { "" } else { "1" })]);
    }
}
