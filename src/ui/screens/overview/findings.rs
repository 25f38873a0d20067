//! The findings of the overview, in their three groups.

use leptos::prelude::*;

use super::show_more;
use crate::api::view::{FindingView, Overview, Scope};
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

pub fn findings(overview: &Overview, limit: RwSignal<usize>) -> AnyView {
    let total: usize = overview.groups.iter().map(|(_, count)| count).sum();
    let mut sections = Vec::new();
    for ((findings, count), Heading { title, meaning }) in overview.groups.iter().zip(HEADINGS) {
        if *count == 0 {
            continue;
        }
        let cards = findings.iter().map(|finding| finding_card(finding.clone(), look(finding, total))).collect_view();
        sections.push(view! {
            <section aria-label=title>
                <h2>{title}<span class="quiet">{format!("{count} · {meaning}")}</span></h2>
                {cards}
                {(*count > findings.len()).then(|| show_more(limit))}
            </section>
        });
    }
    view! {
        <div class="findings">
            {sections}
            {(total == 0).then(|| view! { <p class="quiet">{why_none()}</p> })}
        </div>
    }
    .into_any()
}

fn look(finding: &FindingView, total: usize) -> Look {
    let is_foremost = finding.index == 0 && finding.active;
    if is_foremost || total == 1 { Look::Open } else { Look::Closed }
}

fn why_none() -> &'static str {
    if app().router.scope() == Scope::default() {
        "No rule found anything to report."
    } else {
        "No finding matches the filter and the namespace above."
    }
}
