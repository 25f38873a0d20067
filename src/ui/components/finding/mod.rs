//! One finding: a row that says what broke, since when and how far it spreads, and opens to show why.

mod actions;
mod body;
mod tiles;

use leptos::prelude::*;
pub use tiles::tiles;
use web_sys::MouseEvent;

use super::cells::health_class;
use super::times::{brief_time_text, time_in_sentence};
use crate::api::view::FindingView;
use crate::model::sentence::Sentence;
use crate::ui::app::app;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// A row of the overview that starts opened.
    Open,
    /// A row of the overview.
    Row,
    /// Beside its object, where it opens apart from its row on the overview.
    Closed,
}

pub fn finding_card(finding: FindingView, look: Look) -> AnyView {
    let id = if look == Look::Closed { format!("panel:{}", finding.id) } else { finding.id.clone() };
    let fold = Fold::new(id, look);
    let class = format!("finding {}", finding.health.name());
    let is_fault = finding.health.is_bad();
    let index = finding.index;
    let finding = StoredValue::new(finding);
    let row = move || finding.with_value(row);
    let body = move || finding.with_value(|finding| body::body(finding, look));
    let has_actions = Memo::new(move |_| is_fault || fold.is_open.get());
    view! {
        <article class=class data-finding=index>
            {fold.view(row.into_any(), Box::new(body))}
            {move || has_actions.get().then(|| finding.with_value(actions::actions))}
        </article>
    }
    .into_any()
}

fn written(sentence: &Sentence, finding: &FindingView) -> String {
    sentence.written(|at| time_in_sentence(at, finding.capture))
}

fn row(finding: &FindingView) -> AnyView {
    let rank = finding.health.is_bad().then_some(finding.index + 1);
    let prefix = if finding.active { "since " } else { "" };
    let since = finding.since.map(|since| format!("{prefix}{}", brief_time_text(since)));
    let headline = written(&finding.headline, finding);
    let subject = finding.subject.text.as_str();
    let (before, subject, after) = match headline.split_once(subject) {
        Some((before, after)) => (before, subject, after),
        None => (headline.as_str(), "", ""),
    };
    let words = view! { {before.to_owned()}<b>{subject.to_owned()}</b>{after.to_owned()} };
    view! {
        <span class=health_class(finding.health) role="img" aria-label=finding.label.clone() data-rank=rank></span>
        <span class="headline" title=headline.clone()>{words}</span>
        <span class="spread">{finding.spread.clone()}</span>
        <span class="since time">{since}</span>
        <span class="gist">
            <code title=finding.explanation.clone()>{finding.name.clone()}</code>
            " "
            <span>{written(&finding.gist, finding)}</span>
        </span>
    }
    .into_any()
}

/// Something that opens and closes. The route holds which, so that Back and a link find it as it was.
#[derive(Clone, Copy)]
struct Fold {
    id: StoredValue<String>,
    is_open: Memo<bool>,
}

impl Fold {
    fn new(id: String, look: Look) -> Self {
        let id = StoredValue::new(id);
        let is_flipped = move || app().router.with(|route| route.opened.contains(&id.read_value()));
        Self { id, is_open: Memo::new(move |_| is_flipped() != (look == Look::Open)) }
    }

    /// The content is drawn only while it is open: a page of findings would hold thousands of its elements.
    fn view(self, summary: AnyView, content: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        let toggle = move |event: MouseEvent| {
            event.prevent_default();
            app().router.adjust(|route| route.toggle_opened(&self.id.read_value()));
        };
        view! {
            <details open=move || self.is_open.get()>
                <summary on:click=toggle>{summary}</summary>
                {move || self.is_open.get().then(|| untrack(&content))}
            </details>
        }
        .into_any()
    }
}
