//! Where the start-up time of a pod, or of each pod of a workload, went.

use leptos::prelude::*;

use crate::api::view::{Cell, PhaseView};
use crate::model::time::{self, Time};
use crate::ui::components::cells::cell;

pub fn waterfalls(pods: &[(Cell, Vec<PhaseView>)]) -> AnyView {
    // All pods share one scale, so that a slow one stands out.
    let longest = pods.iter().map(|(_, phases)| total(phases)).fold(1, Time::max);
    view! {
        {pods.iter().map(|(pod, phases)| waterfall(pod, phases, longest)).collect_view()}
        <p class="quiet">
            "Only the steps that the dump can time are shown. Most times are to the second; \
             hatched ones come from printed ages."
        </p>
    }
    .into_any()
}

fn total(phases: &[PhaseView]) -> Time {
    phases.iter().map(|phase| phase.start + phase.length).max().unwrap_or(0)
}

fn waterfall(pod: &Cell, phases: &[PhaseView], longest: Time) -> AnyView {
    let about = if phases.iter().any(|phase| phase.uncertain) { "about " } else { "" };
    let total = format!(" {about}{} in all", time::duration(total(phases)));
    view! {
        <section>
            <h3>{cell(pod.clone())}<span class="quiet">{total}</span></h3>
            <table class="waterfall">
                <tbody>{phases.iter().map(|phase| row(phase, longest)).collect_view()}</tbody>
            </table>
        </section>
    }
    .into_any()
}

fn row(phase: &PhaseView, longest: Time) -> AnyView {
    let percent = |span: Time| span as f64 / longest as f64 * 100.0;
    let extent = format!("left: {}%; width: {}%", percent(phase.start), percent(phase.length));
    let about = if phase.uncertain { "~" } else { "" };
    view! {
        <tr title=phase.detail.clone()>
            <th scope="row">{phase.step.clone()}</th>
            <td class="track">
                <span class="bar" class:uncertain=phase.uncertain style=extent></span>
            </td>
            <td class="number">{format!("{about}{}", time::duration(phase.length))}</td>
        </tr>
    }
    .into_any()
}
