//! Objects as boxes, each of which opens its object.

use leptos::prelude::*;

use crate::api::view::{Tile, Tiles};
use crate::ui::components::cells::{health_class, link, name};

pub fn tiles(tiles: &Tiles) -> AnyView {
    view! {
        <div class="tiles">
            {tiles.shown.iter().map(tile).collect_view()}
            {(tiles.more > 0).then(|| view! { <span class="quiet">{format!("and {} more", tiles.more)}</span> })}
        </div>
    }
    .into_any()
}

fn tile(tile: &Tile) -> AnyView {
    let content = view! {
        <span class=health_class(tile.name.health.unwrap_or_default())>{tile.kind.clone()}</span>
        {name(&tile.name.text)}
        <span class="note">{tile.note.clone()}</span>
    };
    link(tile.name.link.clone().unwrap_or_default(), content.into_any())
}
