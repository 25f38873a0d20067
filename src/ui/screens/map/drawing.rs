//! The map as a drawing: boxes in columns, and lines between them.

use leptos::prelude::*;

use super::Picture;
use crate::api::view::{MapBox, MapEdge};
use crate::ui::app::app;
use crate::ui::components::cells::{health_class, name};

/// The boxes whose lines are lit: the one under the pointer or the keyboard, or else those of the selection.
#[derive(Clone, Copy)]
struct Attention {
    pointed_at: RwSignal<Option<usize>>,
    chosen: Memo<Option<Vec<usize>>>,
}

impl Attention {
    fn is_chosen(self, position: usize) -> bool {
        self.chosen.read().as_ref().is_some_and(|chosen| chosen.contains(&position))
    }

    fn is_on(self, position: usize) -> bool {
        self.pointed_at.get().map_or_else(|| self.is_chosen(position), |pointed_at| pointed_at == position)
    }
}

pub fn drawing(picture: Picture, chosen: Memo<Option<Vec<usize>>>) -> AnyView {
    let Picture { frame, boxes, edges } = picture;
    let attention = Attention { pointed_at: RwSignal::default(), chosen };
    let heading = |(title, style): (String, String)| view! { <span style=style>{title}</span> };
    let boxes = boxes.into_iter().enumerate().map(|(position, own)| box_view(position, own, attention));
    view! {
        <div class="drawing" style=frame.style>
            <p class="columns">{frame.columns.into_iter().map(heading).collect_view()}</p>
            <div class="boxes">
                <svg aria-hidden="true" viewBox=frame.view_box preserveAspectRatio="none">
                    {edges.into_iter().map(|edge| line(edge, attention)).collect_view()}
                </svg>
                {boxes.collect_view()}
            </div>
        </div>
    }
    .into_any()
}

fn line(edge: MapEdge, attention: Attention) -> AnyView {
    let MapEdge { from, to, broken, inferred, is_dependency, line, mark, .. } = edge;
    let is_lit = move || attention.is_on(from) || attention.is_on(to);
    view! {
        <g class:dependency=is_dependency class:broken=broken class:inferred=inferred class:lit=is_lit>
            <path d=line />
            <path class="mark" d=mark />
        </g>
    }
    .into_any()
}

fn box_view(position: usize, map_box: MapBox, attention: Attention) -> AnyView {
    let MapBox { key, kind, health, inferred, fault, fold, is_heading, style, .. } = map_box;
    let point_at = move |position| attention.pointed_at.set(position);
    view! {
        <button
            type="button"
            class=format!("{} {}", if is_heading { "namespace" } else { "box" }, health.name())
            class:inferred=inferred
            style=style
            aria-expanded=fold.as_ref().map(|(_, is_open)| is_open.to_string())
            aria-current=move || attention.is_chosen(position).then_some("true")
            data-fold=fold.as_ref().map(|(id, _)| id.clone())
            on:click=move |_| match &fold {
                Some((id, _)) => app().router.toggle(id),
                None => app().router.select(&key),
            }
            on:pointerenter=move |_| point_at(Some(position))
            on:pointerleave=move |_| point_at(None)
            on:focus=move |_| point_at(Some(position))
        >
            <span class=health_class(health)>{kind}</span>
            {if is_heading { map_box.name.into_any() } else { name(&map_box.name) }}
            {(!fault.is_empty()).then(|| view! { <span class="fault">{fault}</span> })}
        </button>
    }
    .into_any()
}
