//! Two dumps: which findings are new, resolved or persisting, and what changed.

use leptos::prelude::*;

use crate::api::protocol::Request;
use crate::api::view::{Change, ChangeGroup, Comparison, FindingView, UNCONFIRMED};
use crate::model::health::Health;
use crate::model::words;
use crate::ui::dump::query;
use crate::ui::finding::{Look, finding};
use crate::ui::{Dialog, Shared, app, files, parts};

const CARDS: usize = 200;

#[component]
pub fn Compare() -> impl IntoView {
    let (route, dump) = (app().route, app().dump);
    let is_read = move || dump.compared.with(|other| other.as_ref().is_some_and(|other| other.anything_read));
    let comparison = query::<Comparison>(move || {
        is_read().then(|| Request::Compare { noise: route.has("noise"), swapped: route.has("swap") })
    });
    let problems = move || {
        dump.compared.with(|other| {
            other
                .iter()
                .flat_map(|other| &other.problems)
                .take(3)
                .map(|(path, cause)| format!("{path}: {cause} "))
                .collect::<String>()
        })
    };
    let invitation = || {
        view! {
            <div class="start">
                <div class="target">
                    <h2>"Compare with…"</h2>
                    <p class="quiet">
                        "Drop a second dump here, in any form: a later capture, or another run. The open dump counts as the earlier one, until you swap them."
                    </p>
                    <p class="actions">
                        <files::Choices />
                    </p>
                </div>
            </div>
        }
    };
    view! {
        {parts::hint(problems)}
        <Show when=is_read fallback=invitation>
            <div class="toolbar">
                <span class="count">
                    {move || {
                        comparison.with(|it| it.as_ref().map(|it| format!("{}  →  {}", it.titles.0, it.titles.1)))
                    }}
                </span>
                {parts::button("Swap", move || route.flip("swap"))}
                {parts::switch("Show noise", move || route.has("noise"), move || route.flip("noise"))}
                <span class="gap"></span>
                {parts::button("Hand over…", || app().dialog.set(Some(Dialog::Share(Shared::Comparison))))}
                {parts::button("Stop comparing", move || dump.forget_compared())}
            </div>
            <div class="comparison" tabindex="0" data-primary role="group" aria-label="Comparison">
                {move || comparison.get().map(page)}
            </div>
        </Show>
    }
}

fn page(comparison: Comparison) -> AnyView {
    let Comparison { findings: [new, mut resolved, persisting], unconfirmed, groups, group_count, note, .. } =
        comparison;
    for view in &mut resolved {
        (view.label, view.health) = ("resolved".into(), Health::Recovered);
        view.headline = format!("Before: {}", view.headline).into();
    }
    let cards = |findings: Vec<FindingView>| {
        let more = (findings.len() > CARDS).then(|| format!("The first {CARDS} are shown; the report has them all."));
        view! {
            {findings.into_iter().take(CARDS).map(|view| finding(view, Look::Foreign)).collect_view()}
            {more}
        }
    };
    let verdict = format!(
        "Findings: {} new, {} resolved, {} persisting. {}",
        new.len(),
        resolved.len(),
        persisting.len(),
        match group_count {
            0 => "No object changed.".into(),
            count => format!("Changes in {}.", words::count(count, "place")),
        }
    );
    let listed = |title: &'static str, findings: Vec<FindingView>| {
        (!findings.is_empty()).then(|| {
            view! {
                <section>
                    <h2>{title}</h2>
                    {cards(findings)}
                </section>
            }
        })
    };
    let folded = |(title, findings): (&str, Vec<FindingView>)| {
        let summary = format!("{title} ({})", findings.len());
        (!findings.is_empty()).then(|| {
            view! {
                <details class="change">
                    <summary>{summary}</summary>
                    {cards(findings)}
                </details>
            }
        })
    };
    let cut =
        (group_count > groups.len()).then(|| format!("The first {} are shown; the report has them all.", groups.len()));
    view! {
        <p class="verdict">{verdict}</p>
        {parts::hint(move || note.clone())}
        {listed("New", new)}
        {listed("Resolved", resolved)}
        {folded(("Persisting", persisting))}
        {UNCONFIRMED.into_iter().zip(unconfirmed).map(folded).collect_view()}
        {(!groups.is_empty())
            .then(|| {
                view! {
                    <section>
                        <h2>"What changed"<span class="quiet">{cut}</span></h2>
                        {groups.into_iter().map(group).collect_view()}
                    </section>
                }
            })}
    }
    .into_any()
}

fn group(group: ChangeGroup) -> AnyView {
    let field = |(path, before, after): (String, String, String)| {
        view! {
            <tr>
                <th scope="row">{path}</th>
                <td class="before">{words::shorten(&before, 2000)}</td>
                <td class="after">{words::shorten(&after, 2000)}</td>
            </tr>
        }
    };
    let change = move |Change { what, reference, fields }: Change| {
        let table = (!fields.is_empty()).then(|| {
            view! {
                <table class="fields">
                    <thead>
                        <tr>
                            <th scope="col">"Field"</th>
                            <th scope="col">"Before"</th>
                            <th scope="col">"After"</th>
                        </tr>
                    </thead>
                    <tbody>{fields.into_iter().map(field).collect_view()}</tbody>
                </table>
            }
        });
        view! {
            <h3>
                <span class="quiet">{what}" "</span>
                <code>{reference}</code>
            </h3>
            {table}
        }
    };
    // The fields are laid out only once the group is opened.
    let (opened, changes) = (RwSignal::new(false), group.changes);
    view! {
        <details class="change" on:toggle=move |_| opened.set(true)>
            <summary>
                <code>{group.title}</code>
                " "
                {group.headline}
            </summary>
            {move || opened.get().then(|| changes.iter().cloned().map(change).collect_view())}
        </details>
    }
    .into_any()
}
