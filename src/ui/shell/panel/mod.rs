//! The panel at the right: the selected object, event or file, or a stretch of the user's text.

mod detail;
mod grip;
mod journal;
mod revisions;
mod startup;
mod tabs;
mod texts;
mod yaml;

use leptos::html::Aside;
use leptos::prelude::*;

use crate::api::questions::GetDetail;
use crate::api::route::Route;
use crate::api::view::Place;
use crate::ui::app::app;
use crate::ui::browser;
use crate::ui::components::controls::switch;
use crate::ui::components::messages::{failure, nothing};
use crate::ui::components::text::{TextView, TextViewer};
use crate::ui::connection::Following;

pub fn close() {
    app().router.go(Route::close_panel);
    browser::focus_screen();
}

#[component]
pub fn Panel() -> impl IntoView {
    let router = app().router;
    let is_open = router.memo(|route| !route.selection.is_empty() || route.text.is_some());
    let text = router.memo(|route| route.text.clone());
    let node = NodeRef::<Aside>::new();
    let width = RwSignal::new(None::<i32>);
    let content = move || match text.get() {
        Some(place) => view! { <LinkedText place /> }.into_any(),
        None => view! { <Selection /> }.into_any(),
    };
    view! {
        <Show when=move || is_open.get()>
            <aside
                class="panel"
                class:wide=move || router.with(|route| route.wide)
                aria-label="Details"
                node_ref=node
                style=move || width.get().map(|width| format!("--panel: {width}px"))
            >
                <grip::Grip panel=node width />
                {content}
            </aside>
        </Show>
    }
}

#[component]
fn LinkedText(place: Place) -> impl IntoView {
    let named_in_link = place.file.clone();
    let viewer = TextViewer::new(place);
    let title = viewer.title();
    let title = move || title.get().unwrap_or_else(|| named_in_link.clone());
    view! {
        {heading("Text".into(), title.into_any())}
        <TextView viewer />
    }
}

#[component]
fn Selection() -> impl IntoView {
    let key = app().router.memo(|route| route.selection.clone());
    let detail =
        Following::optional(move || Some(key.get()).filter(|key| !key.is_empty()).map(|key| GetDetail { key }));
    let content = move || match detail.exchange() {
        Some((GetDetail { key }, Some(detail))) => view! { <detail::DetailView key detail /> }.into_any(),
        Some((GetDetail { key }, None)) => view! {
            {heading(String::new(), key.into_any())}
            {nothing("This dump holds nothing of that name.")}
        }
        .into_any(),
        None if detail.failure().is_some() => heading(String::new(), key.get_untracked().into_any()),
        None => ().into_any(),
    };
    view! {
        {content}
        {failure(detail)}
    }
}

fn heading(kind: String, title: AnyView) -> AnyView {
    let router = app().router;
    let is_wide = move || router.with(|route| route.wide);
    view! {
        <header>
            <p class="toolbar">
                <span class="quiet kind">{kind}</span>
                <span class="gap"></span>
                {switch("Full width", is_wide, move || router.go(|route| route.wide = !route.wide))}
                <button type="button" aria-label="Close the panel" on:click=|_| close()>
                    "✕"
                </button>
            </p>
            <h2>{title}</h2>
        </header>
    }
    .into_any()
}
