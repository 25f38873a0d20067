//! The map as text: a sentence for each link.

use std::collections::BTreeSet;

use leptos::prelude::*;

use crate::api::view::{Map, MapBox, MapEdge};
use crate::ui::components::cells::link;

pub fn sentences(map: &Map) -> AnyView {
    let linked: BTreeSet<usize> = map.edges.iter().flat_map(|edge| [edge.from, edge.to]).collect();
    let mut items: Vec<AnyView> = map.edges.iter().filter_map(|edge| sentence(map, edge)).collect();
    for (index, map_box) in map.boxes.iter().enumerate() {
        if !linked.contains(&index) {
            items.push(view! { <li>{named(map_box)} " has no links."</li> }.into_any());
        }
    }
    view! { <ul class="sentences">{items}</ul> }.into_any()
}

fn sentence(map: &Map, edge: &MapEdge) -> Option<AnyView> {
    let from = named(map.boxes.get(edge.from)?);
    let to = named(map.boxes.get(edge.to)?);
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
    link(map_box.key.clone(), format!("{} {} ({})", map_box.kind, map_box.name, map_box.health.name()).into_any())
}
