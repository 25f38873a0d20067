//! Two dumps: what matters first, then their findings, their logs, and every object that changed.

mod part;
mod rows;

use leptos::prelude::*;

use super::{Badge, Screen, no_keys};
use crate::api::choices::Noise;
use crate::api::protocol::Side;
use crate::api::questions::GetComparison;
use crate::api::route::{Route, ScreenName};
use crate::api::view::{ComparedSection, Comparison, ComparisonQuery};
use crate::ui::app::{Dialog, Document, app, open_dialog};
use crate::ui::components::controls::{button, switch};
use crate::ui::components::messages::{failure, hint, nothing, problem_list};
use crate::ui::connection::Following;
use crate::ui::intake::WaysToGive;

pub static SCREEN: Screen = Screen {
    name: ScreenName::COMPARE,
    title: "Compare",
    key: "c",
    badge: Badge::None,
    filter_prompt: Some("Filter: a name, field or value, -not, kind:, added, removed"),
    view: || view! { <CompareScreen /> }.into_any(),
    on_key: no_keys,
};

const PROBLEMS_SHOWN: usize = 3;

#[component]
fn CompareScreen() -> impl IntoView {
    let compared = app().connection.compared;
    let is_read = move || compared.read().as_ref().is_some_and(|summary| summary.anything_read);
    let problems = move || {
        let summary = compared.get().filter(|summary| !summary.problems.is_empty())?;
        Some(view! {
            <div class="hint" role="status">
                {problem_list(&summary.problems, PROBLEMS_SHOWN)}
            </div>
        })
    };
    view! {
        {problems}
        <Show when=is_read fallback=Invitation>
            <TwoDumps />
        </Show>
    }
}

#[component]
fn Invitation() -> impl IntoView {
    view! {
        <div class="start">
            <div class="target">
                <h2>"Compare with…"</h2>
                <p class="quiet">
                    "Drop a second dump here, in any form: a later capture, or another run. \
                     The open dump counts as the earlier one, until you swap them. \
                     A further drop replaces the second dump."
                </p>
                <p class="actions">
                    <WaysToGive />
                </p>
            </div>
        </div>
    }
}

#[component]
fn TwoDumps() -> impl IntoView {
    let router = app().router;
    let query =
        |route: &Route| ComparisonQuery { noise: route.noise, earlier: route.earlier, scope: route.scope.clone() };
    let comparison = Following::new(move || GetComparison { query: router.with(query) });
    let titles = move || {
        let (earlier, later) = comparison.with(|comparison| comparison.titles.clone())?;
        Some(format!("{earlier}  →  {later}"))
    };
    let shows_noise = move || router.with(|route| route.noise == Noise::Shown);
    let content = move || match comparison.exchange() {
        Some((GetComparison { query }, comparison)) => untrack(|| page(comparison, query)),
        None if comparison.failure().is_none() => nothing("Comparing…"),
        None => ().into_any(),
    };
    view! {
        <div class="toolbar">
            <span class="count dumps">{titles}</span>
            {button("Swap", move || router.go(swap))}
            {switch("Show noise", shows_noise, move || router.go(toggle_noise))}
            {button("Hand over…", || open_dialog(Dialog::HandOver(Document::Comparison)))}
            {button("Stop comparing", || app().connection.forget_compared())}
        </div>
        {failure(comparison)}
        {hint(move || comparison.with(|comparison| comparison.hint.clone()))}
        <div class="comparison" tabindex="0" data-primary role="group" aria-label="Comparison">
            {content}
        </div>
    }
}

fn swap(route: &mut Route) {
    route.earlier = match route.earlier {
        Side::Open => Side::Compared,
        Side::Compared => Side::Open,
    };
    route.toggled.clear();
}

fn toggle_noise(route: &mut Route) {
    route.noise = Noise::shown_if(route.noise == Noise::Hidden);
}

fn page(comparison: Comparison, query: ComparisonQuery) -> AnyView {
    let Comparison { warning, verdict, sections, .. } = comparison;
    let query = StoredValue::new(query);
    let section = |ComparedSection { title, remark, content }| {
        view! {
            <section aria-label=title.clone()>
                <h2>{title.clone()} " " <span class="quiet">{remark}</span></h2>
                {part::part(content, query)}
            </section>
        }
    };
    view! {
        {(!warning.is_empty()).then(|| view! { <p class="apart" role="note">{warning}</p> })}
        <p class="verdict">{verdict}</p>
        {sections.into_iter().map(section).collect_view()}
    }
    .into_any()
}
