//! The page while no dump is open: empty, loading, or after a failure.

use leptos::prelude::*;

use crate::model::words;
use crate::ui::{app, browser, files, parts};

const COMMANDS: [(&str, &str); 3] = [
    (
        "Objects and events",
        "kubectl get all,nodes,events,endpoints,ingress,pvc,pv,storageclass,quota -A -o yaml > dump.yaml",
    ),
    ("With logs", "kubectl cluster-info dump -A --output-directory=dump"),
    ("OpenShift", "oc adm must-gather"),
];

pub fn problem((path, cause): (String, String)) -> AnyView {
    view! {
        <li>
            <code>{path}</code>
            " "
            {cause}
        </li>
    }
    .into_any()
}

pub fn empty(problems: Vec<(String, String)>) -> AnyView {
    let command = |(purpose, command): (&'static str, &'static str)| {
        view! {
            <li>
                <span class="quiet">{purpose}</span>
                <code>{command}</code>
                {parts::button("Copy", move || browser::copy(command.into()))}
            </li>
        }
    };
    let unread = (!problems.is_empty()).then(|| {
        view! {
            <div class="failure" role="alert">
                <h2>"Nothing could be read"</h2>
                <ul>{problems.into_iter().take(20).map(problem).collect_view()}</ul>
            </div>
        }
    });
    view! {
        <main class="start">
            <h1 class="brand">"dumpscope"</h1>
            <p class="lead">"See what broke in a Kubernetes or OpenShift dump, when, and why."</p>
            {unread}
            <div class="target">
                <h2>"Drop a dump anywhere on this page"</h2>
                <p class="quiet">
                    "YAML, JSON, describe text, tables, terminal transcripts, must-gathers and support bundles, even text that lost its line breaks."
                </p>
                <p class="actions">
                    <files::Choices />
                    {parts::button("Open the demo", files::add_demo)}
                </p>
            </div>
            <p>
                "Nothing is uploaded: your files are read in this tab, and forgotten when you close it. "
                {browser::one_file()
                    .map(|address| {
                        view! {
                            <a href=address download="dumpscope.html">
                                "Download the one-file page"
                            </a>
                            " for a machine without a network."
                        }
                    })}
            </p>
            <h2>"Commands that make a good dump"</h2>
            <ul class="commands">{COMMANDS.into_iter().map(command).collect_view()}</ul>
        </main>
    }
    .into_any()
}

pub fn loading() -> AnyView {
    let (dump, work) = (app().dump, app().dump.loading);
    view! {
        <main class="start">
            <div class="target">
                <h1>{move || if work.read().analysing { "Linking and diagnosing" } else { "Reading" }}</h1>
                <p class="working">{move || parts::progress(&work.read())}</p>
                <p>
                    {move || {
                        work.with(|work| {
                            format!(
                                "{}, {}",
                                words::count(work.progress.files, "file"),
                                words::count(work.progress.objects, "object"),
                            )
                        })
                    }}
                </p>
                <p class="quiet path">{move || parts::name(&work.read().progress.path)}</p>
                <p class="actions">{parts::button("Cancel", move || dump.cancel())}</p>
            </div>
        </main>
    }
    .into_any()
}

pub fn died(cause: String, file: Option<String>, too_large: bool) -> AnyView {
    let dump = app().dump;
    let place = file.clone().map(|file| {
        view! {
            " while it read "
            <code>{file}</code>
        }
    });
    view! {
        <main class="start">
            <div class="failure" role="alert">
                <h1>{if too_large { "This dump is too large for a browser tab" } else { "The worker stopped" }}</h1>
                <p>"The worker that reads dumps stopped"{place}": "{cause}</p>
                <p>
                    "The command line has no such limit on memory, and needs no browser: "
                    <code>"dumpscope report PATH"</code>
                </p>
                <p class="actions">
                    {file
                        .map(|file| parts::button(
                            "Load the rest without it",
                            move || dump.restart_without(file.clone()),
                        ))} {parts::button("Try again", move || dump.restart())}
                    {dump.is_open().then(|| parts::button("Close dump", move || dump.close()))}
                </p>
            </div>
        </main>
    }
    .into_any()
}
