//! The ways from a finding to other screens, and out of the page.

use leptos::prelude::*;

use crate::api::route::{Route, ScreenName, ScreenView};
use crate::api::view::{FindingView, PinTarget, When};
use crate::model::time::{MINUTE, SECOND, Time};
use crate::ui::app::{Dialog, Document, app, open_dialog};
use crate::ui::case::pin_button;
use crate::ui::components::controls::button;

/// How much "Minute before" shows of what came after, so that the moment itself is not at the very edge.
const AFTERMATH: Time = 5 * SECOND;

pub fn actions(finding: &FindingView) -> AnyView {
    let index = finding.index;
    let has_logs = app().connection.summary.read_untracked().logs > 0;
    let (lane, logged) = (finding.lane.clone(), finding.lane.clone());
    let in_logs = finding.broke.filter(|when| when.at > 0 && has_logs);
    view! {
        <span class="finding-actions">
            {finding.broke.map(|when| button("Minute before", move || show_lanes_before(when, &lane)))}
            {in_logs.map(|when| button("Logs", move || show_logs_before(when, &logged)))}
            {pin_button(move || PinTarget::Finding(index))}
            {button("Copy…", move || open_dialog(Dialog::HandOver(Document::Finding(index))))}
        </span>
    }
    .into_any()
}

/// All that happened in that minute, since the cause may lie anywhere.
fn choose_minute(route: &mut Route, when: When, key: &str) {
    route.range = Some((when.at - when.slack - MINUTE, when.at + AFTERMATH));
    route.selection.clear();
    route.around.clear();
    route.uncover(key);
}

fn show_logs_before(when: When, key: &str) {
    app().router.show(ScreenName::LOGS, |route| {
        choose_minute(route, when, key);
        route.with_events = true;
    });
}

fn show_lanes_before(when: When, key: &str) {
    app().router.show(ScreenName::TIMELINE, |route| {
        choose_minute(route, when, key);
        route.lane = key.into();
        // A time that is only an age has no place among the lines of logs.
        route.view = if when.at > 0 { ScreenView::Logs } else { ScreenView::Usual };
    });
}
