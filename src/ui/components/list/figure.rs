//! A cell that is drawn: the marks of containers, restarts over time, the steps of a path, a gauge.

use leptos::prelude::*;

use crate::api::view::{Figure, Piece};
use crate::ui::components::cells::health_class;

pub fn figure(figure: &Figure) -> AnyView {
    let (mut beside, mut marks, mut on_track) = (Vec::new(), Vec::new(), Vec::new());
    for own in &figure.pieces {
        // What follows the first mark goes with the marks, which may take two lines.
        let is_mark = !own.label.is_empty() || !marks.is_empty();
        match own.extent {
            Some(_) => on_track.push(piece(own)),
            None if is_mark => marks.push(piece(own)),
            None => beside.push(piece(own)),
        }
    }
    let marks = (!marks.is_empty()).then(|| view! { <span class="units">{marks}</span> });
    let label = figure.description.clone();
    let track =
        (!on_track.is_empty()).then(|| view! { <span class="track" role="img" aria-label=label>{on_track}</span> });
    view! { <span class="figure">{beside}{marks}{track}</span> }.into_any()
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
