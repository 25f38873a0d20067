//! The ways in which a case outlasts its tab: as a report, in a case file, or in this browser.

use leptos::prelude::*;

use super::packing::Enclosure;
use super::{keeping, state};
use crate::api::choices::Redaction;
use crate::api::questions::WriteReport;
use crate::api::view::{CleanSummary, Format};
use crate::ui::app::{app, toast};
use crate::ui::components::controls::button;
use crate::ui::components::messages::{problem_list, progress};

/// The Clean dialog lists them all.
const LEFT_OUT_SHOWN: usize = 100;

pub fn toolbar() -> AnyView {
    let packer = state().packer;
    let enclosure = RwSignal::new(Enclosure::Nothing);
    let mut controls = vec![button("Save case file", move || packer.save(enclosure.get_untracked()))];
    if app().connection.has_files() {
        controls.extend(dump_controls(enclosure));
    } else {
        controls.push(button("Discard the case", discard));
    }
    let caveat = move || match enclosure.get() {
        Enclosure::Nothing => ().into_any(),
        Enclosure::Dump => "The dump goes into the case file as it is, with its Secrets.".into_any(),
        Enclosure::CleanCopy => untrack(own_words),
    };
    view! {
        <div class="toolbar case-tools">
            {controls}
            <p hidden=move || enclosure.get() == Enclosure::Nothing>{caveat}</p>
            <p class="working" hidden=move || packer.work.read().is_none()>
                {move || packer.work.read().as_ref().map(progress)}
                {button("Cancel", move || packer.stop())}
            </p>
            {move || packer.cleaned.get().map(cleaning_outcome)}
            <p class="quiet">{safety}</p>
        </div>
    }
    .into_any()
}

fn dump_controls(enclosure: RwSignal<Enclosure>) -> [AnyView; 6] {
    let include = move |is_on| enclosure.set(if is_on { Enclosure::Dump } else { Enclosure::Nothing });
    let clean = move |is_on| enclosure.set(if is_on { Enclosure::CleanCopy } else { Enclosure::Dump });
    let keep = |is_on| if is_on { keeping::start() } else { keeping::delete("") };
    let is_included = Signal::derive(move || enclosure.get() != Enclosure::Nothing);
    let is_cleaned = Signal::derive(move || enclosure.get() == Enclosure::CleanCopy);
    [
        checkbox("Include the dump", is_included, Box::new(include)),
        checkbox("Clean it", is_cleaned, Box::new(clean)),
        view! { <span class="gap"></span> }.into_any(),
        checkbox("Keep in this browser", state().is_keeping.into(), Box::new(keep)),
        button("Save as Markdown", save_report),
        button("Print", || drop(window().print())),
    ]
}

fn checkbox(label: &'static str, is_on: Signal<bool>, set: Box<dyn Fn(bool)>) -> AnyView {
    view! {
        <label>
            <input type="checkbox" prop:checked=move || is_on.get() on:change=move |event| set(event_target_checked(&event)) />
            {label}
        </label>
    }
    .into_any()
}

fn own_words() -> AnyView {
    let words = app().own_words;
    view! {
        <label>
            "The dump, the pins and the notes get stand-ins. Replace these words too:"
            <input
                type="text"
                spellcheck="false"
                placeholder="A customer, a product, a person"
                prop:value=words.get().replace('\n', ", ")
                on:input=move |event| words.set(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

fn cleaning_outcome(summary: CleanSummary) -> AnyView {
    view! {
        <div class="cleaned" role="status" tabindex="0">
            {format!("{} {}", summary.headline, summary.notes.join(" "))}
            {problem_list(&summary.left_out, LEFT_OUT_SHOWN)}
        </div>
    }
    .into_any()
}

fn save_report() {
    let (case, redaction) = (Some(state().case.get_untracked()), app().redaction.get_untracked());
    app().connection.save(WriteReport { format: Format::Markdown, redaction, case }, "dumpscope-case.md".into());
    if redaction == Redaction::On {
        toast("The report is redacted, as chosen in the Report dialog.");
    }
}

fn safety() -> String {
    let state = state();
    if state.is_in_browser() {
        let caveat = "A private window forgets it on closing, and a browser short of room may: a case file is safer.";
        format!("Kept in this browser. {} {caveat}", keeping::shortfall())
    } else if state.is_unsaved() {
        "Unsaved: these pins and notes go when the tab closes.".into()
    } else if state.is_keeping.get() || state.case.read().is_empty() {
        String::new()
    } else {
        "Saved in a case file.".into()
    }
}

fn discard() {
    let is_safe = untrack(|| !state().is_unsaved());
    if is_safe || window().confirm_with_message("Discard these pins and notes? They are not saved.").unwrap_or(false) {
        state().put_away();
    }
}
