//! Below the lanes: the events of the range in view, alone or among the lines of the logs.

use leptos::prelude::*;

use crate::api::route::{ScreenName, ScreenView};
use crate::api::view::{List, LogQuery};
use crate::ui::app::app;
use crate::ui::components::controls::{button, switch};
use crate::ui::components::list::ListView;
use crate::ui::components::stream::plain_stream;

pub fn has_logs() -> bool {
    app().connection.summary.read().logs > 0
}

pub fn logs_switch() -> AnyView {
    let router = app().router;
    let toggle = move || {
        router
            .go(|route| route.view = if route.view == ScreenView::Logs { ScreenView::Usual } else { ScreenView::Logs });
    };
    switch("Logs below", move || router.with(|route| route.view == ScreenView::Logs), toggle)
}

pub fn in_range() -> AnyView {
    let shows_logs = app().router.memo(|route| route.view == ScreenView::Logs && has_logs());
    let content = move || {
        if shows_logs.get() { untrack(lines) } else { view! { <ListView list=List::Events /> }.into_any() }
    };
    view! { <div class="in-range" class:with-logs=shows_logs>{content}</div> }.into_any()
}

fn lines() -> AnyView {
    let router = app().router;
    let query = router.memo(|route| LogQuery {
        scope: route.scope.clone(),
        range: route.range,
        around: route.around.clone(),
        level: route.level,
        events: true,
        ..LogQuery::default()
    });
    let show_logs = move || {
        let LogQuery { scope, level, .. } = query.get_untracked();
        router.show(ScreenName::LOGS, |route| (route.scope, route.level, route.with_events) = (scope, level, true));
    };
    plain_stream(query.into(), button("Open in Logs", show_logs), "")
}
