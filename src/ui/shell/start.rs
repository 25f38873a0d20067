//! The page while no dump is open: empty, loading, or after a failure.

use leptos::prelude::*;

use crate::api::view::FIRST_COMMAND;
use crate::model::words;
use crate::ui::app::app;
use crate::ui::components::cells::name;
use crate::ui::components::controls::{button, command};
use crate::ui::components::messages::{problem_list, progress};
use crate::ui::components::next_paste::what_to_paste;
use crate::ui::connection::Death;
use crate::ui::{browser, case, intake};

const PROBLEMS_SHOWN: usize = 20;

/// Each with its purpose.
const COMMANDS: [(&str, &str); 3] = [
    (
        "Objects and events",
        "kubectl get all,nodes,events,endpoints,ingress,pvc,pv,storageclass,quota -A -o yaml > dump.yaml",
    ),
    ("With logs", "kubectl cluster-info dump -A --output-directory=dump"),
    ("OpenShift", "oc adm must-gather"),
];

/// `problems` are those of files that were given in vain.
#[component]
pub fn Welcome(problems: Vec<(String, String)>) -> impl IntoView {
    view! {
        <main class="start">
            <h1 class="brand">"dumpscope"</h1>
            <p class="lead">"See what broke in a Kubernetes or OpenShift dump, when, and why."</p>
            <super::arriving::LinkNotice />
            {(!problems.is_empty()).then(|| nothing_read(&problems))}
            <div class="target">
                <h2>"Drop a dump anywhere on this page"</h2>
                <p class="quiet">
                    "YAML, JSON, describe text, tables, terminal transcripts, must-gathers and support bundles, \
                     or just the ten lines from a ticket."
                </p>
                <p class="actions">
                    <intake::WaysToGive />
                    {button("Open the demo", intake::add_demo)}
                </p>
            </div>
            <case::StartScreen />
            <p>
                "Nothing is uploaded: your files are read in this tab, and forgotten when you close it unless you keep the case. "
                {browser::one_file().map(one_file_offer)}
            </p>
            <h2>"Commands that make a good dump"</h2>
            <ul class="commands">{COMMANDS.map(|(purpose, text)| command(Some(purpose), text.into()))}</ul>
        </main>
    }
}

fn nothing_read(problems: &[(String, String)]) -> AnyView {
    view! {
        <div class="failure" role="alert">
            <h2>"Nothing could be read"</h2>
            {problem_list(problems, PROBLEMS_SHOWN)}
        </div>
        {what_to_paste(FIRST_COMMAND.into())}
    }
    .into_any()
}

fn one_file_offer(address: String) -> impl IntoView {
    view! {
        <a href=address download="dumpscope.html">
            "Download the one-file page"
        </a>
        " for a machine without a network."
    }
}

#[component]
pub fn Loading() -> impl IntoView {
    let connection = app().connection;
    let work = connection.loading;
    let is_reopening = move || !connection.is_adding.get();
    let title = move || {
        if work.read().analysing {
            "Linking and diagnosing"
        } else if is_reopening() {
            "Reading the open dump again"
        } else {
            "Reading"
        }
    };
    let counts = move || {
        let progress = &work.read().progress;
        format!("{}, {}", words::count(progress.files, "file"), words::count(progress.objects, "object"))
    };
    // Cancel stays where it is, so that a second click on it cannot land on Close.
    view! {
        <main class="start">
            <div class="target">
                <h1>{title}</h1>
                <p class="working">{move || progress(&work.read())}</p>
                <p>{counts}</p>
                <p class="quiet path">{move || name(&work.read().progress.path)}</p>
                <p class="actions cancel">
                    <button type="button" disabled=is_reopening on:click=move |_| connection.cancel_adding()>
                        "Cancel"
                    </button>
                    <Show when=is_reopening>{button("Close dump", move || connection.close())}</Show>
                </p>
            </div>
        </main>
    }
}

#[component]
pub fn WorkerDied(death: Death) -> impl IntoView {
    let connection = app().connection;
    let title = if death.out_of_memory { "This dump is too large for a browser tab" } else { "The worker stopped" };
    let while_reading = death.path.clone().map(|path| view! { " while it read " <code>{path}</code> });
    let leave_out =
        death.path.map(|path| button("Load the rest without it", move || connection.restart_without(path.clone())));
    view! {
        <main class="start">
            <div class="failure" role="alert">
                <h1>{title}</h1>
                <p>"The worker that reads dumps stopped" {while_reading} ": " {death.cause}</p>
                <p>
                    "The command line has no such limit on memory, and needs no browser: "
                    <code>"dumpscope report PATH"</code>
                </p>
                <p class="actions">
                    {leave_out}
                    {button("Try again", move || connection.restart())}
                    {connection.has_files().then(|| button("Close dump", move || connection.close()))}
                </p>
            </div>
        </main>
    }
}
