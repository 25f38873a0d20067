//! Beside the findings: what the dump holds, what each of its few files shows, and how each namespace's pods are doing.

use itertools::Itertools;
use leptos::prelude::*;

use super::show_more;
use crate::api::route::ScreenName;
use crate::api::view::{FileStory, Overview};
use crate::model::health::Health;
use crate::model::sentence::Sentence;
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::cells::{self, cell};
use crate::ui::components::finding::tiles;
use crate::ui::components::times::time_in_sentence;

pub fn shape(overview: &Overview) -> AnyView {
    let fact = |(name, value): &(String, Sentence)| {
        view! {
            <dt>{name.clone()}</dt>
            <dd>{in_chosen_zone(value, "")}</dd>
        }
    };
    view! {
        <div class="shape">
            <section>
                <h2>"This dump"</h2>
                <dl>{overview.facts.iter().map(fact).collect_view()}</dl>
            </section>
            {(!overview.namespaces.is_empty()).then(|| pods(overview))}
        </div>
    }
    .into_any()
}

fn in_chosen_zone(sentence: &Sentence, end: &'static str) -> AnyView {
    let sentence = sentence.clone();
    (move || sentence.written(|at| time_in_sentence(at, None)) + end).into_any()
}

pub fn files(overview: &Overview) -> AnyView {
    let story = |story: &FileStory| {
        view! {
            <div class="story">
                <h3>{cell(story.name.clone())}</h3>
                <p>{story.sentences.iter().map(|sentence| in_chosen_zone(sentence, ". ")).collect_view()}</p>
                {tiles(&story.objects)}
            </div>
        }
    };
    view! {
        <section>
            <h2>"What each file shows"</h2>
            {overview.files.iter().map(story).collect_view()}
        </section>
    }
    .into_any()
}

fn pods(overview: &Overview) -> AnyView {
    view! {
        <section>
            <h2>"Pods by namespace"</h2>
            <ul class="namespaces">
                {overview.namespaces.iter().map(|(name, counts)| namespace(name.clone(), counts)).collect_view()}
            </ul>
            {show_more(overview.more_namespaces)}
        </section>
    }
    .into_any()
}

fn namespace(name: String, counts: &[(Health, usize)]) -> AnyView {
    let label = cells::name(if name.is_empty() { "(unknown)" } else { &name });
    let href = move || {
        app().router.href(|route| {
            *route = std::mem::take(route).on(ScreenName::PODS);
            route.scope.namespace.clone_from(&name);
        })
    };
    view! {
        <li>
            <a href=href>{label}</a>
            <span class="quiet">{tally(counts)}</span>
            {shares(counts)}
        </li>
    }
    .into_any()
}

fn tally(counts: &[(Health, usize)]) -> String {
    let total: usize = counts.iter().map(|(_, count)| count).sum();
    let unwell: usize = counts.iter().filter(|(health, _)| health.is_bad()).map(|(_, count)| count).sum();
    if unwell > 0 { format!("{unwell} of {total} unwell") } else { words::count(total, "pod") }
}

fn shares(counts: &[(Health, usize)]) -> AnyView {
    let in_words = counts.iter().map(|(health, count)| format!("{count} {}", health.name())).join(", ");
    let share =
        |&(health, count): &(Health, usize)| view! { <span class=health.name() style=format!("flex: {count}")></span> };
    view! {
        <span class="shares" role="img" aria-label=in_words.clone() title=in_words.clone()>
            {counts.iter().map(share).collect_view()}
        </span>
    }
    .into_any()
}
