//! The page while a dump is on its way or is waited for, and when it could not be fetched.

use leptos::prelude::*;

use crate::api::route::Route;
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::controls::button;
use crate::ui::intake::arrival::{self, Arrival};
use crate::ui::intake::link;
use crate::ui::screens;

#[component]
pub fn Arriving() -> impl IntoView {
    let shown = Memo::new(move |_| match arrival::present() {
        Some(Arrival::Downloading { address, received, total }) => {
            let of_total = if total > 0 { format!(" of {}", words::bytes(total)) } else { String::new() };
            (
                "Downloading",
                address,
                words::bytes(received) + &of_total,
                (total > 0).then(|| received as f64 / total as f64),
            )
        }
        Some(Arrival::Listing(files)) => ("Listing the folder", String::new(), words::count(files, "file"), None),
        _ => Default::default(),
    });
    let cancel = || {
        link::give_up();
        arrival::cancel();
    };
    view! {
        <main class="start">
            <div class="target">
                <h1>{move || shown.read().0}</h1>
                <p class="working">
                    <progress value=move || shown.read().3 aria-label="Progress"></progress>
                    <span class="quiet">{move || shown.read().2.clone()}</span>
                </p>
                <p class="quiet address">{move || shown.read().1.clone()}</p>
                <p class="actions">{button("Cancel", cancel)}</p>
            </div>
        </main>
    }
}

/// Says why the link's dump is not there, or else what the link will show once it is given.
#[component]
pub fn LinkNotice() -> impl IntoView {
    move || match arrival::present() {
        Some(Arrival::NotDownloaded { address, cause }) => not_downloaded(address, cause),
        _ => app().router.with(waiting).into_any(),
    }
}

fn not_downloaded(address: String, cause: String) -> AnyView {
    let retried = address.clone();
    view! {
        <div class="failure" role="alert">
            <h2>"The dump that the link names could not be opened"</h2>
            <code>{address}</code>
            <p>{cause}</p>
            <p class="actions">{button("Try again", move || link::fetch(retried.clone()))}</p>
        </div>
    }
    .into_any()
}

fn waiting(route: &Route) -> Option<AnyView> {
    if *route == (Route { zone: route.zone, open: route.open.clone(), ..Route::default() }) {
        return None;
    }
    let screen = screens::named(&route.screen).unwrap_or(screens::FIRST).title;
    let file = route.text.as_ref().map(|place| &place.file);
    let names = file.into_iter().chain([&route.selection, &route.around, &route.scope.namespace, &route.scope.filter]);
    let name = names.into_iter().find(|name| !name.is_empty()).cloned();
    let notice = view! {
        <p class="waiting" role="status">
            <span>
                <b>"This link is waiting for its dump."</b>
                {format!(" Give the dump that it was made from, and it opens {screen}")}
                {name.map(|name| view! { " at " <code>{name}</code> })}
                "."
            </span>
            {button("Forget the link", || app().router.go(|route| *route = Route::default()))}
        </p>
    };
    Some(notice.into_any())
}
