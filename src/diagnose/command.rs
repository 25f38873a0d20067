//! Commands to copy. A dump's text goes into them as quoted words, never as shell syntax or as an option.

use crate::kinds::KindId;
use crate::kinds::pod::Container;
use crate::link::{Object, ObjectId};

/// Which run of a container a log is of.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    Current,
    Previous,
}

/// What a command would print, where that is something that a dump can hold.
pub enum Output {
    /// An object with its events.
    Description(ObjectId),
    Fields(ObjectId),
    /// An empty container stands for all.
    Log {
        pod: ObjectId,
        container: String,
        run: Run,
    },
    /// The objects of a kind, in the namespace or the cluster of another.
    List {
        kind: KindId,
        near: ObjectId,
    },
    Other,
}

pub struct Command {
    pub text: String,
    pub output: Output,
}

fn quote(word: &str) -> Option<String> {
    if word.is_empty() || word.starts_with('-') || word.contains(char::is_control) {
        return None;
    }
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:=,@".contains(&byte));
    Some(if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) })
}

/// `kubectl`, then our own words, with each `{}` replaced by one of the dump's. `None` where one cannot be made safe.
pub fn kubectl(namespace: &str, template: &str, words: &[&str]) -> Option<Command> {
    let mut text = String::from("kubectl ");
    if !namespace.is_empty() {
        text += &format!("-n {} ", quote(namespace)?);
    }
    let mut words = words.iter();
    for part in template.split("{}") {
        text += part;
        if let Some(word) = words.next() {
            text += &quote(word)?;
        }
    }
    Some(Command { text, output: Output::Other })
}

/// A command that holds none of the dump's words.
pub fn literal(text: &'static str) -> Command {
    Command { text: text.into(), output: Output::Other }
}

/// For an object that a paste does not name, or whose kind it does not tell: the command that would.
fn find(object: &Object) -> Option<Command> {
    let scope = if object.namespace.is_empty() && !object.kind.is_cluster_scoped() { " -A" } else { "" };
    let list = |template: &str, words: &[&str]| kubectl(&object.namespace, &format!("{template}{scope}"), words);
    match (object.kind.is_unknown() || object.kind.name.is_empty(), &*object.name) {
        (true, "") => list("get events --field-selector type=Warning", &[]),
        (true, name) => list("get events --field-selector involvedObject.name={}", &[name]),
        (false, "") => list("get {}", &[&object.kind.name.to_ascii_lowercase()]),
        (false, _) => None,
    }
}

/// A command whose template takes the object's kind and then its name.
pub fn on(object: &Object, template: &str) -> Option<Command> {
    if object.kind.is_unknown() {
        return None;
    }
    let mut kind = object.kind.name.to_ascii_lowercase();
    if !object.kind.is_known() && !object.kind.group().is_empty() {
        kind += &format!(".{}", object.kind.group());
    }
    kubectl(&object.namespace, template, &[&kind, &object.name])
}

pub fn describe(object: &Object) -> Option<Command> {
    find(object).or_else(|| Some(Command { output: Output::Description(object.id), ..on(object, "describe {} {}")? }))
}

pub fn get(object: &Object) -> Option<Command> {
    find(object).or_else(|| Some(Command { output: Output::Fields(object.id), ..on(object, "get {} {} -o yaml")? }))
}

/// Marks a command as one that lists a kind around an object.
pub fn listing(kind: KindId, near: &Object, command: Option<Command>) -> Option<Command> {
    Some(Command { output: Output::List { kind, near: near.id }, ..command? })
}

pub fn logs(pod: &Object, container: &Container, run: Run) -> Option<Command> {
    let mut command = match container.name {
        "" => kubectl(&pod.namespace, "logs {} --all-containers", &[&pod.name])?,
        name => kubectl(&pod.namespace, "logs {} -c {}", &[&pod.name, name])?,
    };
    if run == Run::Previous {
        command.text += " --previous";
    }
    Some(Command { output: Output::Log { pod: pod.id, container: container.name.into(), run }, ..command })
}
