//! Next steps: the answer where the dump holds it, and else the command that gets it.

use itertools::Itertools;

use crate::diagnose::command::{Command, Output, Run};
use crate::diagnose::finding::Answer;
use crate::diagnose::logs::ContainerLog;
use crate::link::{Dump, Object};
use crate::model::form::Form;

/// The answers that the dump holds, and the commands that are left to run.
pub fn sort_out(dump: &Dump, commands: Vec<Command>) -> (Vec<Answer>, Vec<String>) {
    let (mut answers, mut to_run) = (Vec::new(), Vec::new());
    for command in commands {
        match answer(dump, &command.output) {
            Some(answer) => answers.push(answer),
            None if holds_list(dump, &command.output) => {}
            None => to_run.push(command.text),
        }
    }
    (answers.into_iter().unique().collect(), to_run.into_iter().unique().collect())
}

fn answer(dump: &Dump, output: &Output) -> Option<Answer> {
    match output {
        Output::Description(id) => is_described(dump, &dump[*id]).then_some(Answer::Object(*id)),
        Output::Fields(id) => dump[*id].form.is_complete().then_some(Answer::Object(*id)),
        Output::Log { pod, container, run } => {
            let is_wanted = |log: &ContainerLog| {
                let attached = log.attached;
                let is_of_container =
                    container.is_empty() || attached.container.is_empty() || attached.container == *container;
                let is_of_run = match run {
                    Run::Current => !attached.previous,
                    Run::Previous => attached.previous || attached.holds_last_exit,
                };
                is_of_container && is_of_run && log.has_words()
            };
            ContainerLog::all(dump, &dump[*pod]).into_iter().find(is_wanted).map(|log| Answer::Log(log.id))
        }
        Output::List { .. } | Output::Other => None,
    }
}

/// A whole list is no one place to open, and has its own screen.
fn holds_list(dump: &Dump, output: &Output) -> bool {
    let Output::List { kind, near } = output else { return false };
    let near = &dump[*near];
    let sample = dump.stated(*kind).next().filter(|sample| sample.form >= Form::Described);
    sample.is_some_and(|sample| {
        if sample.kind.is_cluster_scoped() {
            dump.same_source(sample.file, near.file)
        } else {
            dump.covers(*kind, near)
        }
    })
}

/// `describe` adds an object's events to its fields.
fn is_described(dump: &Dump, object: &Object) -> bool {
    let knows_events = !object.events.is_empty()
        || dump.events.first().is_some_and(|event| dump.same_source(event.file(), object.file));
    object.form == Form::Described || (object.form.is_complete() && knows_events)
}
