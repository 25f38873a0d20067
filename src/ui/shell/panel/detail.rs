//! An object, an event or a file in the panel.

use leptos::prelude::*;
use strum::IntoEnumIterator;

use super::tabs::{TabLabel, Tabs};
use super::texts::Texts;
use super::yaml::YamlView;
use super::{heading, journal, revisions, startup};
use crate::api::route::{ScreenName, Tab};
use crate::api::view::{Detail, PinTarget};
use crate::model::time::Time;
use crate::ui::app::app;
use crate::ui::case;
use crate::ui::components::cells::{cell, section};
use crate::ui::components::controls::button;
use crate::ui::components::finding::{Look, finding_card};

const FILE: &str = "File";

#[component]
pub fn DetailView(key: String, detail: Detail) -> impl IntoView {
    let kind = if detail.namespace.is_empty() {
        detail.kind.clone()
    } else {
        format!("{} in {}", detail.kind, detail.namespace)
    };
    let heading = heading(kind, detail.name.clone().into_any());
    let actions = actions(&key, &detail);
    let status = cell(detail.status.clone());
    let labels = Tab::iter().filter(|tab| has_tab(&detail, *tab)).map(|tab| label(&detail, tab)).collect();
    let usual = if detail.kind == FILE && has_tab(&detail, Tab::Original) { Tab::Original } else { Tab::Summary };
    let body = Callback::new(move |tab| tab_body(&key, &detail, tab));
    view! {
        {heading}
        <p class="status toolbar">{status}<span class="gap"></span>{actions}</p>
        <Tabs labels usual body />
    }
}

fn actions(key: &str, detail: &Detail) -> AnyView {
    let target = PinTarget::Item(key.into());
    let show_timeline = |span| move || show_around(ScreenName::TIMELINE, Some(span));
    view! {
        {detail.span.map(|span| button("Timeline", show_timeline(span)))}
        {(detail.kind != FILE).then(|| button("Map", || show_around(ScreenName::MAP, None)))}
        {(detail.kind != FILE).then(|| case::pin_button(move || target.clone()))}
    }
    .into_any()
}

/// Makes the selection the chosen object. A range that the user has chosen goes before the `span` of its events.
fn show_around(screen: ScreenName, span: Option<(Time, Time)>) {
    app().router.show(screen, |route| {
        route.choose_selection();
        route.range = route.range.or(span);
    });
}

fn has_tab(detail: &Detail, tab: Tab) -> bool {
    match tab {
        Tab::Summary => true,
        Tab::Events => !detail.events.rows.is_empty(),
        Tab::Related => !detail.related.is_empty(),
        Tab::Revisions => !detail.revisions.is_empty(),
        Tab::Startup => !detail.startup.is_empty(),
        Tab::Logs => !detail.logs.is_empty(),
        Tab::Journal => !detail.journal.is_empty(),
        Tab::Yaml => detail.has_yaml,
        Tab::Original => !detail.origins.is_empty(),
    }
}

fn label(detail: &Detail, tab: Tab) -> TabLabel {
    let text = match tab {
        Tab::Summary => "Summary",
        Tab::Events => "Events",
        Tab::Related => "Related",
        Tab::Revisions => "Revisions",
        Tab::Startup => "Start-up",
        Tab::Logs => "Logs",
        Tab::Journal => "Journal",
        Tab::Yaml => "YAML",
        Tab::Original if detail.kind == FILE => "Text",
        Tab::Original => "Original",
    };
    TabLabel { tab, text }
}

fn tab_body(key: &str, detail: &Detail, tab: Tab) -> AnyView {
    match tab {
        Tab::Summary => summary(detail),
        Tab::Events => section(detail.events.clone()),
        Tab::Related => detail.related.iter().cloned().map(section).collect_view().into_any(),
        Tab::Revisions => detail.revisions.iter().map(revisions::revision).collect_view().into_any(),
        Tab::Startup => startup::waterfalls(&detail.startup),
        Tab::Logs => {
            view! { <Texts label="Log" places=detail.logs.clone() moments=detail.moments.clone() /> }.into_any()
        }
        Tab::Journal => untrack(|| journal::journal(detail.journal.clone())),
        Tab::Original => view! { <Texts label="Text" places=detail.origins.clone() moments=Vec::new() /> }.into_any(),
        Tab::Yaml => {
            view! { <YamlView key=key.to_owned() name=detail.name.clone() has_secret=detail.has_secret /> }.into_any()
        }
    }
}

fn summary(detail: &Detail) -> AnyView {
    view! {
        {detail.caveats.iter().map(|caveat| view! { <p class="caveat">{caveat.clone()}</p> }).collect_view()}
        {detail.findings.iter().map(|finding| finding_card(finding.clone(), Look::Closed)).collect_view()}
        {detail.sections.iter().cloned().map(section).collect_view()}
    }
    .into_any()
}
