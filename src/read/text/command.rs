//! Command lines in a transcript, which tell the kind and the namespace of the output below them.

use std::rc::Rc;

use regex::Regex;

use crate::kinds::{Kind, custom};
use crate::model::pattern::{groups, pattern};
use crate::read::file::LogName;
use crate::read::{Hint, shape};

/// How far into a line a command is looked for. Collapsed output makes lines of megabytes.
const COMMAND_BYTES: usize = 1000;

/// Flags whose value tells nothing here, but must not be taken for an operand.
const FLAGS_WITH_VALUE: [&str; 9] =
    ["-o", "--output", "--context", "--kubeconfig", "--sort-by", "--tail", "--since", "-L", "--types"];

/// The words after `flux get sources` and `flux get images`.
const FLUX_KINDS: [(&str, &str); 7] = [
    ("git", "GitRepository"),
    ("helm", "HelmRepository"),
    ("chart", "HelmChart"),
    ("oci", "OCIRepository"),
    ("repository", "ImageRepository"),
    ("policy", "ImagePolicy"),
    ("update", "ImageUpdateAutomation"),
];

#[derive(Clone, PartialEq, Debug)]
pub enum Verb {
    /// `get` or `events`.
    Show,
    Describe,
    Logs(LogName),
    /// Another program, or a kubectl verb whose tables are no objects.
    Foreign,
}

/// What a command line tells about its output.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub verb: Verb,
    pub hint: Hint,
    /// The one object that it names. For a log, that is the workload which was asked for in place of a pod.
    pub name: Option<String>,
}

/// A call of kubectl or oc, after a prompt, at the start of the line or in backticks. Its group holds the arguments.
fn kubectl_call() -> &'static Regex {
    pattern!(
        r"(?:^|[$#%>❯+] ?|^[➜❯].*? |`)(?:(?:sudo|watch|time|microk8s|k3s|minikube|[A-Z_]+=\S+) +)*",
        r"(?:\S*[/.\\])?(?:kubectl(?:\.exe)?|oc|kc?) +((?:-|get |describe |logs |events?\b|top |[a-z-]+ +-)[^`]*)"
    )
}

fn flux_call() -> &'static Regex {
    pattern!(r"(?:^|[$#%>❯] ?|^[➜❯].*? |`)flux +((?:-\S+ +\S+ +)?get [^`]*)")
}

fn searched_part(line: &str) -> &str {
    &line[..line.floor_char_boundary(COMMAND_BYTES)]
}

fn is_flux_call(line: &str) -> bool {
    line.contains("flux ") && flux_call().is_match(line)
}

pub fn is_prompt(line: &str) -> bool {
    let shell_prompt = pattern!(
        r"^([$%➜❯]( |$)|(\([\w.-]+\) )?\[?[\w.-]+@[\w.-]+[^$#%]{0,80}[$#%]( |$)|PS [A-Z]:\\[^>]*>|(ba)?sh-[\d.]+[$#])"
    );
    shell_prompt.is_match(line) || kubectl_call().is_match(searched_part(line)) || is_flux_call(searched_part(line))
}

/// The length of what stands before a line's command, or the whole line's where that cannot be told.
pub fn prompt_length(line: &str) -> usize {
    let program = pattern!(r"(?:^|[$#%>❯➜] ?)(?:kubectl|oc|kc?|echo|helm) ");
    program.find(searched_part(line)).map_or(line.len(), |found| found.start())
}

/// Whether a line is one of the errors, warnings and empty answers that kubectl prints.
pub fn is_complaint(line: &str) -> bool {
    let complaint = pattern!(
        r"^(Error from server|error: |No (resources|events) found|Warning: |Unable to connect to the server|",
        r"The connection to the server)"
    );
    complaint.is_match(line)
}

/// kubectl's arguments, as far as they tell something about its output.
#[derive(Default)]
struct Arguments<'a> {
    operands: Vec<&'a str>,
    namespace: Option<&'a str>,
    container: &'a str,
    previous: bool,
    /// Whether a selector or a pipe may have left objects out.
    is_filtered: bool,
}

impl<'a> Arguments<'a> {
    fn parse(text: &'a str) -> Self {
        let mut arguments = Self { is_filtered: text.contains('|'), ..Self::default() };
        let before_shell_operator = text.split(['|', '>', ';', '&']).next().unwrap_or("");
        let mut words = before_shell_operator.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        while let Some(word) = words.next() {
            let (flag, attached) = split_flag(word);
            let mut take_value = || if attached.is_empty() { words.next().unwrap_or("") } else { attached };
            match flag {
                "-n" | "--namespace" => arguments.namespace = Some(take_value()).filter(|name| is_name(name)),
                "-c" | "--container" => arguments.container = take_value(),
                "-p" | "--previous" => arguments.previous = true,
                "-l" | "--selector" | "--field-selector" | "--for" => arguments.is_filtered |= !take_value().is_empty(),
                _ if FLAGS_WITH_VALUE.contains(&flag) => {
                    take_value();
                }
                _ if word.starts_with('-') => {}
                _ => arguments.operands.push(word),
            }
        }
        arguments
    }

