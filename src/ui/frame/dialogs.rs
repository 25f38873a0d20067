//! Paste, jump, help and share.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use crate::protocol::Request;
use crate::query::view::{Cell, Format, Section, Suggestion};
use crate::ui::client::Reply;
use crate::ui::dump::{follow, query};
use crate::ui::route::SCREENS;
use crate::ui::{Dialog, Shared, app, browser, files, parts};

const PREVIEW_BYTES: f64 = 100_000.0;

fn close() {
    app().dialog.set(None);
}

#[component]
pub fn Dialogs() -> impl IntoView {
    move || {
        let (title, content) = match app().dialog.get()? {
            Dialog::Paste => ("Paste text", paste()),
            Dialog::Jump => ("Jump to an object", jump()),
            Dialog::Help => ("Keys and filters", help()),
            Dialog::Share(what) => ("Hand over", share(what)),
        };
        let node = NodeRef::<leptos::html::Dialog>::new();
        let opener = document().active_element().map(wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>);
        Effect::new(move || node.get().iter().for_each(|dialog| drop(dialog.show_modal())));
        let opener = StoredValue::new_local(opener);
        on_cleanup(move || {
            opener
                .try_get_value()
                .flatten()
                .into_iter()
                .for_each(|opener| request_animation_frame(move || drop(opener.focus())))
        });
        Some(view! {
            <dialog node_ref=node aria-label=title on:close=|_: web_sys::Event| close() on:click=move |event| if event.target() == node.get_untracked().map(Into::into) { close() }>
                <div class="dialog">{content}<header><h2>{title}</h2>{parts::button("Close", close)}</header></div>
            </dialog>
        })
    }
}

fn paste() -> AnyView {
    let node = NodeRef::<leptos::html::Textarea>::new();
    let open = move |_| {
        node.get_untracked().iter().for_each(|area| files::add_text(&area.value()));
        close();
    };
    view! {
        <textarea node_ref=node aria-label="Text to read" rows="14" spellcheck="false" placeholder="Output of kubectl or oc, a terminal transcript, or a whole ticket"></textarea>
        <p class="actions"><button type="button" class="primary" on:click=open>"Read it"</button></p>
    }
    .into_any()
}

fn jump() -> AnyView {
    let (text, cursor, entered) = (RwSignal::new(String::new()), RwSignal::new(0), RwSignal::new(false));
    let found = query::<Vec<Suggestion>>(move || Some(Request::Suggest(text.get())));
    let open = |suggestion: &Suggestion| {
        app().route.select(suggestion.object.link.as_deref().unwrap_or(""));
        close();
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        let count = found.with_untracked(|found| found.as_ref().map_or(0, Vec::len)).max(1);
        match event.key().as_str() {
            "ArrowDown" => cursor.update(|cursor| *cursor = (*cursor + 1) % count),
            "ArrowUp" => cursor.update(|cursor| *cursor = (*cursor + count - 1) % count),
            // The list on screen may be for fewer letters than a fast typist has typed.
            "Enter" if !entered.get_untracked() => spawn_local(async move {
                entered.set(true);
                let (request, index) = (Request::Suggest(text.get_untracked()), cursor.get_untracked());
                let latest = app().dump.ask(&request).await.data::<Vec<Suggestion>>().unwrap_or_default();
                entered.try_set(false);
                latest.get(index).into_iter().for_each(open);
            }),
            _ => return,
        }
        event.prevent_default();
        browser::element(&format!("#option-{}", cursor.get_untracked()))
            .iter()
            .for_each(|option| option.scroll_into_view_with_bool(false));
    };
    let option = move |(index, suggestion): (usize, Suggestion)| {
        let Suggestion { object, kind, context } = suggestion.clone();
        view! {
            <li role="option" id=format!("option-{index}") aria-selected=move || (cursor.get() == index).to_string() on:click=move |_| open(&suggestion)>
                {parts::cell(Cell { link: None, ..object })}<span class="quiet">{kind}</span><span class="gap"></span><span class="quiet">{context}</span>
            </li>
        }
    };
    let any = move || found.with(|found| found.as_ref().is_some_and(|found| !found.is_empty()));
    view! {
        <input type="text" role="combobox" aria-label="Name, uid, IP address or image" placeholder="Name, uid, IP address or image" spellcheck="false" aria-controls="options"
            aria-expanded=move || any().to_string() aria-activedescendant=move || any().then(|| format!("option-{}", cursor.get())) on:keydown=on_key
            on:input=move |event| { cursor.set(0); text.set(event_target_value(&event)) } />
        <ul id="options" class="options" role="listbox" aria-label="Objects" tabindex="0" hidden=move || !any()>{move || found.get().map(|found| found.into_iter().enumerate().map(option).collect_view())}</ul>
        <p class="quiet" hidden=move || any() || text.read().is_empty()>"No object has that name, uid, address or image. The Search screen looks in every field."</p>
    }
    .into_any()
}

