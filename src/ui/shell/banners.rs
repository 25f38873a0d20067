//! What the user should know whatever screen they are on.

use leptos::prelude::*;
use wasm_bindgen::prelude::Closure;

use crate::api::route::ScreenName;
use crate::ui::app::app;
use crate::ui::components::controls::button;
use crate::ui::components::messages::{hint, problem_list};
use crate::ui::{browser, screens};

const PROBLEMS_SHOWN: usize = 3;

#[component]
pub fn NewVersion() -> impl IntoView {
    let is_offered = RwSignal::new(false);
    browser::on_update(Closure::<dyn Fn()>::new(move || is_offered.set(true)).into_js_value());
    view! {
        <Show when=move || is_offered.get()>
            <p class="banner" role="status">
                "A new version of dumpscope is ready. An open dump stays open here."
                {button("Open the new version", || browser::apply_update(app().connection.has_files()))}
                {button("Later", move || is_offered.set(false))}
            </p>
        </Show>
    }
}

#[component]
pub fn SilentWorker() -> impl IntoView {
    let connection = app().connection;
    view! {
        <Show when=move || connection.is_silent.get()>
            <p class="banner degraded" role="alert">
                "The worker has not answered for a while. It may be busy with a large dump, or it may have stopped."
                {button("Start it again", move || connection.restart())}
            </p>
        </Show>
    }
}

#[component]
pub fn UnreadFiles() -> impl IntoView {
    let summary = app().connection.summary;
    let is_shown = RwSignal::new(!summary.read().problems.is_empty());
    view! {
        <Show when=move || is_shown.get()>
            <div class="banner degraded" role="status">
                {problem_list(&summary.read_untracked().problems, PROBLEMS_SHOWN)}
                {button("Sources", || app().router.show(ScreenName::SOURCES, |_| {}))}
                {button("Dismiss", move || is_shown.set(false))}
            </div>
        </Show>
    }
}

#[component]
pub fn LinkNotUnderstood() -> impl IntoView {
    let router = app().router;
    hint(move || {
        let screen = router.with(|route| route.screen.clone());
        if screens::named(&screen).is_none() {
            return Some(format!("The link names a screen, “{}”, that this version does not have.", screen.as_str()));
        }
        let parameters = router.not_understood.read().join(", ");
        (!parameters.is_empty()).then(|| {
            format!("Part of the link was not understood, and is left out: {parameters}. It may have been cut short.")
        })
    })
}
