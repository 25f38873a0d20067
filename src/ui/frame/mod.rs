//! What surrounds every screen: navigation, the top bar, banners, and the states before a dump is open.

mod dialogs;
mod keys;
mod start;

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::dump::Phase;
use super::route::{Route, SCREENS, Screen};
use super::{Dialog, Shared, app, browser, files, panel, parts, screens};
use crate::api::view::List;
use crate::model::words;

fn listen<E: JsCast>(name: &'static str, handle: impl Fn(&E) + 'static) {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), name, options, move |event| handle(event.unchecked_ref())).forget();
}

fn is_typing(event: &web_sys::Event) -> bool {
    event
        .target()
        .and_then(|target| target.dyn_into::<web_sys::Element>().ok())
        .is_some_and(|element| matches!(element.tag_name().as_str(), "INPUT" | "TEXTAREA" | "SELECT"))
}

/// Makes the whole window a target for drops and pastes, and gives whether something is being dragged over it.
fn accept_files() -> RwSignal<bool> {
    let (dragging, from_page) = (RwSignal::new(false), StoredValue::new(false));
    listen("dragstart", move |_: &web_sys::Event| from_page.set_value(true));
    listen("dragend", move |_: &web_sys::Event| from_page.set_value(false));
    listen("dragover", move |event: &web_sys::DragEvent| {
        if !from_page.get_value() {
            event.prevent_default();
            dragging.set(true);
        }
    });
    listen("dragleave", move |event: &web_sys::DragEvent| {
        dragging.set(event.related_target().is_some() && dragging.get_untracked())
    });
    listen("drop", move |event: &web_sys::DragEvent| {
        dragging.set(false);
        if !from_page.get_value() {
            event.prevent_default();
            event.data_transfer().iter().for_each(files::add_transfer);
        }
    });
    listen("paste", |event: &web_sys::ClipboardEvent| {
        event.clipboard_data().filter(|_| !is_typing(event)).iter().for_each(files::add_transfer)
    });
    dragging
}

#[component]
pub fn Frame() -> impl IntoView {
    let dump = app().dump;
    let (dragging, updated) = (accept_files(), RwSignal::new(false));
    let phase = Memo::new(move |_| dump.phase.get());
    dump.watch();
    keys::listen_for_keys();
    browser::on_update(Closure::<dyn Fn()>::new(move || updated.set(true)).into_js_value());
    listen("beforeunload", move |event: &web_sys::BeforeUnloadEvent| {
        if dump.is_open() {
            event.prevent_default();
            event.set_return_value("A dump is open.");
        }
    });
    Effect::new(move || {
        let state = match *phase.read() {
            Phase::Empty => "empty",
            Phase::Loading => "loading",
            Phase::Ready => "ready",
            Phase::Unread(_) | Phase::Died { .. } => "failed",
        };
        document().body().iter().for_each(|body| drop(body.dataset().set("state", state)));
    });
    view! {
        <files::Pickers />
        <Show when=move || updated.get()>
            <p class="banner" role="status">
                "A new version of dumpscope is ready. An open dump stays open here."
                {parts::button("Open the new version", move || browser::apply_update(dump.is_open()))}
                {parts::button("Later", move || updated.set(false))}
            </p>
        </Show>
        <Show when=move || dump.silent.get()>
            <p class="banner degraded" role="alert">
                "The worker has not answered for a while. It may be busy with a large dump, or it may have stopped."
                {parts::button("Start it again", move || dump.restart())}
            </p>
        </Show>
        {move || match phase.get() {
            Phase::Ready => view! { <Workspace /> }.into_any(),
            Phase::Loading => start::loading(),
            Phase::Empty => start::empty(Vec::new()),
            Phase::Unread(problems) => start::empty(problems),
            Phase::Died { cause, file, too_large } => start::died(cause, file, too_large),
        }}
        <dialogs::Dialogs />
        <div class="drop" hidden=move || !dragging.get()>
            "Drop files, folders or archives"
        </div>
        <p class="toast" role="status" hidden=move || app().toast.read().is_empty()>
            {app().toast}
        </p>
    }
}

