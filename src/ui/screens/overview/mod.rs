//! The incident at a glance: the verdict, a strip of time, the ranked findings, and the shape of the dump.

mod findings;
mod shape;
mod strip;

use leptos::prelude::*;

use super::{Badge, FILTER_PROMPT, Screen, no_keys};
use crate::api::questions::GetOverview;
use crate::api::route::{Route, ScreenName};
use crate::api::view::Overview;
use crate::ui::app::app;
use crate::ui::components::cells::{cell, health_class};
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

/// How many faults show at first, and how many each "Show more" adds. Lesser things follow in proportion.
const FIRST_LIMIT: usize = 30;
const LIMIT_STEP: usize = 60;
/// Stands among the route's toggled ids, once for each "Show more".
const MORE: &str = "more";

fn limit(route: &Route) -> usize {
    FIRST_LIMIT + LIMIT_STEP * route.toggled.iter().filter(|id| *id == MORE).count()
}

#[component]
fn OverviewScreen() -> impl IntoView {
    let overview =
        Following::new(|| app().router.with(|route| GetOverview { scope: route.scope.clone(), limit: limit(route) }));
    view! {
        {failure(overview)}
        <div class="overview" tabindex="0" data-primary role="group" aria-label="Overview">
            {move || overview.get().map(|overview| untrack(|| page(&overview)))}
        </div>
    }
}

fn page(overview: &Overview) -> AnyView {
    let remark = overview.hint.clone();
    view! {
        <header>
            <p class=format!("verdict {}", health_class(overview.health))>{overview.verdict.clone()}</p>
            {(!overview.cluster.is_empty()).then(|| cluster_line(overview))}
            <p class="unchecked quiet">{overview.caveat.clone()}</p>
            {hint(move || Some(remark.clone()))}
        </header>
        {strip::strip(&overview.strip)}
        <div class="findings">
            {findings::findings(overview)}
            {(!overview.files.is_empty()).then(|| shape::files(overview))}
            {app().connection.summary.read_untracked().wanted.clone().map(what_to_paste)}
        </div>
        {shape::shape(overview)}
    }
    .into_any()
}

fn cluster_line(overview: &Overview) -> AnyView {
    view! {
        <a class="cluster-line" href=|| app().router.href_of(ScreenName::CLUSTER)>
            <span>"Cluster:"</span>
            {overview.cluster.iter().cloned().map(cell).collect_view()}
        </a>
    }
    .into_any()
}

fn show_more(left_out: usize) -> Option<AnyView> {
    let more = || {
        view! {
            <p class="more quiet">
                {button("Show more", || app().router.adjust(|route| route.toggled.push(MORE.into())))}
                {format!("{left_out} not shown")}
            </p>
        }
    };
    (left_out > 0).then(|| more().into_any())
}
