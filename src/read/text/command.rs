//! Command lines in a transcript, which tell the kind and the namespace of the output below them.

use crate::kinds::Kind;
use crate::model::pattern::{groups, pattern};
use crate::read::file::LogName;
use crate::read::{Hint, shape};

#[derive(Clone, PartialEq, Debug)]
pub enum Verb {
    Show,
    Logs(LogName),
    /// Another program, or a kubectl verb whose tables are no objects.
    Foreign,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub verb: Verb,
    pub hint: Hint,
    /// The one object that it names.
    pub name: Option<String>,
}

/// The arguments of kubectl or oc, after a prompt, at the start of the line or in backticks.
fn arguments(line: &str) -> Option<&str> {
    let call = pattern!(
        r"(?:^|[$#%>❯+] ?|^[➜❯].*? |`)(?:(?:sudo|watch|time|microk8s|k3s|minikube|[A-Z_]+=\S+) +)*",
        r"(?:\S*[/.\\])?(?:kubectl(?:\.exe)?|oc|kc?) +((?:-|get |describe |logs |events?\b|top |[a-z-]+ +-)[^`]*)"
    );
    Some(groups::<1>(call, &line[..line.floor_char_boundary(1000)])?[0])
}

pub fn is_prompt(line: &str) -> bool {
    let shell = pattern!(
        r"^([$%➜❯]( |$)|(\([\w.-]+\) )?\[?[\w.-]+@[\w.-]+[^$#%]{0,80}[$#%]( |$)|PS [A-Z]:\\[^>]*>|(ba)?sh-[\d.]+[$#])"
    );
    shell.is_match(line) || arguments(line).is_some()
}

impl Command {
    /// `None` for a prompt that tells nothing about what follows.
    pub fn parse(line: &str) -> Option<Self> {
        let foreign = Self { verb: Verb::Foreign, hint: Hint::default(), name: None };
        let Some(arguments) = arguments(line) else {
            return pattern!(r"[ $#%](helm|kops|docker|podman|crictl|eksctl|gcloud|kind|virsh|openstack) ")
                .is_match(line)
                .then_some(foreign);
        };
        let own = arguments.split(['|', '>', ';', '&']).next().unwrap_or("");
        let mut filtered = arguments.contains('|');
        let (mut hint, mut log, mut operands) = (Hint::default(), LogName::default(), Vec::new());
        let mut words = own.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        while let Some(word) = words.next() {
            let (flag, attached) = match word.split_once('=') {
                Some((flag, value)) if flag.starts_with("--") || flag.len() == 2 => (flag, value),
                _ if word.starts_with('-') && !word.starts_with("--") => word.split_at_checked(2).unwrap_or((word, "")),
                _ => (word, ""),
            };
            let mut value = || if attached.is_empty() { words.next().unwrap_or("") } else { attached }.to_owned();
            match flag {
                "-n" | "--namespace" => hint.namespace = Some(value()).filter(|name| is_name(name)),
                "-c" | "--container" => log.container = value(),
                "-p" | "--previous" => log.previous = true,
                "-l" | "--selector" | "--field-selector" | "--for" => filtered |= !value().is_empty(),
                "-o" | "--output" | "--context" | "--kubeconfig" | "--sort-by" | "--tail" | "--since" | "-L"
                | "--types" => drop(value()),
                _ if word.starts_with('-') => {}
                _ => operands.push(word),
            }
        }
        let (resource, names) = match operands[..] {
            ["events" | "event", ..] => ("events", &[][..]),
            ["get" | "describe", resource, ref names @ ..] => (resource, names),
            ["logs", target, ref container @ ..] => {
                let (kind, pod) = target.split_once('/').unwrap_or(("pod", target));
                log.pod = if kind.starts_with("po") && is_name(pod) { pod.into() } else { String::new() };
                log.namespace = hint.namespace.clone().unwrap_or_default();
                log.container = container.first().map_or(log.container, |name| (*name).into());
                return Some(Self { verb: Verb::Logs(log), hint, name: None });
            }
            ["top", ..] => return Some(foreign),
            _ => return None,
        };
        let (resource, name) =
            resource.split_once('/').map_or((resource, names.first().copied()), |(kind, name)| (kind, Some(name)));
        let single = resource != "all" && !resource.contains(',');
        hint.kind = single
            .then(|| Kind::from_word(resource).unwrap_or_else(|| Kind::from_any_word(&shape::singular(resource))));
        hint.complete = Some(!filtered && name.is_none());
        Some(Self {
            verb: Verb::Show,
            hint,
            name: name.filter(|name| names.len() <= 1 && is_name(name)).map(Into::into),
        })
    }
}

/// Tells a name from a shell variable or a placeholder.
fn is_name(word: &str) -> bool {
    pattern!(r"^[a-z0-9][a-z0-9.:_-]*$").is_match(word)
}
