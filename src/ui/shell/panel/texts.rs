//! One of an object's logs or original texts, with a picker where it has several.

use leptos::prelude::*;

use crate::api::route::Pick;
use crate::api::view::{Place, When};
use crate::ui::app::app;
use crate::ui::components::cells::name;
use crate::ui::components::controls::{SelectOption, select};
use crate::ui::components::messages::hint;
use crate::ui::components::text::{TextView, TextViewer};

#[component]
pub fn Texts(label: &'static str, places: Vec<Place>, moments: Vec<(String, When)>) -> impl IntoView {
    let places = StoredValue::new(places);
    let pick = app().router.memo(|route| route.pick.clone());
    let found = Memo::new(move |_| pick.read().as_ref()?.position_among(&places.read_value()));
    let shown = Memo::new(move |_| found.get().unwrap_or(0));
    let not_found = move || {
        let is_missing = pick.read().is_some() && found.get().is_none();
        is_missing.then(|| "The text that the link names is not in this dump. This is another one.".to_owned())
    };
    let text = move || {
        let place = places.read_value().get(shown.get())?.clone();
        Some(view! { <TextView viewer=TextViewer::new(place) moments=moments.clone() /> })
    };
    view! {
        <p class="toolbar">{picker(label, places.get_value(), shown)}</p>
        {hint(not_found)}
        {text}
    }
}

fn picker(label: &'static str, places: Vec<Place>, shown: Memo<usize>) -> AnyView {
    if let [only] = &places[..] {
        return view! { <span class="quiet path">{name(&only.title)}</span> }.into_any();
    }
    let mut options = Vec::new();
    for (position, place) in places.iter().enumerate() {
        let remark = if place.text.range().is_empty() { ", empty" } else { "" };
        options.push(SelectOption::new(position.to_string(), format!("{}{remark}", place.title)));
    }
    select(label, options, Signal::derive(move || shown.get().to_string()), move |position| {
        let place = position.parse().ok().and_then(|position: usize| places.get(position));
        app().router.go(|route| route.pick = place.map(Pick::of));
    })
}
