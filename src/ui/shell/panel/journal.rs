//! The lines of nodes' journals that belong to a pod or a node.

use leptos::prelude::*;

use crate::api::route::ScreenName;
use crate::api::view::{LogQuery, Scope};
use crate::ui::app::app;
use crate::ui::components::controls::button;
use crate::ui::components::stream::plain_stream;

/// `terms` are the filter that finds them.
pub fn journal(terms: String) -> AnyView {
    let router = app().router;
    let typed = RwSignal::new(String::new());
    let scope = Signal::derive(move || Scope {
        namespace: String::new(),
        filter: format!("{terms} {}", typed.read()).trim_end().into(),
    });
    let level = router.memo(|route| route.level);
    let query = Signal::derive(move || LogQuery { scope: scope.get(), level: level.get(), ..LogQuery::default() });
    let show_logs = move || {
        router.show(ScreenName::LOGS, |route| {
            (route.scope, route.level) = (scope.get_untracked(), level.get_untracked());
            route.selection.clear();
        });
    };
    let first = view! {
        <input
            type="search"
            placeholder="Filter: words, -not, /regex/"
            aria-label="Filter the journal"
            spellcheck="false"
            on:input=move |event| typed.set(event_target_value(&event))
        />
        {button("Open in Logs", show_logs)}
    };
    plain_stream(query, first.into_any(), "")
}
