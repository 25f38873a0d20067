//! Hands over a report, a finding or a comparison, after a preview.
//!
//! Only a text that was written for the present choices is shown, copied or saved. So plain text cannot leave while
//! Redact is ticked, however slow the worker is and whether or not it fails.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use crate::api::choices::{Noise, Redaction};
use crate::api::protocol::Side;
use crate::api::questions::{WriteComparedFinding, WriteComparison, WriteFinding, WriteReport};
use crate::api::view::Format;
use crate::ui::app::{Document, app, toast};
use crate::ui::components::controls::switch;
use crate::ui::components::messages::failure_text;
use crate::ui::connection::keep_asking;
use crate::ui::{browser, case};

const PREVIEW_BYTES: f64 = 100_000.0;
const FORMATS: [(Format, &str); 3] = [(Format::Markdown, "Markdown"), (Format::Text, "Text"), (Format::Json, "JSON")];

/// The short report comes first, since it is the one that fits a ticket.
const LENGTHS: [(Length, &str); 2] = [(Length::Short, "Short"), (Length::Full, "Full")];

#[derive(Clone, Copy, PartialEq)]
enum Length {
    Short,
    Full,
}

/// All that decides the text.
#[derive(Clone, Copy, PartialEq)]
struct Order {
    document: Document,
    length: Length,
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
        let Self { document, length, format, redaction, noise, earlier } = *self;
        let connection = app().connection;
        let file = match document {
            Document::Report => {
                let case = (length == Length::Short).then(|| case::state().case.get_untracked());
                connection.fetch(&WriteReport { format, redaction, case }).await
            }
            Document::Finding(index) => connection.fetch(&WriteFinding { index, redaction }).await,
            Document::ComparedFinding(index) => connection.fetch(&WriteComparedFinding { index, redaction }).await,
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
    length: RwSignal<Length>,
    format: RwSignal<Format>,
    order: Memo<Option<Order>>,
    delivered: RwSignal<Option<Delivery>, LocalStorage>,
}

impl Desk {
    fn new(document: Document) -> Self {
        let (length, format) = (RwSignal::new(Length::Short), RwSignal::new(Format::Markdown));
        let order = Memo::new(move |_| {
            let (noise, earlier) = app().router.with(|route| (route.noise, route.earlier));
            Some(Order {
                document,
                length: length.get(),
                format: format.get(),
                redaction: app().redaction.get(),
                noise,
                earlier,
            })
        });
        let delivered = RwSignal::new_local(None);
        keep_asking(order, Order::write, move |order, result| delivered.set(Some((order, result))));
        Self { length, format, order, delivered }
    }

    /// Scripts read JSON, which is therefore always the full report.
    fn choose_format(self, format: Format) {
        self.format.set(format);
        if format == Format::Json {
            self.length.set(Length::Full);
        }
    }

    fn choose_length(self, length: Length) {
        self.length.set(length);
        if length == Length::Short && self.format.get_untracked() == Format::Json {
            self.format.set(Format::Markdown);
        }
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
            {(document == Document::Report).then(|| length_choice(desk))}
            {(!matches!(document, Document::Finding(_) | Document::ComparedFinding(_))).then(|| format_choice(desk))}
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

fn length_choice(desk: Desk) -> AnyView {
    let one = |(length, label)| switch(label, move || desk.length.get() == length, move || desk.choose_length(length));
    choice(LENGTHS.map(one).into())
}

fn format_choice(desk: Desk) -> AnyView {
    let one = |(format, label)| switch(label, move || desk.format.get() == format, move || desk.choose_format(format));
    choice(FORMATS.map(one).into())
}

fn choice(switches: Vec<AnyView>) -> AnyView {
    view! { <span class="choice">{switches}</span> }.into_any()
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
