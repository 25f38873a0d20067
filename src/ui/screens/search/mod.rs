//! Full-text search: of objects and events, or of all logs and other text.

use leptos::prelude::*;

use super::{Badge, Screen, no_keys};
use crate::api::route::{ScreenName, ScreenView};
use crate::api::view::{List, LogQuery};
use crate::ui::app::app;
use crate::ui::browser;
use crate::ui::components::controls::choice;
use crate::ui::components::list::ListView;
use crate::ui::components::messages::nothing;
use crate::ui::components::stream::plain_stream;

pub static SCREEN: Screen = Screen {
    name: ScreenName::SEARCH,
    title: "Search",
    key: "f",
    badge: Badge::None,
    filter_prompt: Some("Search: words, \"a phrase\", /regex/, -not, ns:, node:"),
    view: || view! { <SearchScreen /> }.into_any(),
    on_key: no_keys,
};

const VIEWS: [(ScreenView, &str); 2] = [(ScreenView::Usual, "Objects and events"), (ScreenView::Logs, "Logs")];

#[component]
fn SearchScreen() -> impl IntoView {
    let is_in_logs = app().router.memo(|route| route.view == ScreenView::Logs);
    let is_blank = app().router.memo(|route| route.scope.filter.trim().is_empty());
    Effect::new(|| {
        browser::focus("#filter");
    });
    let found = move || {
        if !is_in_logs.get() {
            view! { <ListView list=List::Search /> }.into_any()
        } else if is_blank.get() {
            nothing("Type in the box above to search every log, and every other text that holds no objects.")
        } else {
            untrack(lines)
        }
    };
    view! {
        <div class="toolbar">{choice(VIEWS, |route| &route.view, |route, view| route.view = view)}</div>
        {found}
    }
}

fn lines() -> AnyView {
    let query = app().router.memo(|route| LogQuery {
        scope: route.scope.clone(),
        level: route.level,
        other_texts: true,
        ..LogQuery::default()
    });
    plain_stream(query.into(), ().into_any(), "The search is complete.")
}
