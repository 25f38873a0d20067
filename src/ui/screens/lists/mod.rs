//! The screens that are one list and no more.

use leptos::prelude::*;

use super::{Badge, FILTER_PROMPT, Screen, no_keys};
use crate::api::route::ScreenName;
use crate::api::view::List;
use crate::ui::app::app;
use crate::ui::components::list::ListView;

macro_rules! list_screen {
    ($list:expr, $name:expr, $title:literal, key $key:literal, $prompt:expr) => {
        Screen {
            name: $name,
            title: $title,
            key: $key,
            badge: Badge::Rows($list),
            filter_prompt: Some($prompt),
            view: || list_view($list),
            on_key: no_keys,
        }
    };
}

fn list_view(list: List) -> AnyView {
    view! { <ListView list /> }.into_any()
}

pub static PODS: Screen = list_screen!(List::Pods, ScreenName::PODS, "Pods", key "p", FILTER_PROMPT);
pub static SERVICES: Screen =
    list_screen!(List::Services, ScreenName::new("services"), "Services", key "s", FILTER_PROMPT);
pub static WORKLOADS: Screen =
    list_screen!(List::Workloads, ScreenName::new("workloads"), "Workloads", key "w", FILTER_PROMPT);
pub static NODES: Screen = list_screen!(List::Nodes, ScreenName::new("nodes"), "Nodes", key "n", FILTER_PROMPT);
pub static EVENTS: Screen = list_screen!(List::Events, ScreenName::new("events"), "Events", key "e", FILTER_PROMPT);
pub static RESOURCES: Screen =
    list_screen!(List::Resources, ScreenName::new("resources"), "All resources", key "a", FILTER_PROMPT);
pub static SOURCES: Screen = Screen {
    name: ScreenName::SOURCES,
    title: "Sources",
    key: "u",
    badge: Badge::Rows(List::Files),
    filter_prompt: Some("Filter by path, status or format"),
    view: sources,
    on_key: no_keys,
};

fn sources() -> AnyView {
    let given = app().connection.given().into_iter().map(removable).collect_view();
    view! {
        <ul class="given" aria-label="What was added">
            {given}
        </ul>
        {list_view(List::Files)}
    }
    .into_any()
}

fn removable(name: String) -> AnyView {
    let label = format!("Remove {name}");
    let text = name.clone();
    let remove = move |_| {
        // What the panel shows may be about to go.
        app().router.adjust(|route| route.selection.clear());
        app().connection.remove(&name);
    };
    view! {
        <li>
            <code>{text}</code>
            <button type="button" aria-label=label on:click=remove>
                "Remove"
            </button>
        </li>
    }
    .into_any()
}