    fn hint(&self) -> Hint {
        Hint { namespace: self.namespace.map(Into::into), ..Hint::default() }
    }

    /// For `get` or `describe` of `pods`, `pods a b` or `pod/a`.
    fn show(&self, resource: &str, names: &[&str]) -> Invocation {
        let (resource, first_name) = match resource.split_once('/') {
            Some((resource, name)) => (resource, Some(name)),
            None => (resource, names.first().copied()),
        };
        let mut hint = self.hint();
        if resource != "all" && !resource.contains(',') {
            hint.kind = Some(kind_of(resource));
        }
        hint.complete = Some(!self.is_filtered && first_name.is_none());
        let only_name = first_name.filter(|name| names.len() <= 1 && is_name(name));
        Invocation { verb: Verb::Show, hint, name: only_name.map(Into::into) }
    }

    /// For `logs` of `a`, `pod/a` or a workload, whose pod is then not known.
    fn logs(&self, target: &str, container: Option<&str>) -> Invocation {
        let (resource, name) = target.split_once('/').unwrap_or(("pod", target));
        let names_pod = resource.starts_with("po") && is_name(name);
        let log = LogName {
            namespace: self.namespace.unwrap_or("").into(),
            pod: if names_pod { name.into() } else { String::new() },
            container: container.unwrap_or(self.container).into(),
            previous: self.previous,
        };
        let workload = (!names_pod && is_name(name)).then(|| name.into());
        Invocation { verb: Verb::Logs(log), hint: self.hint(), name: workload }
    }
}

/// A flag and the value that is attached to it, as in `--namespace=a`, `-n=a` and `-na`.
fn split_flag(word: &str) -> (&str, &str) {
    const SHORT_FLAG_BYTES: usize = "-n".len();
    match word.split_once('=') {
        Some((flag, value)) if flag.starts_with("--") || flag.len() == SHORT_FLAG_BYTES => (flag, value),
        _ if word.starts_with('-') && !word.starts_with("--") => {
            word.split_at_checked(SHORT_FLAG_BYTES).unwrap_or((word, ""))
        }
        _ => (word, ""),
    }
}

impl Invocation {
    /// `None` for a prompt that tells nothing about what follows.
    pub fn parse(line: &str) -> Option<Self> {
        let foreign = Self { verb: Verb::Foreign, hint: Hint::default(), name: None };
        let Some([arguments]) = groups(kubectl_call(), searched_part(line)) else {
            if let Some(of_flux) = Self::of_flux(searched_part(line)) {
                return Some(of_flux);
            }
            // Their tables look like kubectl's.
            let other_program = pattern!(r"[ $#%](helm|kops|docker|podman|crictl|eksctl|gcloud|kind|virsh|openstack) ");
            return other_program.is_match(line).then_some(foreign);
        };
        let arguments = Arguments::parse(arguments);
        match arguments.operands.as_slice() {
            ["events" | "event", ..] => Some(arguments.show("events", &[])),
            ["get", resource, names @ ..] => Some(arguments.show(resource, names)),
            ["describe", resource, names @ ..] => {
                Some(Self { verb: Verb::Describe, ..arguments.show(resource, names) })
            }
            ["logs", target, rest @ ..] => Some(arguments.logs(target, rest.first().copied())),
            ["top", ..] => Some(foreign),
            _ => None,
        }
    }

    fn of_flux(line: &str) -> Option<Self> {
        let [arguments] = groups(flux_call(), line)?;
        let arguments = Arguments::parse(arguments);
        let (resource, names) = match arguments.operands.as_slice() {
            ["get", "source" | "sources" | "image" | "images", word, names @ ..] => {
                (FLUX_KINDS.iter().find(|(known, _)| known == word).map_or(*word, |(_, kind)| kind), names)
            }
            ["get", resource, names @ ..] => (*resource, names),
            _ => return None,
        };
        Some(arguments.show(resource, names))
    }
}

fn kind_of(resource: &str) -> Rc<Kind> {
    let known = Kind::from_word(resource).or_else(|| custom::by_short_name(resource));
    known.unwrap_or_else(|| Kind::from_any_word(&shape::singular(resource)))
}

/// Tells a name from a shell variable or a placeholder.
fn is_name(word: &str) -> bool {
    pattern!(r"^[a-z0-9][a-z0-9.:_-]*$").is_match(word)
}
