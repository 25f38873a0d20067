//! Above the timeline: its switches, and the meaning of its colours.

use leptos::prelude::*;

use super::below;
use super::viewport::{fit_all, fit_selection};
use crate::api::route::{LanesBy, Route, ScreenView};
use crate::api::view::PinTarget;
use crate::ui::app::app;
use crate::ui::case::pin_button;
use crate::ui::components::controls::{button, choice, switch};

/// Among the toggled lanes, this stands for all of them.
const EVERY_LANE: &str = "*";

const VIEWS: [(ScreenView, &str); 2] = [(ScreenView::Usual, "Lanes"), (ScreenView::Pulls, "Image pulls")];
const NESTINGS: [(LanesBy, &str); 2] = [(LanesBy::Workload, "By workload"), (LanesBy::Node, "By node")];
/// The classes of a bar, and their meaning.
const LEGEND: [(&str, &str); 6] = [
    ("bar unknown", "starting"),
    ("bar healthy", "running"),
    ("bar broken", "failing"),
    ("bar recovered", "recovered"),
    ("bar unknown uncertain", "uncertain"),
    ("bar error-rate", "log errors"),
];

pub fn view_choice() -> AnyView {
    // Logs stand below the lanes, and not in their place.
    choice(
        VIEWS,
        |route| if route.view == ScreenView::Logs { &ScreenView::Usual } else { &route.view },
        |route, view| route.view = view,
    )
}

#[component]
pub fn Toolbar() -> impl IntoView {
    let router = app().router;
    let legend = LEGEND.map(|(class, meaning)| view! { <span><span class=class></span> {meaning}</span> });
    view! {
        <div class="toolbar">
            {view_choice()}
            {choice(NESTINGS, |route| &route.lanes_by, |route, lanes_by| route.lanes_by = lanes_by)}
            {switch("Collapse all", move || router.with(is_collapsed), move || router.adjust(toggle_collapsed))}
            {below::has_logs().then(below::logs_switch)}
            {button("Fit all", fit_all)}
            <Show when=move || router.with(|route| !route.selection.is_empty())>
                {button("Fit selection", fit_selection)}
            </Show>
            <Show when=move || router.with(|route| route.range.is_some())>{pin_button(chosen_range)}</Show>
            <span class="gap"></span>
            <span class="legend">{legend}</span>
        </div>
    }
}

fn chosen_range() -> PinTarget {
    let (from, to) = app().router.with(|route| route.range).unwrap_or_default();
    PinTarget::Range(from, to)
}

fn is_collapsed(route: &Route) -> bool {
    route.toggled.iter().any(|id| id == EVERY_LANE)
}

fn toggle_collapsed(route: &mut Route) {
    route.toggled = if is_collapsed(route) { Vec::new() } else { vec![EVERY_LANE.into()] };
}
