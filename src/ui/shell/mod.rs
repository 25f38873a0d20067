//! What surrounds every screen: navigation, the top bar, the panel, dialogs, and the page before a dump is open.

mod arriving;
mod banners;
mod dialogs;
mod filter_bar;
mod keys;
mod navigation;
mod panel;
mod start;
mod top_bar;

use leptos::prelude::*;
use web_sys::BeforeUnloadEvent;

use super::app::app;
use super::connection::Stage;
use super::intake::arrival::{self, Arrival};
use super::{browser, case, intake, screens};

#[component]
pub fn Shell() -> impl IntoView {
    let connection = app().connection;
    let stage = Memo::new(move |_| connection.stage.get());
    connection.watch();
    case::watch();
    keys::listen_for_keys();
    ask_before_leaving();
    intake::link::follow_links();
    Effect::new(move || mark_body(&stage.read(), arrival::present()));
    let is_arriving =
        Memo::new(|_| matches!(arrival::present(), Some(Arrival::Listing(_) | Arrival::Downloading { .. })));
    let content = move || match stage.get() {
        _ if is_arriving.get() => view! { <arriving::Arriving /> }.into_any(),
        Stage::Empty => view! { <start::Welcome problems=Vec::new() /> }.into_any(),
        Stage::Unread(problems) => view! { <start::Welcome problems /> }.into_any(),
        Stage::Loading => view! { <start::Loading /> }.into_any(),
        Stage::Died(death) => view! { <start::WorkerDied death /> }.into_any(),
        Stage::Ready => view! { <Workspace /> }.into_any(),
    };
    view! {
        <intake::Pickers />
        <banners::NewVersion />
        <banners::SilentWorker />
        <case::Problem />
        {content}
        <case::NoteBar />
        <dialogs::Dialogs />
        <intake::DropTarget />
        <p class="toast" role="status" hidden=move || app().toast.read().is_empty()>
            {app().toast}
        </p>
    }
}

fn ask_before_leaving() {
    browser::listen("beforeunload", |event: &BeforeUnloadEvent| {
        if case::would_lose_work() {
            event.prevent_default();
            event.set_return_value("A dump or a case is not saved.");
        }
    });
}

/// For whatever drives the page from outside.
fn mark_body(stage: &Stage, arrival: Option<Arrival>) {
    let state = match (stage, arrival) {
        (Stage::Loading, _) | (_, Some(Arrival::Listing(_) | Arrival::Downloading { .. })) => "loading",
        (Stage::Ready, _) => "ready",
        (Stage::Empty, None) => "empty",
        _ => "failed",
    };
    if let Some(body) = document().body() {
        let _ = body.dataset().set("state", state);
    }
}

#[component]
fn Workspace() -> impl IntoView {
    let screen = app().router.memo(|route| screens::named(&route.screen).unwrap_or(screens::FIRST));
    view! {
        <div class="workspace">
            <navigation::Navigation screen />
            <top_bar::TopBar screen />
            <main>
                <h1 class="unseen">{move || screen.get().title}</h1>
                <banners::UnreadFiles />
                <banners::LinkNotUnderstood />
                <filter_bar::FilterBar screen />
                {move || untrack(screen.get().view)}
            </main>
            <panel::Panel />
        </div>
    }
}
