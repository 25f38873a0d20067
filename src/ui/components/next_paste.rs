//! A command to run next, with a box for its output that adds to the dump.

use leptos::html::Textarea;
use leptos::prelude::*;
use web_sys::SubmitEvent;

use super::controls::{button, command, flag};
use crate::ui::{browser, intake};

/// The verbs whose output tells how something is. Any other command is a fix.
const READING_VERBS: [&str; 3] = [" get ", " describe ", " logs "];

#[derive(Clone, Copy, PartialEq)]
pub enum Unfolding {
    AtOnce,
    OnRequest,
}

/// For where nothing points to an object.
pub fn what_to_paste(text: String) -> AnyView {
    view! {
        <section class="wanted">
            <h2>"What to paste next"</h2>
            <ul class="commands">{next_paste(text, Unfolding::AtOnce)}</ul>
        </section>
    }
    .into_any()
}

/// An item of a list of commands.
pub fn next_paste(text: String, unfolding: Unfolding) -> AnyView {
    if !READING_VERBS.iter().any(|verb| text.contains(verb)) {
        return command(None, text);
    }
    let is_open = RwSignal::new(unfolding == Unfolding::AtOnce);
    let (shown, copied) = (text.clone(), text.clone());
    view! {
        <li class="next-paste">
            <code>{shown}</code>
            {button("Copy", move || browser::copy(copied.clone()))}
            {flag("Paste its output", is_open)}
            {move || is_open.get().then(|| output_box(text.clone()))}
        </li>
    }
    .into_any()
}

fn output_box(command: String) -> AnyView {
    let node = NodeRef::<Textarea>::new();
    let label = format!("Output of {command}");
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        if let Some(area) = node.get_untracked() {
            // The command tells whose output it is, unless the user brought a command of their own.
            let output = area.value();
            let has_command = output.trim_start().lines().next().is_some_and(|first| first.contains("kubectl "));
            intake::add_text(&if has_command { output } else { format!("$ {command}\n{output}\n") });
        }
    };
    view! {
        <form on:submit=add>
            <textarea node_ref=node aria-label=label rows="4" spellcheck="false" placeholder="Its output" required></textarea>
            <button type="submit" class="primary">
                "Add to the dump"
            </button>
        </form>
    }
    .into_any()
}
