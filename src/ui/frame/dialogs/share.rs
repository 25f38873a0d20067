//! Hands over a report, a finding or a comparison, after a preview.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use crate::api::protocol::Request;
use crate::api::view::Format;
use crate::ui::client::Reply;
use crate::ui::dump::follow;
use crate::ui::{Shared, app, browser, parts};

const PREVIEW_BYTES: f64 = 100_000.0;

pub fn share(what: Shared) -> AnyView {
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
    let name = move || match format.get_untracked() {
        Format::Json => "dumpscope-report.json",
        Format::Text => "dumpscope-report.txt",
        _ => "dumpscope-report.md",
    };
    let copy = move |_| {
        file.get_untracked()
            .into_iter()
            .for_each(|blob| spawn_local(async move { browser::copy(browser::text_of(&blob).await) }))
    };
    view! {
        <p class="actions">
            {(!matches!(what, Shared::Finding(_))).then(|| view! { <span class="choice">{formats}</span> })} <label>
                <input type="checkbox" role="switch" bind:checked=redact />
                "Redact"
            </label> <span class="gap"></span>
            <button type="button" class="primary" disabled=move || file.read().is_none() on:click=copy>
                "Copy"
            </button>
            <button
                type="button"
                disabled=move || file.read().is_none()
                on:click=move |_| file.get_untracked().iter().for_each(|blob| browser::save(blob, name()))
            >
                "Save"
            </button>
        </p>
        <p class="quiet">
            {move || {
                if redact.get() {
                    "Addresses, hosts, nodes, e-mail addresses, tokens and environment values have stand-ins. Object and namespace names do not: read it before you send it."
                } else {
                    "No Secret is included, but a log line or a message may repeat its value. Redact replaces addresses, host names, tokens and environment values."
                }
            }}
        </p>
        <pre class="preview" tabindex="0" role="group" aria-label="Preview">
            {preview}
        </pre>
    }
    .into_any()
}
