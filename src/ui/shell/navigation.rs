//! The column at the left: the dump's name, the screens, and the ways to add to the dump or close it.

use leptos::prelude::*;

use crate::api::route::Route;
use crate::api::view::{List, Summary};
use crate::model::words;
use crate::ui::app::{Dialog, app, open_dialog};
use crate::ui::components::controls::button;
use crate::ui::intake;
use crate::ui::screens::{self, Badge, Group, Screen};

#[component]
pub fn Navigation(screen: Memo<&'static Screen>) -> impl IntoView {
    let summary = app().connection.summary.get();
    let groups = screens::GROUPS.iter().map(|group| links(group, screen, &summary)).collect_view();
    view! {
        <nav aria-label="Screens">
            <p class="brand">"dumpscope"</p>
            <p class="dump-name" title=summary.title.clone()>
                {summary.title.clone()}
            </p>
            {groups}
            <span class="gap"></span>
            {button("Paste…", || open_dialog(Dialog::Paste))}
            {button("Add files…", intake::choose_files)}
            {button("Add a folder…", intake::choose_folder)}
            {button("Clean copy…", || open_dialog(Dialog::Clean))}
            {button("Close dump", close_dump)}
        </nav>
    }
}

/// A screen that the dump cannot fill is listed only while a link has led to it.
fn links(group: &Group, shown: Memo<&'static Screen>, summary: &Summary) -> AnyView {
    let link = |&own: &&'static Screen| {
        let is_empty = is_empty(own, summary);
        let (count, class, title) = badge(own.badge, summary).unwrap_or_default();
        move || {
            let link = view! {
                <a
                    href=move || app().router.href_of(own.name.clone())
                    aria-current=move || (shown.get() == own).then_some("page")
                >
                    {own.title}
                    <span class=class.clone() title=title.clone()>{count.clone()}</span>
                </a>
            };
            (!is_empty || shown.get() == own).then_some(link)
        }
    };
    let has_title = !group.title.is_empty() && !group.screens.iter().all(|screen| is_empty(screen, summary));
    view! {
        {has_title.then(|| view! { <p class="group-title">{group.title}</p> })}
        {group.screens.iter().map(link).collect_view()}
    }
    .into_any()
}

/// The numbers of a list's stated items and of its inferred ones.
fn rows(list: List, summary: &Summary) -> Option<(usize, usize)> {
    summary.counts.iter().find(|(counted, ..)| *counted == list).map(|&(_, stated, inferred)| (stated, inferred))
}

fn is_empty(screen: &Screen, summary: &Summary) -> bool {
    match screen.badge {
        Badge::Rows(list) => rows(list, summary) == Some((0, 0)),
        _ => summary.empty_screens.iter().any(|name| name == screen.name.as_str()),
    }
}

/// Its text, its class and its tooltip. Inferred objects are never added to the others.
fn badge(badge: Badge, summary: &Summary) -> Option<(String, String, Option<String>)> {
    let number = |count: usize| words::grouped(count as u64);
    match badge {
        Badge::ActiveFindings if summary.active > 0 => {
            Some((number(summary.active), format!("badge {}", summary.health.name()), None))
        }
        Badge::Rows(list) => Some(match rows(list, summary)? {
            (stated, 0) => (number(stated), "quiet".into(), None),
            (0, inferred) => (format!("{} inferred", number(inferred)), "quiet inferred".into(), None),
            (stated, inferred) => (number(stated), "quiet".into(), Some(format!("and {} inferred", number(inferred)))),
        }),
        _ => None,
    }
}

fn close_dump() {
    app().connection.close();
    app().router.go(|route| *route = Route::default());
}
