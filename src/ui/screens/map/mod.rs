//! The map of a namespace, or of one object's surroundings.

mod drawing;
mod sentences;

use leptos::prelude::*;

use super::{Badge, FILTER_PROMPT, Screen, no_keys};
use crate::api::questions::GetMap;
use crate::api::route::{ScreenName, ScreenView};
use crate::api::view::Map;
use crate::ui::app::app;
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

#[component]
fn MapScreen() -> impl IntoView {
    let router = app().router;
    let centre = router.memo(|route| route.around.clone());
    let shown_as = router.memo(|route| route.view);
    let map = Following::new(move || GetMap { scope: router.scope(), centre: centre.get() });
    view! {
        <div class="toolbar">
            <span class="count">{move || map.with(|map| map.title.clone())}</span>
            <Show when=move || !centre.read().is_empty()>
                {button("Whole namespace", move || router.go(|route| route.around.clear()))}
            </Show>
            {choice(VIEWS, |route| &route.view, |route, view| route.view = view)}
            <span class="gap"></span>
            <span class="legend">
                <span class="key calls">"depends on"</span>
                <span class="key">"inferred"</span>
                <span class="key severed">"broken"</span>
            </span>
        </div>
        {failure(map)}
        {hint(move || map.with(|map| map.note.clone()))}
        <div class="map" tabindex="0" data-primary role="group" aria-label="Map">
            {move || map.with(|map| content(map, shown_as.get()))}
        </div>
    }
}

fn content(map: &Map, shown_as: ScreenView) -> AnyView {
    if map.not_in_dump {
        nothing("The link asks for the surroundings of something that this dump does not hold.")
    } else if map.boxes.is_empty() {
        nothing("There is no pod, workload or service to draw here. Choose another namespace above.")
    } else if shown_as == ScreenView::Text {
        sentences::sentences(map)
    } else {
        drawing::drawing(map)
    }
}
