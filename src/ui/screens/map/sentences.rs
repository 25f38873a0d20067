//! The map as text: a sentence for each link.

use leptos::prelude::*;

use super::Picture;
use crate::api::view::{MapBox, MapEdge};
use crate::ui::app::app;
use crate::ui::components::cells::link;

pub fn sentences(picture: &Picture) -> AnyView {
    let mut items = Vec::new();
    for (position, map_box) in picture.boxes.iter().enumerate() {
        let own = picture.edges.iter().filter(|edge| edge.from == position);
        items.extend(own.filter_map(|edge| sentence(picture, edge)));
        if map_box.is_heading {
            items.push(view! { <li>"Namespace " {named(map_box)}</li> }.into_any());
        } else if !picture.edges.iter().any(|edge| edge.from == position || edge.to == position) {
            items.push(view! { <li>{named(map_box)} " has no links."</li> }.into_any());
        }
    }
    view! { <ul class="sentences">{items}</ul> }.into_any()
}

fn sentence(picture: &Picture, edge: &MapEdge) -> Option<AnyView> {
    let from = named(picture.boxes.get(edge.from)?);
    let to = named(picture.boxes.get(edge.to)?);
    let mut ending = ".".to_owned();
    if edge.broken {
        ending += " The link is broken.";
    }
    if edge.inferred {
        ending += " It is inferred.";
    }
    Some(view! { <li>{from} {format!(" {} ", edge.phrase)} {to} {ending}</li> }.into_any())
}

fn named(map_box: &MapBox) -> AnyView {
    let MapBox { kind, name, health, fault, .. } = map_box;
    let words = match map_box.is_heading {
        true => format!("{kind}: {name}"),
        false if fault.is_empty() => format!("{kind} {name} ({})", health.name()),
        false => format!("{kind} {name} ({}: {fault})", health.name()),
    };
    let Some((id, is_open)) = map_box.fold.clone() else { return link(map_box.key.clone(), words.into_any()) };
    view! {
        <button
            type="button"
            class="link"
            aria-expanded=is_open.to_string()
            data-fold=id.clone()
            on:click=move |_| app().router.toggle(&id)
        >
            {words}
        </button>
    }
    .into_any()
}
