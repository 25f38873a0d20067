//! One finding: what broke, what it took with it, the evidence, and what to do next.

use leptos::prelude::*;

use super::cells::{cell, health_class, link};
use super::controls::button;
use super::fields::changed_fields;
use super::next_paste::{Unfolding, next_paste};
use super::times::time_in_sentence;
use crate::api::route::{ScreenName, ScreenView};
use crate::api::view::{FindingView, Place, When};
use crate::model::health::Health;
use crate::model::sentence::Sentence;
use crate::model::time::{MINUTE, SECOND, Time};
use crate::model::words;
use crate::ui::app::{Dialog, Document, app, open_dialog};

/// How much "Minute before" shows of what came after, so that the moment itself is not at the very edge.
const AFTERMATH: Time = 5 * SECOND;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// With its evidence showing.
    Open,
    Closed,
    /// Of the dump that is only compared with, into which nothing links.
    Foreign,
    /// Foreign, and gone from the later dump. Its words must not read as of now.
    Resolved,
}

impl Look {
    fn has_links(self) -> bool {
        matches!(self, Self::Open | Self::Closed)
    }
}

pub fn finding_card(mut finding: FindingView, look: Look) -> AnyView {
    if look == Look::Resolved {
        finding.label = "resolved".into();
        finding.health = Health::Recovered;
    }
    let class = format!("finding {}", finding.health.name());
    let header = header(&finding, look);
    let chain = (finding.active && finding.chain.len() > 1).then(|| finding.chain.join("  →  "));
    let change = changed_fields(finding.change.as_slice());
    let finding = StoredValue::new(finding);
    view! {
        <article class=class>
            {header}
            <p>{(look == Look::Resolved).then_some("Before: ")} {move || finding.with_value(prose)}</p>
            {change}
            {chain.map(|chain| view! { <p class="chain">{chain}</p> })}
            {look.has_links().then(|| folded_grounds(finding, look))}
        </article>
    }
    .into_any()
}

fn written(sentence: &Sentence, finding: &FindingView) -> String {
    let capture = finding.broke.map(|when| when.at + when.ago);
    sentence.written(|at| time_in_sentence(at, capture))
}

fn prose(finding: &FindingView) -> String {
    let mut prose = String::new();
    for sentence in std::iter::once(&finding.headline).chain(&finding.details) {
        prose += &written(sentence, finding);
        prose += ". ";
    }
    prose
}

fn header(finding: &FindingView, look: Look) -> AnyView {
    let title = finding.subject.text.clone().into_any();
    let subject = match &finding.subject.link {
        Some(key) if look.has_links() => link(key.clone(), title),
        _ => title,
    };
    view! {
        <header>
            <span class=health_class(finding.health)>{finding.label.clone()}</span>
            <h3>{subject}</h3>
            <code title=finding.explanation.clone()>{finding.name.clone()}</code>
            <span class="finding-actions">{look.has_links().then(|| actions(finding))}</span>
        </header>
    }
    .into_any()
}

fn actions(finding: &FindingView) -> AnyView {
    let document = Document::Finding(finding.index);
    let has_logs = app().connection.summary.read_untracked().logs > 0;
    view! {
        {finding.broke.map(|when| button("Minute before", move || show_minute_before(when)))}
        {finding.broke.filter(|when| when.at > 0 && has_logs).map(|when| button("Logs", move || show_logs_before(when)))}
        {button("Copy…", move || open_dialog(Dialog::HandOver(document)))}
    }
    .into_any()
}

fn minute_before(when: When) -> (Time, Time) {
    (when.at - when.slack - MINUTE, when.at + AFTERMATH)
}

fn show_logs_before(when: When) {
    app().router.show(ScreenName::LOGS, |route| {
        route.range = Some(minute_before(when));
        route.with_events = true;
        route.selection.clear();
    });
}

