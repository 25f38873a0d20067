//! A cell that is drawn: the marks of containers, restarts over time, the steps of a path, a gauge.

use leptos::prelude::*;

use crate::api::view::{Figure, Piece};
use crate::ui::components::cells::health_class;

pub fn figure(figure: &Figure) -> AnyView {
    let mut beside = Vec::new();
    let mut on_track = Vec::new();
    for own in &figure.pieces {
        if own.extent.is_some() { &mut on_track } else { &mut beside }.push(piece(own));
    }
    let label = figure.description.clone();
    let track =
        (!on_track.is_empty()).then(|| view! { <span class="track" role="img" aria-label=label>{on_track}</span> });
    view! { <span class="figure">{beside}{track}</span> }.into_any()
}

fn piece(piece: &Piece) -> AnyView {
    let health = match (piece.health, piece.extent) {
        (Some(health), None) => health_class(health),
        (Some(health), Some(_)) => health.name().into(),
        (None, _) => String::new(),
    };
    let label = Some(piece.label.clone()).filter(|label| !label.is_empty());
    view! {
        <span
            class=format!("as-{} {health}", <&str>::from(piece.shape))
            style=piece.extent.map(|(start, end)| format!("left: {start}%; right: calc(100% - {end}%)"))
            role=label.as_ref().map(|_| "img")
            aria-label=label.clone()
            title=label.clone()
        >
            {piece.text.clone()}
        </span>
    }
    .into_any()
}
