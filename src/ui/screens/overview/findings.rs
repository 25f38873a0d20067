//! The findings of the overview, in their three groups.

use leptos::prelude::*;

use super::show_more;
use crate::api::view::{FindingView, Overview};
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::finding::{Look, finding_card};

struct Heading {
    title: &'static str,
    meaning: &'static str,
}

/// In the order of [`Overview::groups`].
const HEADINGS: [Heading; 3] = [
    Heading { title: "Active", meaning: "Broken or degraded at capture, causes first." },
    Heading { title: "Worth a look", meaning: "Possibly intended, or without effect so far." },
    Heading { title: "Recovered and past", meaning: "Over by the time of capture." },
];

/// Among so few findings, there is room for the first to start opened.
const FEW_FINDINGS: usize = 3;
/// Whoever pastes needs to see the next command, even where that takes more of the room.
const FEW_PASTED_FINDINGS: usize = 9;

pub fn findings(overview: &Overview) -> AnyView {
    let mut sections = Vec::new();
    for ((findings, count), Heading { title, meaning }) in overview.groups.iter().zip(HEADINGS) {
        if *count == 0 {
            continue;
        }
        let row = |finding: &FindingView| finding_card(finding.clone(), look(finding, overview));
        sections.push(view! {
            <section aria-label=title>
                <h2>{title}<span class="quiet">{format!("{count} · {meaning}")}</span></h2>
                <div class="finding-rows">{findings.iter().map(row).collect_view()}</div>
                {show_more(count - findings.len())}
            </section>
        });
    }
    let hidden = format!("The filter and the namespace above hide {}.", words::count(overview.hidden, "finding"));
    view! {
        {sections}
        {(overview.hidden > 0).then(|| view! { <p class="quiet">{hidden}</p> })}
    }
    .into_any()
}

/// It does not depend on the filter, so that typing opens and closes nothing.
fn look(finding: &FindingView, overview: &Overview) -> Look {
    let total = overview.hidden + overview.groups.iter().map(|(_, count)| count).sum::<usize>();
    let asks_for_more = app().connection.summary.read_untracked().is_pasted && total <= FEW_PASTED_FINDINGS;
    if finding.index == 0 && (total <= FEW_FINDINGS || asks_for_more) { Look::Open } else { Look::Row }
}
