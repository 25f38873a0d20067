//! Commands to copy. A dump's text goes into them as quoted words, never as shell syntax or as an option.

use crate::kinds::pod::Container;
use crate::link::Object;

fn quote(word: &str) -> Option<String> {
    let plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:=,@".contains(&byte));
    let usable = !word.is_empty() && !word.starts_with('-') && !word.contains(char::is_control);
    usable.then(|| if plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) })
}

/// `kubectl`, then our own words, with each `{}` replaced by one of the dump's. `None` where one cannot be made safe.
pub fn kubectl(namespace: &str, template: &str, words: &[&str]) -> Option<String> {
    let mut command =
        if namespace.is_empty() { "kubectl ".into() } else { format!("kubectl -n {} ", quote(namespace)?) };
    let mut words = words.iter();
    for part in template.split("{}") {
        command.push_str(part);
        command.push_str(&words.next().map_or(Some(String::new()), |word| quote(word))?);
    }
    Some(command)
}

fn on(object: &Object, template: &str) -> Option<String> {
    let custom = !object.kind.is_known() && !object.kind.group().is_empty();
    let kind =
        if custom { format!("{}.{}", object.kind.name, object.kind.group()) } else { object.kind.name.to_string() };
    kubectl(&object.namespace, template, &[&kind.to_ascii_lowercase(), &object.name])
}

pub fn describe(object: &Object) -> Option<String> {
    on(object, "describe {} {}")
}

pub fn get(object: &Object) -> Option<String> {
    on(object, "get {} {} -o yaml")
}

pub fn logs(pod: &Object, container: &Container, previous: bool) -> Option<String> {
    let command = match container.name {
        "" => kubectl(&pod.namespace, "logs {} --all-containers", &[&pod.name]),
        name => kubectl(&pod.namespace, "logs {} -c {}", &[&pod.name, name]),
    };
    Some(command? + if previous { " --previous" } else { "" })
}
