//! The verdict, the ranked findings, and the shape of the dump.

mod findings;
mod shape;

use leptos::prelude::*;

use super::{Badge, FILTER_PROMPT, Screen, no_keys};
use crate::api::questions::GetOverview;
use crate::api::route::ScreenName;
use crate::api::view::Overview;
use crate::ui::app::app;
use crate::ui::components::cells::health_class;
use crate::ui::components::controls::button;
use crate::ui::components::messages::{failure, hint};
use crate::ui::components::next_paste::what_to_paste;
use crate::ui::connection::Following;

pub static SCREEN: Screen = Screen {
    name: ScreenName::OVERVIEW,
    title: "Overview",
    key: "o",
    badge: Badge::ActiveFindings,
    filter_prompt: Some(FILTER_PROMPT),
    view: || view! { <OverviewScreen /> }.into_any(),
    on_key: no_keys,
};

/// How many findings of each group, and how many namespaces, show at first, and how many each "Show more" adds.
const FIRST_LIMIT: usize = 30;
const LIMIT_STEP: usize = 60;

#[component]
fn OverviewScreen() -> impl IntoView {
    let limit = RwSignal::new(FIRST_LIMIT);
    let overview = Following::new(move || GetOverview { scope: app().router.scope(), limit: limit.get() });
    view! {
        {failure(overview)}
        <div class="overview" tabindex="0" data-primary role="group" aria-label="Overview">
            {move || overview.get().map(|overview| untrack(|| page(&overview, limit)))}
        </div>
    }
}

fn page(overview: &Overview, limit: RwSignal<usize>) -> AnyView {
    let remark = overview.hint.clone();
    view! {
        <p class=format!("verdict {}", health_class(overview.health))>{overview.verdict.clone()}</p>
        {hint(move || Some(remark.clone()))}
        {app().connection.summary.read_untracked().wanted.clone().map(what_to_paste)}
        {findings::findings(overview, limit)}
        {shape::shape(overview, limit)}
    }
    .into_any()
}

fn show_more(limit: RwSignal<usize>) -> AnyView {
    button("Show more", move || limit.update(|limit| *limit += LIMIT_STEP))
}