fn show_minute_before(when: When) {
    app().router.show(ScreenName::TIMELINE, |route| {
        route.range = Some(minute_before(when));
        // A time that is only an age has no place among the lines of logs.
        route.view = if when.at > 0 { ScreenView::Logs } else { ScreenView::Usual };
        route.selection.clear();
    });
}

/// Drawn when first opened: a page of findings would hold thousands of these elements.
fn folded_grounds(finding: StoredValue<FindingView>, look: Look) -> AnyView {
    let was_opened = RwSignal::new(look == Look::Open);
    let title = if finding.with_value(|finding| finding.active) { "Evidence and next steps" } else { "Evidence" };
    view! {
        <details open=look == Look::Open on:toggle=move |_| was_opened.set(true)>
            <summary>{title}</summary>
            {move || was_opened.get().then(|| finding.with_value(|finding| grounds(finding, look)))}
        </details>
    }
    .into_any()
}

fn grounds(finding: &FindingView, look: Look) -> AnyView {
    let evidence = finding.evidence.iter().map(|(text, place)| evidence(text.clone(), place.clone())).collect_view();
    let is_wanted = look == Look::Open && finding.index == 0 && app().connection.summary.read_untracked().is_pasted;
    let unfolding = |position| if is_wanted && position == 0 { Unfolding::AtOnce } else { Unfolding::OnRequest };
    let commands = finding
        .next
        .iter()
        .enumerate()
        .map(|(position, next)| next_paste(next.clone(), unfolding(position)))
        .collect_view();
    view! {
        <ul class="evidence">{evidence}</ul>
        {(!finding.consequences.is_empty()).then(|| consequences(finding))}
        {(!finding.affected.is_empty()).then(|| affected(finding))}
        {answers(finding)}
        {(!finding.next.is_empty()).then(|| view! { <ul class="commands">{commands}</ul> })}
    }
    .into_any()
}

fn evidence(text: String, place: Place) -> AnyView {
    let file_name = place.title.rsplit('/').next().unwrap_or_default().to_owned();
    view! {
        <li>
            {text_link(text, place)}
            " "
            <span class="quiet">{file_name}</span>
        </li>
    }
    .into_any()
}

fn text_link(text: String, place: Place) -> AnyView {
    view! {
        <button type="button" class="link" on:click=move |_| app().router.open_text(&place)>
            {text}
        </button>
    }
    .into_any()
}

fn consequences(finding: &FindingView) -> AnyView {
    let mut items = Vec::new();
    for (subject, headline) in &finding.consequences {
        let headline = written(headline, finding).into_any();
        items.push(match &subject.link {
            Some(key) => link(key.clone(), headline),
            None => headline,
        });
    }
    let unlisted = finding.consequence_count - items.len();
    if unlisted > 0 {
        items.push(format!("and {unlisted} more, which the JSON report lists").into_any());
    }
    view! {
        <details class="consequences" open=finding.active>
            <summary>{format!("It takes in {}", words::count(finding.consequence_count, "finding"))}</summary>
            <ul>{items.into_iter().map(|item| view! { <li>{item}</li> }).collect_view()}</ul>
        </details>
    }
    .into_any()
}

fn answers(finding: &FindingView) -> Option<AnyView> {
    let logs = finding.next_logs.iter().map(|(text, place)| text_link(text.clone(), place.clone()));
    let links: Vec<AnyView> = logs.chain(finding.next_objects.iter().cloned().map(cell)).collect();
    (!links.is_empty()).then(|| view! { <p class="answers">"Open next:" {links}</p> }.into_any())
}

fn affected(finding: &FindingView) -> AnyView {
    let unlisted = finding.affected_count.saturating_sub(finding.affected.len());
    view! {
        <p class="affected">
            {finding.affected.iter().cloned().map(cell).collect_view()}
            {(unlisted > 0).then(|| format!("and {unlisted} more"))}
        </p>
    }
    .into_any()
}