fn help() -> AnyView {
    let table = |title: &str, rows: &[(&str, &str)]| {
        parts::section(Section {
            title: title.into(),
            columns: Vec::new(),
            rows: rows.iter().map(|(key, use_)| vec![Cell::of(*key), Cell::of(*use_)]).collect(),
        })
    };
    let screens = SCREENS.iter().map(|screen| format!("{} {}", screen.3, screen.2)).collect::<Vec<_>>().join(", ");
    let keys = [
        ("Ctrl-K, Cmd-K", "Jump to an object"),
        ("/", "Filter"),
        ("g, then a letter", &screens),
        ("j k ↓ ↑, Enter", "Move in a list or among lanes, and open"),
        ("[ ]", "Go to the list, or to the panel"),
        ("Esc", "Close the panel"),
        ("W S, A D", "Zoom and pan the timeline; also the wheel, a pinch and a drag"),
        ("F, 0", "Fit the timeline to the selection, or to everything"),
        ("← →", "Close and open a lane"),
    ];
    let filters = [
        ("cart backoff", "Rows with all these words"),
        ("\"not found\"  /5\\d\\d/", "A phrase, or a regular expression"),
        ("-running", "Rows without it; works before any term"),
        ("ns:  kind:  node:  type:", "The whole value, or with * for any part"),
        ("status:  reason:  name:", "A part of the value: status:crash, status:recovered"),
        ("app=web  env in (a,b)  !x", "Label selectors, as kubectl takes them"),
    ];
    view! { <div class="help" tabindex="0" role="group" aria-label="Help">{table("Keys", &keys)}{table("Filters", &filters)}</div> }.into_any()
}

fn share(what: Shared) -> AnyView {
    let (format, redact, preview) =
        (RwSignal::new(Format::Markdown), RwSignal::new(false), RwSignal::new(String::new()));
    let file = RwSignal::new_local(None::<Blob>);
    let request = Memo::new(move |_| {
        let (format, redact, route) = (format.get(), redact.get(), app().route);
        Some(match what {
            Shared::Report => Request::Report { format, redact },
            Shared::Finding(index) => Request::Finding { index, redact },
            Shared::Comparison => {
                Request::Diff { format, redact, noise: route.has("noise"), swapped: route.has("swap") }
            }
        })
    });
    // Nothing can be copied or saved but what the preview shows.
    Effect::new(move || request.with(|_| file.set(None)));
    let accept = move |reply| {
        let Reply::File(blob) = reply else { return };
        spawn_local(async move {
            let start =
                browser::text_of(&blob.slice_with_f64_and_f64(0.0, PREVIEW_BYTES).unwrap_or(blob.clone())).await;
            preview.try_set(
                start
                    + if blob.size() > PREVIEW_BYTES { "\n… The preview ends here; the report goes on." } else { "" },
            );
            file.try_set(Some(blob));
        });
    };
    follow(request, Rc::new(accept));
    let formats = [("Markdown", Format::Markdown), ("Text", Format::Text), ("JSON", Format::Json)];
    let formats =
        formats.map(|(label, own)| parts::switch(label, move || format.get() == own, move || format.set(own)));
    let name = move || {
        format!(
            "dumpscope-report.{}",
            if format.get_untracked() == Format::Json {
                "json"
            } else if format.get_untracked() == Format::Text {
                "txt"
            } else {
                "md"
            }
        )
    };
    let copy = move |_| {
        file.get_untracked()
            .into_iter()
            .for_each(|blob| spawn_local(async move { browser::copy(browser::text_of(&blob).await) }))
    };
    view! {
        <p class="actions">
            {(!matches!(what, Shared::Finding(_))).then(|| view! { <span class="choice">{formats}</span> })}
            <label><input type="checkbox" role="switch" bind:checked=redact />"Redact"</label>
            <span class="gap"></span>
            <button type="button" class="primary" disabled=move || file.read().is_none() on:click=copy>"Copy"</button>
            <button type="button" disabled=move || file.read().is_none() on:click=move |_| file.get_untracked().iter().for_each(|blob| browser::save(blob, &name()))>"Save"</button>
        </p>
        <p class="quiet">{move || if redact.get() {
            "Addresses, hosts, nodes, e-mail addresses, tokens and environment values have stand-ins. Object and namespace names do not: read it before you send it."
        } else {
            "Secret values are never included. Redact also replaces addresses, host names, tokens and environment values."
        }}</p>
        <pre class="preview" tabindex="0" role="group" aria-label="Preview">{preview}</pre>
    }
    .into_any()
}
