//! One finding: what broke, what it took with it, the evidence, and what to do next.

use leptos::prelude::*;

use super::route::Screen;
use super::{Dialog, Shared, app, browser, parts};
use crate::api::view::{Cell, FindingView, Place, When};
use crate::model::time::{MINUTE, SECOND};

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// With its evidence showing.
    Open,
    Closed,
    /// Of the dump that is only compared with, into which nothing links.
    Foreign,
}

fn show_minute_before(when: When) {
    let (from, to) = (when.at - when.slack - MINUTE, when.at + 5 * SECOND);
    app().route.show(Screen::Timeline, &[("from", &from.to_string()), ("to", &to.to_string()), ("sel", "")]);
}

pub fn finding(finding: FindingView, look: Look) -> AnyView {
    let FindingView {
        index,
        name,
        label,
        health,
        active,
        headline,
        details,
        explanation,
        subject,
        chain,
        affected,
        affected_count,
        evidence,
        next,
        broke,
    } = finding;
    let own = look != Look::Foreign;
    let subject = match subject.link.filter(|_| own) {
        Some(key) => parts::link(key, subject.text.into_any()),
        None => subject.text.into_any(),
    };
    // Drawn when first opened: a page of findings holds thousands of these elements.
    let opened = RwSignal::new(look == Look::Open);
    let details = own.then(|| {
        view! {
            <details open=look == Look::Open on:toggle=move |_| opened.set(true)>
                <summary>{if active { "Evidence and next steps" } else { "Evidence" }}</summary>
                {move || {
                    opened.get().then(|| grounds(evidence.clone(), affected.clone(), affected_count, next.clone()))
                }}
            </details>
        }
    });
    view! {
        <article class=format!("finding {}", health.name())>
            <header>
                <span class=parts::health_class(health)>{label}</span>
                <h3>{subject}</h3>
                <code title=explanation>{name}</code>
                <span class="finding-actions">
                    {broke.filter(|_| own).map(|when| parts::button("Minute before", move || show_minute_before(when)))}
                    {own
                        .then(|| parts::button(
                            "Copy…",
                            move || app().dialog.set(Some(Dialog::Share(Shared::Finding(index)))),
                        ))}
                </span>
            </header>
            <p>{[headline].iter().chain(&details).map(|sentence| format!("{sentence}. ")).collect::<String>()}</p>
            {(active && chain.len() > 1).then(|| view! { <p class="chain">{chain.join("  →  ")}</p> })}
            {details}
        </article>
    }
    .into_any()
}

fn grounds(evidence: Vec<(String, Place)>, affected: Vec<Cell>, affected_count: usize, next: Vec<String>) -> AnyView {
    let proof = |(text, place): (String, Place)| {
        let file = place.title.rsplit('/').next().unwrap_or("").to_owned();
        view! {
            <li>
                <button type="button" class="link" on:click=move |_| app().route.open_text(&place)>
                    {text}
                </button>
                " "
                <span class="quiet">{file}</span>
            </li>
        }
    };
    let command = |command: String| {
        view! {
            <li>
                <code>{command.clone()}</code>
                {parts::button("Copy", move || browser::copy(command.clone()))}
            </li>
        }
    };
    let more = (affected_count > affected.len()).then(|| format!("and {} more", affected_count - affected.len()));
    view! {
        <ul class="evidence">{evidence.into_iter().map(proof).collect_view()}</ul>
        {(!affected.is_empty())
            .then(|| view! { <p class="affected">{affected.into_iter().map(parts::cell).collect_view()}{more}</p> })}
        {(!next.is_empty()).then(|| view! { <ul class="commands">{next.into_iter().map(command).collect_view()}</ul> })}
    }
    .into_any()
}
