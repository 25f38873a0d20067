//! The findings of two dumps, by what became of them.

use leptos::prelude::*;

use super::only_first;
use crate::api::view::{Comparison, FindingView, UNCONFIRMED};
use crate::ui::components::finding::{Look, finding_card};

/// In each group.
const MOST_CARDS: usize = 200;

pub fn findings(comparison: &Comparison) -> AnyView {
    let [new, resolved, persisting] = &comparison.findings;
    let unconfirmed = UNCONFIRMED.iter().zip(&comparison.unconfirmed);
    view! {
        {listed("New", new, Look::Foreign)}
        {listed("Resolved", resolved, Look::Resolved)}
        {folded("Persisting", persisting)}
        {unconfirmed.map(|(title, findings)| folded(title, findings)).collect_view()}
    }
    .into_any()
}

fn listed(title: &'static str, findings: &[FindingView], look: Look) -> Option<AnyView> {
    if findings.is_empty() {
        return None;
    }
    let section = view! {
        <section>
            <h2>{title}</h2>
            {cards(findings, look)}
        </section>
    };
    Some(section.into_any())
}

fn folded(title: &str, findings: &[FindingView]) -> Option<AnyView> {
    if findings.is_empty() {
        return None;
    }
    let details = view! {
        <details class="change">
            <summary>{format!("{title} ({})", findings.len())}</summary>
            {cards(findings, Look::Foreign)}
        </details>
    };
    Some(details.into_any())
}

fn cards(findings: &[FindingView], look: Look) -> AnyView {
    view! {
        {findings.iter().take(MOST_CARDS).map(|finding| finding_card(finding.clone(), look)).collect_view()}
        {only_first(MOST_CARDS, findings.len())}
    }
    .into_any()
}
