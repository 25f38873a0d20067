//! The map of one namespace, of all, or of one object's surroundings.

mod drawing;
mod sentences;

use leptos::prelude::*;

use super::{Badge, FILTER_PROMPT, Screen, no_keys};
use crate::api::questions::GetMap;
use crate::api::route::{Route, ScreenName, ScreenView};
use crate::api::view::{Map, MapBox, MapEdge, MapFrame, MapQuery};
use crate::ui::app::app;
use crate::ui::browser;
use crate::ui::components::controls::{button, choice};
use crate::ui::components::messages::{failure, hint, nothing};
use crate::ui::connection::Following;

pub static SCREEN: Screen = Screen {
    name: ScreenName::MAP,
    title: "Map",
    key: "m",
    badge: Badge::None,
    filter_prompt: Some(FILTER_PROMPT),
    view: || view! { <MapScreen /> }.into_any(),
    on_key: no_keys,
};

const VIEWS: [(ScreenView, &str); 2] = [(ScreenView::Usual, "Drawing"), (ScreenView::Text, "As text")];

/// What is drawn. It stays while only the selection changes, and with it the keyboard's place.
#[derive(Clone, PartialEq)]
struct Picture {
    frame: MapFrame,
    boxes: Vec<MapBox>,
    edges: Vec<MapEdge>,
}

#[component]
fn MapScreen() -> impl IntoView {
    let router = app().router;
    let shown_as = router.memo(|route| route.view);
    let map = Following::new(move || GetMap { query: router.with(query) });
    let picture =
        map.part(|map| Picture { frame: map.frame.clone(), boxes: map.boxes.clone(), edges: map.edges.clone() });
    let chosen = map.part(|map| map.chosen.clone());
    let not_in_dump = map.part(|map| map.not_in_dump);
    Effect::new(move || {
        if chosen.read().as_ref().is_some_and(|chosen| !chosen.is_empty()) {
            request_animation_frame(reveal_chosen);
        }
    });
    let content = move || {
        let picture = picture.get()?;
        keep_focus_on_fold();
        Some(if not_in_dump.get() == Some(true) {
            nothing("The link asks for the surroundings of something that this dump does not hold.")
        } else if picture.boxes.is_empty() {
            nothing("There is no pod, workload or service to draw here. Change the namespace or the filter above.")
        } else if shown_as.get() == ScreenView::Text {
            sentences::sentences(&picture)
        } else {
            drawing::drawing(picture, chosen)
        })
    };
    view! {
        {toolbar(map)}
        {failure(map)}
        {hint(move || map.with(|map| map.note.clone()))}
        <div class="map" tabindex="0" data-primary role="group" aria-label="Map">
            {content}
        </div>
    }
}

fn query(route: &Route) -> MapQuery {
    let Route { scope, around, selection, toggled, .. } = route.clone();
    MapQuery { scope, centre: around, selection, toggled }
}

fn toolbar(map: Following<GetMap>) -> AnyView {
    let router = app().router;
    let part = move |read: fn(&Map) -> Option<String>| map.with(read).flatten();
    let widen = move || {
        let namespace = untrack(|| part(|map| Some(map.namespace.clone()).filter(|own| !own.is_empty())));
        router.go(|route| {
            route.around.clear();
            if let Some(namespace) = namespace {
                route.scope.namespace = namespace;
            }
        });
    };
    let centre_on_selection = move || {
        let around = untrack(|| part(|map| map.next_centre.clone())).unwrap_or_default();
        router.go(|route| (route.around, route.scope) = (around, Default::default()));
    };
    let wider = move || {
        let is_namespaced = map.with(|map| !map.namespace.is_empty())?;
        let has_centre = router.with(|route| !route.around.is_empty());
        has_centre.then(|| button(if is_namespaced { "Whole namespace" } else { "Whole map" }, widen))
    };
    view! {
        <div class="toolbar">
            <span class="count">{move || map.with(|map| map.title.clone())}</span>
            {choice(VIEWS, |route| &route.view, |route, view| route.view = view)}
            {wider}
            {move || part(|map| map.next_centre.clone()).map(|_| button("Around the selection", centre_on_selection))}
            <span class="gap"></span>
            <span class="legend">
                <span class="key calls">"depends on"</span>
                <span class="key">"inferred"</span>
                <span class="key severed">"broken"</span>
            </span>
        </div>
    }
    .into_any()
}

/// Leaves the map where it is if a box of the selection is in view.
fn reveal_chosen() {
    let (Some(map), Some(first)) = (browser::element(".map"), browser::element(".map [aria-current]")) else { return };
    let (frame, chosen) = (map.get_bounding_client_rect(), first.get_bounding_client_rect());
    let is_out_of_view = chosen.top() < frame.top() || chosen.bottom() > frame.bottom();
    if is_out_of_view && browser::element(".map [aria-current]:is(:focus, :hover)").is_none() {
        map.set_scroll_top(map.scroll_top() + (chosen.top() - frame.top() - frame.height() / 3.0) as i32);
    }
}

/// Unfolding draws the map anew, which would drop the focus.
fn keep_focus_on_fold() {
    let focused = document().active_element().and_then(|element| element.get_attribute("data-fold"));
    if let Some(id) = focused {
        request_animation_frame(move || {
            browser::focus(&format!(".map [data-fold={id:?}]"));
        });
    }
}
