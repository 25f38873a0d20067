//! Where the start-up time of a pod, or of each pod of a workload, went.

use leptos::prelude::*;

use crate::api::view::{Cell, PhaseView};
use crate::model::time;
use crate::ui::parts;

pub fn waterfalls(pods: Vec<(Cell, Vec<PhaseView>)>) -> AnyView {
    let end = |phases: &[PhaseView]| phases.iter().map(|phase| phase.start + phase.length).max().unwrap_or(0);
    // All pods share one scale, so that a slow one stands out.
    let scale = pods.iter().map(|(_, phases)| end(phases)).max().unwrap_or(0).max(1) as f64 / 100.0;
    let row = |phase: PhaseView| {
        let place = format!("left: {}%; width: {}%", phase.start as f64 / scale, phase.length as f64 / scale);
        view! {
            <tr title=phase.detail>
                <th scope="row">{phase.step}</th>
                <td class="track">
                    <span class="bar" class:uncertain=phase.uncertain style=place></span>
                </td>
                <td class="number">
                    {format!("{}{}", if phase.uncertain { "~" } else { "" }, time::duration(phase.length))}
                </td>
            </tr>
        }
    };
    let waterfall = |(pod, phases): (Cell, Vec<PhaseView>)| {
        let total = format!(
            " {}{} in all",
            if phases.iter().any(|phase| phase.uncertain) { "about " } else { "" },
            time::duration(end(&phases))
        );
        view! {
            <section>
                <h3>{parts::cell(pod)}<span class="quiet">{total}</span></h3>
                <table class="waterfall">
                    <tbody>{phases.into_iter().map(row).collect_view()}</tbody>
                </table>
            </section>
        }
    };
    view! {
        {pods.into_iter().map(waterfall).collect_view()}
        <p class="quiet">
            "Only the steps that the dump can time are shown. Most times are to the second; hatched ones come from printed ages."
        </p>
    }.into_any()
}
