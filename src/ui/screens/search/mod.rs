//! Full-text search: of objects and events as one types, and of all logs in a worker of its own.

mod hits;
mod log_search;

use leptos::prelude::*;

use super::{Badge, Screen, no_keys};
use crate::api::route::{ScreenName, ScreenView};
use crate::api::view::List;
use crate::ui::app::app;
use crate::ui::browser;
use crate::ui::components::controls::choice;
use crate::ui::components::list::ListView;

pub static SCREEN: Screen = Screen {
    name: ScreenName::new("search"),
    title: "Search",
    key: "f",
    badge: Badge::None,
    filter_prompt: Some("Search: words, \"a phrase\" or /regex/"),
    view: || view! { <SearchScreen /> }.into_any(),
    on_key: no_keys,
};

const VIEWS: [(ScreenView, &str); 2] = [(ScreenView::Usual, "Objects and events"), (ScreenView::Logs, "Logs")];

#[component]
fn SearchScreen() -> impl IntoView {
    let is_in_logs = app().router.memo(|route| route.view == ScreenView::Logs);
    Effect::new(|| {
        browser::focus("#filter");
    });
    view! {
        <div class="toolbar">{choice(VIEWS, |route| &route.view, |route, view| route.view = view)}</div>
        <Show when=move || is_in_logs.get() fallback=|| view! { <ListView list=List::Search /> }>
            <hits::LogHits />
        </Show>
    }
}
