//! The bar above every screen: the namespace, the filter, the time zone, and the dialogs.

use leptos::prelude::*;

use crate::api::route::{ScreenName, Zone};
use crate::ui::app::{Dialog, Document, app, open_dialog};
use crate::ui::components::controls::{SelectOption, button, select};
use crate::ui::screens::Screen;

const ZONES: [(Zone, &str); 3] = [(Zone::Utc, "UTC"), (Zone::Local, "Local time"), (Zone::Capture, "Before capture")];

#[component]
pub fn TopBar(screen: Memo<&'static Screen>) -> impl IntoView {
    let router = app().router;
    let has_no_scope = move || screen.get().filter_prompt.is_none();
    view! {
        <header class="top">
            <fieldset disabled=has_no_scope>{namespace_picker()}</fieldset>
            <input
                id="filter"
                type="search"
                aria-label="Filter"
                spellcheck="false"
                autocomplete="off"
                placeholder=move || screen.get().filter_prompt
                prop:value=router.memo(|route| route.scope.filter.clone())
                disabled=has_no_scope
                on:input=move |event| router.adjust(|route| route.scope.filter = event_target_value(&event))
            />
            {zone_picker()}
            <button type="button" title="Ctrl-K or Cmd-K" on:click=|_| open_dialog(Dialog::Jump)>
                "Jump to…"
            </button>
            {button("Report…", || open_dialog(Dialog::HandOver(document_in_view())))}
            <button type="button" aria-label="Help" on:click=|_| open_dialog(Dialog::Help)>
                "?"
            </button>
        </header>
    }
}

fn document_in_view() -> Document {
    let is_on_compare = app().router.with_untracked(|route| route.screen == ScreenName::COMPARE);
    let has_second = app().connection.compared.read_untracked().as_ref().is_some_and(|second| second.anything_read);
    if is_on_compare && has_second { Document::Comparison } else { Document::Report }
}

/// A namespace that a link names and the dump lacks is listed as such, since it hides everything.
fn namespace_picker() -> impl IntoView {
    let router = app().router;
    let summary = app().connection.summary;
    let chosen = router.memo(|route| route.scope.namespace.clone());
    let missing = Memo::new(move |_| {
        Some(chosen.get()).filter(|chosen| !chosen.is_empty() && !summary.read().namespaces.contains(chosen))
    });
    move || {
        let mut options = vec![SelectOption::new("", "All namespaces")];
        if let Some(missing) = missing.get() {
            options.push(SelectOption::new(&missing, format!("{missing} (not in this dump)")));
        }
        for namespace in &summary.read().namespaces {
            options.push(SelectOption::new(namespace, namespace));
        }
        select("Namespace", options, chosen.into(), move |namespace| {
            router.go(|route| route.scope.namespace = namespace)
        })
    }
}

fn zone_picker() -> AnyView {
    let router = app().router;
    let options = ZONES.iter().map(|(zone, label)| SelectOption::new(<&str>::from(zone), *label)).collect();
    let chosen = router.memo(|route| <&str>::from(route.zone).to_owned());
    select("Time zone", options, chosen.into(), move |zone| {
        router.go(|route| route.zone = zone.parse().unwrap_or_default());
    })
}