#[component]
fn Workspace() -> impl IntoView {
    let (route, summary) = (app().route, app().dump.summary.get_untracked());
    let screen = Memo::new(move |_| route.screen());
    let item = |(own, _, title, _): &(Screen, &str, &'static str, &str)| {
        let own = *own;
        let listed = |list: List| summary.counts.iter().find(|count| count.0 == list).map(|count| count.1);
        let count = if own == Screen::Overview {
            Some(summary.active).filter(|count| *count > 0)
        } else {
            screens::list_of(own).and_then(listed)
        };
        let class = if own == Screen::Overview { format!("badge {}", summary.health.name()) } else { "quiet".into() };
        view! {
            <a
                href=move || route.now().on(own).fragment()
                aria-current=move || (screen.get() == own).then_some("page")
                class:apart=matches!(own, Screen::Pods | Screen::Search)
            >
                {*title}
                {count.map(|count| view! { <span class=class>{words::grouped(count as u64)}</span> })}
            </a>
        }
    };
    let namespaces = [(String::new(), "All namespaces".to_owned())]
        .into_iter()
        .chain(summary.namespaces.iter().map(|name| (name.clone(), name.clone())));
    let zones = [("", "UTC"), ("local", "Local time"), ("capture", "Before capture")]
        .map(|(value, label)| (value.into(), label.into()));
    let placeholder = move || match screen.get() {
        Screen::Search => "Search: words, \"a phrase\" or /regex/",
        Screen::Sources => "Filter by path, status or format",
        _ => "Filter: words, -not, status:, node:, app=web",
    };
    let close = move || {
        app().dump.close();
        route.go(Route::default());
    };
    let problems = RwSignal::new(summary.problems.clone());
    view! {
        <div class="workspace">
            <nav aria-label="Screens">
                <p class="brand">"dumpscope"</p>
                <p class="dump-name" title=summary.title.clone()>
                    {summary.title.clone()}
                </p>
                {SCREENS.iter().map(item).collect_view()}
                <span class="gap"></span>
                {parts::button("Add files…", files::choose_files)}
                {parts::button("Add a folder…", files::choose_folder)}
                {parts::button("Close dump", close)}
            </nav>
            <header class="top">
                <fieldset disabled=move || {
                    screen.get() == Screen::Compare
                }>
                    {parts::select(
                        "Namespace",
                        namespaces.collect(),
                        route.memo("ns").into(),
                        move |name| route.set(&[("ns", &name)]),
                    )}
                </fieldset>
                <input
                    id="filter"
                    type="search"
                    aria-label="Filter"
                    spellcheck="false"
                    autocomplete="off"
                    placeholder=placeholder
                    prop:value=route.memo("q")
                    disabled=move || screen.get() == Screen::Compare
                    on:input=move |event| route.adjust(&[("q", &event_target_value(&event))])
                />
                {parts::select(
                    "Time zone",
                    zones.into(),
                    route.memo("tz").into(),
                    move |zone| route.set(&[("tz", &zone)]),
                )}
                <button type="button" title="Ctrl-K or Cmd-K" on:click=|_| app().dialog.set(Some(Dialog::Jump))>
                    "Jump to…"
                </button>
                {parts::button("Report…", || app().dialog.set(Some(Dialog::Share(Shared::Report))))}
                <button type="button" aria-label="Help" on:click=|_| app().dialog.set(Some(Dialog::Help))>
                    "?"
                </button>
            </header>
            <main>
                <h1 class="unseen">{move || screen.get().title()}</h1>
                {move || problems_banner(problems)}
                {move || screens::show(screen.get())}
            </main>
            <panel::Panel />
        </div>
    }
}

fn problems_banner(problems: RwSignal<Vec<(String, String)>>) -> Option<AnyView> {
    const SHOWN: usize = 3;
    let all = Some(problems.get()).filter(|all| !all.is_empty())?;
    let more = (all.len() > SHOWN)
        .then(|| view! { <li>{format!("and {}", words::count(all.len() - SHOWN, "more file"))}</li> });
    let banner = view! {
        <div class="banner degraded" role="status">
            <ul>{all.into_iter().take(SHOWN).map(start::problem).collect_view()}{more}</ul>
            {parts::button("Sources", || app().route.show(Screen::Sources, &[]))}
            {parts::button("Dismiss", move || problems.set(Vec::new()))}
        </div>
    };
    Some(banner.into_any())
}
