//! The panel's tabs, and the body of the chosen one.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::api::route::Tab;
use crate::ui::app::app;
use crate::ui::browser;

#[derive(Clone, Copy)]
pub struct TabLabel {
    pub tab: Tab,
    pub text: &'static str,
}

/// `usual` is shown while the route names no tab among the labels.
#[component]
pub fn Tabs(labels: Vec<TabLabel>, usual: Tab, body: Callback<Tab, AnyView>) -> impl IntoView {
    let offered = StoredValue::new(Vec::from_iter(labels.iter().map(|label| label.tab)));
    let shown = Memo::new(move |_| {
        let wanted = app().router.with(|route| route.tab);
        wanted.filter(|tab| offered.read_value().contains(tab)).unwrap_or(usual)
    });
    let on_key = move |event: KeyboardEvent| {
        if let Some(tab) = neighbour(&offered.get_value(), shown.get_untracked(), &event.key()) {
            app().router.adjust(|route| route.show_tab(tab));
            browser::focus(&format!("#{}", id(tab)));
        }
    };
    view! {
        <div class="tabs" role="tablist" on:keydown=on_key>
            {labels.into_iter().map(|label| tab_button(label, shown)).collect_view()}
        </div>
        <div
            class=move || format!("tab-body {}", <&str>::from(shown.get()))
            role="tabpanel"
            tabindex="0"
            aria-labelledby=move || id(shown.get())
        >
            {move || body.run(shown.get())}
        </div>
    }
}

fn id(tab: Tab) -> String {
    format!("tab-{}", <&str>::from(tab))
}

/// The tab to which a key leads, round the ends.
fn neighbour(tabs: &[Tab], shown: Tab, key: &str) -> Option<Tab> {
    let position = tabs.iter().position(|tab| *tab == shown)?;
    let next = match key {
        "ArrowRight" => position + 1,
        "ArrowLeft" => position + tabs.len() - 1,
        _ => return None,
    };
    tabs.get(next % tabs.len()).copied()
}

fn tab_button(TabLabel { tab, text }: TabLabel, shown: Memo<Tab>) -> impl IntoView {
    view! {
        <button
            type="button"
            role="tab"
            id=id(tab)
            aria-selected=move || (shown.get() == tab).to_string()
            tabindex=move || if shown.get() == tab { 0 } else { -1 }
            on:click=move |_| app().router.go(|route| route.show_tab(tab))
        >
            {text}
        </button>
    }
}
