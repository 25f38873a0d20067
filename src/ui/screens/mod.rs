//! The screens other than the timeline.

mod compare;
mod map;
mod overview;
mod search;

use leptos::prelude::*;

use super::list::ListView;
use super::route::Screen;
use super::timeline::Timeline;
use crate::api::view::List;

/// The list that a screen is, if it is no more than one.
pub fn list_of(screen: Screen) -> Option<List> {
    Some(match screen {
        Screen::Pods => List::Pods,
        Screen::Services => List::Services,
        Screen::Workloads => List::Workloads,
        Screen::Nodes => List::Nodes,
        Screen::Events => List::Events,
        Screen::Resources => List::Resources,
        Screen::Sources => List::Files,
        _ => return None,
    })
}

pub fn show(screen: Screen) -> AnyView {
    match (screen, list_of(screen)) {
        (_, Some(list)) => view! { <ListView list /> }.into_any(),
        (Screen::Timeline, _) => view! { <Timeline /> }.into_any(),
        (Screen::Map, _) => view! { <map::MapView /> }.into_any(),
        (Screen::Search, _) => view! { <search::Search /> }.into_any(),
        (Screen::Compare, _) => view! { <compare::Compare /> }.into_any(),
        _ => view! { <overview::OverviewView /> }.into_any(),
    }
}
