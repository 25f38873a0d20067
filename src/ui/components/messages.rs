//! What the page says about itself: hints, failures, progress, and that there is nothing to show.

use leptos::prelude::*;

use crate::api::protocol::Question;
use crate::model::words;
use crate::ui::connection::{Following, Work};

/// Shows nothing while the text is missing or empty.
pub fn hint(text: impl Fn() -> Option<String> + Send + Sync + 'static) -> AnyView {
    line("hint", "status", Memo::new(move |_| text().unwrap_or_default()))
}

/// Says why a question got no answer, so that an empty screen is not taken for an empty dump.
pub fn failure<Q: Question>(following: Following<Q>) -> AnyView {
    failure_text(move || following.failure())
}

pub fn failure_text(text: impl Fn() -> Option<String> + Send + Sync + 'static) -> AnyView {
    line("hint unanswered", "alert", Memo::new(move |_| text().unwrap_or_default()))
}

fn line(class: &'static str, role: &'static str, text: Memo<String>) -> AnyView {
    view! {
        <p class=class role=role hidden=move || text.read().is_empty()>
            {text}
        </p>
    }
    .into_any()
}

pub fn nothing(text: impl Into<String>) -> AnyView {
    view! { <p class="nothing">{text.into()}</p> }.into_any()
}

pub fn progress(work: &Work) -> AnyView {
    let label = match work.total {
        0 => "Starting…".to_owned(),
        total => format!("{} of {}", words::bytes(work.progress.bytes), words::bytes(total)),
    };
    view! {
        <progress max=work.total.max(1) value=work.progress.bytes aria-label="Progress"></progress>
        <span class="quiet">{label}</span>
    }
    .into_any()
}

/// The first few of the files that were not read whole, each with its cause, and the number of the rest.
pub fn problem_list(problems: &[(String, String)], shown: usize) -> AnyView {
    let item = |(path, cause): &(String, String)| {
        view! {
            <li>
                <code>{path.clone()}</code>
                " "
                {cause.clone()}
            </li>
        }
    };
    let rest = problems.len().saturating_sub(shown);
    view! {
        <ul>
            {problems.iter().take(shown).map(item).collect_view()}
            {(rest > 0).then(|| view! { <li>{format!("and {}", words::count(rest, "more file"))}</li> })}
        </ul>
    }
    .into_any()
}
