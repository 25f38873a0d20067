//! An opened finding: its chain from root to symptoms, its proof, and what to do next.

use leptos::prelude::*;

use super::{Fold, Look, tiles, written};
use crate::api::view::{FindingView, Place, Proof};
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::cells::{cell, link};
use crate::ui::components::fields::changed_fields;
use crate::ui::components::next_paste::{Unfolding, next_paste};
use crate::ui::components::times::{brief_time_text, time_in_sentence};

pub fn body(finding: &FindingView, look: Look) -> AnyView {
    let (details, capture) = (finding.details.clone(), finding.capture);
    let prose = move || {
        let sentences = details.iter().map(|detail| detail.written(|at| time_in_sentence(at, capture)) + ". ");
        sentences.collect::<String>()
    };
    // Whoever has pasted a few lines needs the next command more than the proof of what they pasted.
    let is_wanted = look == Look::Open && app().connection.summary.read_untracked().is_pasted;
    let label = if finding.chain.len() > 1 { "From root to symptoms" } else { "Affected" };
    view! {
        <div class="finding-body">
            <p>{prose}</p>
            {is_wanted.then(|| commands(finding, Unfolding::AtOnce))}
            <div class="chain" role="group" aria-label=label>{finding.chain.iter().map(tiles).collect_view()}</div>
            {changed_fields(finding.change.as_slice())}
            <ul class="evidence" aria-label="Proof">{finding.proofs.iter().map(proof).collect_view()}</ul>
            {answers(finding)}
            {(!is_wanted).then(|| commands(finding, Unfolding::OnRequest))}
            {(!finding.consequences.is_empty()).then(|| consequences(finding))}
        </div>
    }
    .into_any()
}

fn commands(finding: &FindingView, mut unfolding: Unfolding) -> AnyView {
    let item = |next: &String| next_paste(next.clone(), std::mem::replace(&mut unfolding, Unfolding::OnRequest));
    view! { <ul class="commands">{finding.next.iter().map(item).collect_view()}</ul> }.into_any()
}

fn proof(proof: &Proof) -> AnyView {
    let when = proof.when;
    view! {
        <li class:log=proof.place.is_log>
            {text_link(proof.title.clone(), proof.place.clone())}
            <span class="quiet">
                {move || when.map(|when| brief_time_text(when) + " · ")}
                {proof.source.clone()}
            </span>
            <code>{proof.excerpt.clone()}</code>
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
    let summary = format!("It takes in {}", words::count(finding.consequence_count, "finding"));
    let fold = Fold::new(format!("within:{}", finding.id), Look::Row);
    let finding = finding.clone();
    fold.view(summary.into_any(), Box::new(move || consequence_list(&finding)))
}

fn consequence_list(finding: &FindingView) -> AnyView {
    let mut items = Vec::new();
    for (subject, headline) in &finding.consequences {
        items.push(link(subject.link.clone().unwrap_or_default(), written(headline, finding).into_any()));
    }
    let unlisted = finding.consequence_count - items.len();
    if unlisted > 0 {
        items.push(format!("and {unlisted} more, which the JSON report lists").into_any());
    }
    view! { <ul class="consequences">{items.into_iter().map(|item| view! { <li>{item}</li> }).collect_view()}</ul> }
        .into_any()
}

fn answers(finding: &FindingView) -> Option<AnyView> {
    let logs = finding.next_logs.iter().map(|(text, place)| text_link(text.clone(), place.clone()));
    let links: Vec<AnyView> = logs.chain(finding.next_objects.iter().cloned().map(cell)).collect();
    (!links.is_empty()).then(|| view! { <p class="answers">"Open next:" {links}</p> }.into_any())
}
