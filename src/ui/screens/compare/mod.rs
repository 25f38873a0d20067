//! Two dumps: which findings are new, resolved or persisting, and what changed.

mod changes;
mod findings;

use leptos::prelude::*;

use super::{Badge, Screen, no_keys};
use crate::api::choices::Noise;
use crate::api::protocol::Side;
use crate::api::questions::GetComparison;
use crate::api::route::{Route, ScreenName};
use crate::api::view::Comparison;
use crate::model::words;
use crate::ui::app::{Dialog, Document, app, open_dialog};
use crate::ui::components::controls::{button, switch};
use crate::ui::components::messages::{failure, hint, problem_list};
use crate::ui::connection::Following;
use crate::ui::intake::WaysToGive;

pub static SCREEN: Screen = Screen {
    name: ScreenName::COMPARE,
    title: "Compare",
    key: "c",
    badge: Badge::None,
    filter_prompt: None,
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
                     The open dump counts as the earlier one, until you swap them."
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
    let comparison =
        Following::new(move || router.with(|route| GetComparison { noise: route.noise, earlier: route.earlier }));
    let titles = move || {
        let (earlier, later) = comparison.with(|comparison| comparison.titles.clone())?;
        Some(format!("{earlier}  →  {later}"))
    };
    let shows_noise = move || router.with(|route| route.noise == Noise::Shown);
    view! {
        <div class="toolbar">
            <span class="count">{titles}</span>
            {button("Swap", move || router.go(swap))}
            {switch("Show noise", shows_noise, move || router.go(toggle_noise))}
            <span class="gap"></span>
            {button("Hand over…", || open_dialog(Dialog::HandOver(Document::Comparison)))}
            {button("Stop comparing", || app().connection.forget_compared())}
        </div>
        {failure(comparison)}
        <div class="comparison" tabindex="0" data-primary role="group" aria-label="Comparison">
            {move || comparison.with(page)}
        </div>
    }
}

fn swap(route: &mut Route) {
    route.earlier = match route.earlier {
        Side::Open => Side::Compared,
        Side::Compared => Side::Open,
    };
}

fn toggle_noise(route: &mut Route) {
    route.noise = Noise::shown_if(route.noise == Noise::Hidden);
}

fn page(comparison: &Comparison) -> AnyView {
    let note = comparison.note.clone();
    view! {
        <p class="verdict">{verdict(comparison)}</p>
        {hint(move || Some(note.clone()))}
        {findings::findings(comparison)}
        {(!comparison.groups.is_empty()).then(|| changes::changes(comparison))}
    }
    .into_any()
}

fn verdict(comparison: &Comparison) -> String {
    let [new, resolved, persisting] = comparison.findings.each_ref().map(Vec::len);
    let changes = match comparison.group_count {
        0 => "No object changed.".into(),
        count => format!("Changes in {}.", words::count(count, "place")),
    };
    format!("Findings: {new} new, {resolved} resolved, {persisting} persisting. {changes}")
}

fn only_first(shown: usize, total: usize) -> Option<String> {
    (total > shown).then(|| format!("The first {shown} are shown; the report has them all."))
}
