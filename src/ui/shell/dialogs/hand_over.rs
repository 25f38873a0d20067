//! Hands over a report, a finding or a comparison, after a preview.
//!
//! Only a text that was written for the present choices is shown, copied or saved. So plain text cannot leave while
//! Redact is ticked, however slow the worker is and whether or not it fails.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use crate::api::choices::{Noise, Redaction};
use crate::api::protocol::Side;
use crate::api::questions::{WriteComparison, WriteFinding, WriteReport};
use crate::api::view::Format;
use crate::ui::app::{Document, app, toast};
use crate::ui::browser;
use crate::ui::components::controls::switch;
use crate::ui::components::messages::failure_text;
use crate::ui::connection::keep_asking;

const PREVIEW_BYTES: f64 = 100_000.0;
const FORMATS: [(Format, &str); 3] = [(Format::Markdown, "Markdown"), (Format::Text, "Text"), (Format::Json, "JSON")];

/// All that decides the text.
#[derive(Clone, Copy, PartialEq)]
struct Order {
    document: Document,
    format: Format,
    redaction: Redaction,
    noise: Noise,
    earlier: Side,
}

#[derive(Clone)]
struct Written {
    file: Blob,
    preview: String,
}

impl Order {
    async fn write(&self) -> Result<Written, String> {
        let Self { document, format, redaction, noise, earlier } = *self;
        let connection = app().connection;
        let file = match document {
            Document::Report => connection.fetch(&WriteReport { format, redaction }).await,
            Document::Finding(index) => connection.fetch(&WriteFinding { index, redaction }).await,
            Document::Comparison => connection.fetch(&WriteComparison { format, noise, earlier, redaction }).await,
        };
        let file = file.map_err(|unanswered| unanswered.sentence())?;
        let mut preview = browser::text_of_part(&file, 0.0, PREVIEW_BYTES).await?;
        if file.size() > PREVIEW_BYTES {
            preview += "\n… The preview ends here; the report goes on.";
        }
        Ok(Written { file, preview })
    }
}

/// An order, and its document or why that could not be written.
type Delivery = (Order, Result<Written, String>);

#[derive(Clone, Copy)]
struct Desk {
    format: RwSignal<Format>,
    order: Memo<Option<Order>>,
    delivered: RwSignal<Option<Delivery>, LocalStorage>,
}

impl Desk {
    fn new(document: Document) -> Self {
        let format = RwSignal::new(Format::Markdown);
        let order = Memo::new(move |_| {
            let (noise, earlier) = app().router.with(|route| (route.noise, route.earlier));
            Some(Order { document, format: format.get(), redaction: app().redaction.get(), noise, earlier })
        });
        let delivered = RwSignal::new_local(None);
        keep_asking(order, Order::write, move |order, result| delivered.set(Some((order, result))));
        Self { format, order, delivered }
    }

    /// `None` while the text for the present order is awaited.
    fn result(self) -> Option<Result<Written, String>> {
        let present = self.order.get();
        let (order, result) = self.delivered.get()?;
        (present == Some(order)).then_some(result)
    }

    fn written(self) -> Option<Written> {
        self.result()?.ok()
    }

    fn copy(self) {
        let Some(written) = untrack(|| self.written()) else { return };
        spawn_local(async move {
            match browser::text_of(&written.file).await {
                Ok(text) => browser::copy(text),
                Err(cause) => toast(format!("Nothing was copied. {cause}")),
            }
        });
    }

    fn save(self) {
        let Some(written) = untrack(|| self.written()) else { return };
        let name = match self.format.get_untracked() {
            Format::Json => "dumpscope-report.json",
            Format::Text => "dumpscope-report.txt",
            _ => "dumpscope-report.md",
        };
        browser::save(&written.file, name);
    }
}

#[component]
pub fn HandOver(document: Document) -> impl IntoView {
    let desk = Desk::new(document);
    let redaction = app().redaction;
    let is_waiting = move || desk.written().is_none();
    let preview = move || match desk.result() {
        Some(Ok(written)) => written.preview,
        Some(Err(_)) => String::new(),
        None => "Writing…".into(),
    };
    view! {
        <p class="actions">
            {(!matches!(document, Document::Finding(_))).then(|| format_choice(desk.format))}
            <label>
                <input
                    type="checkbox"
                    role="switch"
                    prop:checked=move || redaction.get() == Redaction::On
                    on:change=move |event| redaction.set(Redaction::on_if(event_target_checked(&event)))
                />
                "Redact"
            </label>
            <span class="gap"></span>
            <button type="button" class="primary" disabled=is_waiting on:click=move |_| desk.copy()>
                "Copy"
            </button>
            <button type="button" disabled=is_waiting on:click=move |_| desk.save()>
                "Save"
            </button>
        </p>
        <p class="quiet">{move || what_is_left_in(redaction.get())}</p>
        {failure_text(move || desk.result()?.err())}
        <pre class="preview" tabindex="0" role="group" aria-label="Preview">
            {preview}
        </pre>
    }
}

fn format_choice(chosen: RwSignal<Format>) -> impl IntoView {
    let switches =
        FORMATS.map(|(format, label)| switch(label, move || chosen.get() == format, move || chosen.set(format)));
    view! { <span class="choice">{switches}</span> }
}

fn what_is_left_in(redaction: Redaction) -> &'static str {
    match redaction {
        Redaction::On => {
            "Addresses, hosts, nodes, e-mail addresses, tokens and environment values have stand-ins. \
             Object and namespace names do not: read it before you send it."
        }
        Redaction::Off => {
            "No Secret is included, but a log line or a message may repeat its value. \
             Redact replaces addresses, host names, tokens and environment values."
        }
    }
}
