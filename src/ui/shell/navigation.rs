//! The column at the left: the dump's name, the screens, and the ways to add to the dump or close it.

use leptos::prelude::*;

use crate::api::route::Route;
use crate::api::view::Summary;
use crate::model::words;
use crate::ui::app::{Dialog, app, open_dialog};
use crate::ui::components::controls::button;
use crate::ui::intake;
use crate::ui::screens::{self, Badge, Screen};

#[component]
pub fn Navigation(screen: Memo<&'static Screen>) -> impl IntoView {
    let summary = app().connection.summary.get();
    let mut links = Vec::new();
    for (group_number, group) in screens::GROUPS.iter().enumerate() {
        for (position, &own) in group.iter().enumerate() {
            let starts_later_group = group_number > 0 && position == 0;
            links.push(view! {
                <a
                    href=move || app().router.href_of(own.name.clone())
                    aria-current=move || (screen.get() == own).then_some("page")
                    class:apart=starts_later_group
                >
                    {own.title}
                    {badge(own.badge, &summary)}
                </a>
            });
        }
    }
    view! {
        <nav aria-label="Screens">
            <p class="brand">"dumpscope"</p>
            <p class="dump-name" title=summary.title.clone()>
                {summary.title.clone()}
            </p>
            {links}
            <span class="gap"></span>
            {button("Paste…", || open_dialog(Dialog::Paste))}
            {button("Add files…", intake::choose_files)}
            {button("Add a folder…", intake::choose_folder)}
            {button("Clean copy…", || open_dialog(Dialog::Clean))}
            {button("Close dump", close_dump)}
        </nav>
    }
}

fn badge(badge: Badge, summary: &Summary) -> Option<AnyView> {
    let (count, class) = match badge {
        Badge::ActiveFindings if summary.active > 0 => (summary.active, format!("badge {}", summary.health.name())),
        Badge::Rows(list) => (summary.counts.iter().find(|(counted, _)| *counted == list)?.1, "quiet".into()),
        _ => return None,
    };
    Some(view! { <span class=class>{words::grouped(count as u64)}</span> }.into_any())
}

fn close_dump() {
    app().connection.close();
    app().router.go(|route| *route = Route::default());
}
