//! Messages that stand alone, in prose, after a tool's words, or in a component's log.

use std::borrow::Cow;
use std::ops::Range;

use regex::Captures;
use serde_json::json;

use super::gleaning::{About, Gleanings, Occurrence, Told};
use super::shapes::{COMMAND_FAILED, Meaning, SHAPES};
use super::{Leftover, tool_line};
use crate::kinds;
use crate::logs::line::Line as LogLine;
use crate::logs::mention;
use crate::model::pattern::{groups, pattern};
use crate::read::text::command::Invocation;
use crate::read::text::{Line, is_elision, is_prompt};

/// How much of a line is searched.
const LINE_BYTES: usize = 16 * 1024;
/// The most lines that follow a message's first.
const LATER_LINES: usize = 20;
/// Text with more sentences than this is a document, which may quote a message only to explain it.
const SENTENCES_OF_A_NOTE: usize = 15;

pub fn read(lines: &[Line], leftovers: &[Leftover], named_logs: &[Range<usize>], gleanings: &mut Gleanings) {
    let sentences = leftovers.iter().filter(|leftover| is_sentence(lines[leftover.index].content())).count();
    let reader =
        Reader { lines, is_document: sentences > SENTENCES_OF_A_NOTE, last_output: last_output(lines, leftovers) };
    let mut rest = leftovers;
    while let Some((leftover, below)) = rest.split_first() {
        rest = below;
        let Some(mut told) = reader.tell(leftover) else { continue };
        if leftover.is_in_named_log(named_logs) && !is_of_other_object(&told) {
            continue;
        }
        let later = reader.later_lines(leftover, below, message_of(&mut told).is_some_and(|text| text.ends_with(':')));
        let (own, after) = below.split_at(later);
        for line in own.iter().map(|leftover| lines[leftover.index].content()) {
            extend(&mut told, tool_line::installer_text(line).as_deref().unwrap_or(line));
        }
        gleanings.add(told, &lines[leftover.index..=own.last().unwrap_or(leftover).index]);
        rest = after;
    }
}

/// What a pod's log says of its own requests is the pod's trouble, and the rules read it there.
fn is_of_other_object(told: &Told) -> bool {
    matches!(told, Told::Event(event) if !event.about.kind.is_empty() && !event.is_normal && event.reason != "Forbidden")
}

fn is_sentence(text: &str) -> bool {
    pattern!(r"^(?:[-*] |\d\. )?[*`]*[A-Za-z][a-z]*[*`,]*(?: \S+)*?(?: [a-z]+,?){4}").is_match(text) && !is_logged(text)
}

fn is_logged(text: &str) -> bool {
    let line = LogLine::parse(text.as_bytes());
    line.date().is_some() || line.level.is_some()
}

/// The last line that some other reader took, and that is no command.
fn last_output(lines: &[Line], leftovers: &[Leftover]) -> Option<usize> {
    (0..lines.len()).rev().find(|index| {
        let is_left = leftovers.binary_search_by_key(index, |leftover| leftover.index).is_ok();
        let content = lines[*index].content();
        !is_left && !content.is_empty() && !is_elision(content) && !is_prompt(content)
    })
}

fn message_of(told: &mut Told) -> Option<&mut String> {
    match told {
        Told::Event(event) => Some(&mut event.message),
        Told::Condition(_, condition) | Told::Complaint(_, condition) => match condition.get_mut("message")? {
            serde_json::Value::String(message) => Some(message),
            _ => None,
        },
    }
}

fn extend(told: &mut Told, line: &str) {
    if let Some(message) = message_of(told) {
        message.push('\n');
        message.push_str(line);
    }
}

/// Without the backslashes that a structured logger puts before quotes, however deep they are nested.
pub fn unescaped(text: &str) -> Cow<'_, str> {
    let text = &text[..text.floor_char_boundary(LINE_BYTES)];
    if !text.contains('\\') {
        return text.into();
    }
    let unquoted = pattern!(r#"\\+""#).replace_all(text, "\"");
    pattern!(r"\\+n").replace_all(&unquoted, "\n").into_owned().into()
}

struct Reader<'a> {
    lines: &'a [Line<'a>],
    is_document: bool,
    last_output: Option<usize>,
}

impl Reader<'_> {
    fn tell(&self, leftover: &Leftover) -> Option<Told> {
        let content = self.lines[leftover.index].content();
        let text = unescaped(content);
        if let Some(told) = tool_line::read(&text) {
            return Some(told);
        }
        let (meaning, found) =
            SHAPES.iter().find_map(|shape| Some((shape.meaning, (shape.pattern)().captures(&text)?)))?;
        let (lead_in, rest) = text.split_at(found.get(0)?.start());
        let is_explained = self.is_document && !lead_in.is_empty() && !is_logged(content) && !is_tools_lead_in(lead_in);
        let is_format_string = pattern!(r#"%[svqdw]\b|\{\{|\$\{|<[a-z]+[-_ ]name>"#).is_match(rest);
        let is_over = matches!(meaning, Meaning::NoAnswer) && self.last_output > Some(leftover.index);
        let is_another_programs = matches!(meaning, Meaning::NodeCutOff) && !is_kubelets(&text);
        if is_another_programs || is_explained || is_format_string || is_over {
            return None;
        }
        let message = Message { line: &text, text: without_wrapping(lead_in, rest), found };
        Some(message.tell(meaning, leftover.invocation.as_ref()))
    }

    /// How many of the leftovers below go on with a message. One that ends in a colon has its substance there.
    fn later_lines(&self, first: &Leftover, below: &[Leftover], announces_more: bool) -> usize {
        let opening = &self.lines[first.index];
        let is_installers = tool_line::installer_text(opening.content()).is_some();
        let mut previous = first.index;
        for (count, leftover) in below.iter().take(LATER_LINES).enumerate() {
            let line = &self.lines[leftover.index];
            let gap = &self.lines[previous + 1..leftover.index];
            let is_next =
                gap.is_empty() || (announces_more && gap.iter().all(|line| line.is_blank() && !line.is_fence()));
            let goes_on = match tool_line::installer_text(line.content()) {
                Some(text) => {
                    is_installers && pattern!(r"^[A-Za-z]+(Degraded|Available|Progressing): ").is_match(&text)
                }
                None => {
                    let rest = pattern!(r"^([a-z*\[(,]|- |(Mounting [a-z]+|Output): )");
                    !is_logged(line.content()) && (line.indent() > opening.indent() || rest.is_match(line.content()))
                }
            };
            if !is_next || !goes_on || self.tell(leftover).is_some() {
                return count;
            }
            previous = leftover.index;
        }
        below.len().min(LATER_LINES)
    }
}

/// By the journal's name for the program, which may hold a kubelet, or by the source file that klog names.
fn is_kubelets(line: &str) -> bool {
    pattern!(r"\b(kubelet|kubelite|hyperkube|kubenswrapper|k[03]s|rke2|origin-node)[\w.-]*(\[\d+\])?: |\bkubelet\w*\.go:\d+\]").is_match(line)
}

fn is_tools_lead_in(text: &str) -> bool {
    pattern!(r"^[│ ]*([Ee]rror|Warning|[Mm]essage:|Internal error|Failed)").is_match(text) && !text.contains('`')
}

/// Ends the message where the quotes or the field that hold it do.
fn without_wrapping<'t>(lead_in: &str, text: &'t str) -> &'t str {
    let end = if lead_in.matches('`').count() % 2 == 1 {
        text.find('`')
    } else if lead_in.ends_with('“') {
        text.find('”')
    } else if lead_in.contains("=\"") || lead_in.contains("\":\"") {
        pattern!(r#""( [a-zA-Z]+=["\[{]|,"[a-zA-Z]+":|\}?$)"#).find(text).map(|found| found.start())
    } else {
        None
    };
    text[..end.unwrap_or(text.len())].trim_end()
}

struct Message<'a> {
    /// The whole line that holds it.
    line: &'a str,
    text: &'a str,
    found: Captures<'a>,
}

impl Message<'_> {
    fn tell(&self, meaning: Meaning, invocation: Option<&Invocation>) -> Told {
        let group = |number| self.found.get(number).map_or("", |group| group.as_str());
        let condition =
            |name, status, reason| json!({ "type": name, "status": status, "reason": reason, "message": self.text });
        match meaning {
            Meaning::Warning { kind, reason } => Told::Event(Occurrence {
                about: self.about(kind, invocation),
                reason: reason.into(),
                message: self.text.into(),
                component: if self.kubelets_host().is_some() { "kubelet".into() } else { String::new() },
                host: self.kubelets_host().unwrap_or_default(),
                ..Occurrence::default()
            }),
            Meaning::NoAnswer => self.tell(COMMAND_FAILED, None),
            Meaning::NodeUnready | Meaning::NodeCutOff => {
                Told::Complaint(self.about("Node", invocation), condition("Ready", "False", "KubeletNotReady"))
            }
            Meaning::NodeSilent => {
                Told::Condition(self.about("Node", invocation), condition("Ready", "Unknown", "NodeStatusUnknown"))
            }
            Meaning::ApiUnavailable => {
                let about = About::new("APIService", "", &format!("{}.{}", group(2), group(1)));
                Told::Complaint(about, json!({ "type": "Available", "status": "False", "message": self.text }))
            }
            Meaning::RolloutStuck => {
                let about = About { name: group(1).into(), ..self.about("Deployment", invocation) };
                Told::Condition(about, condition("Progressing", "False", "ProgressDeadlineExceeded"))
            }
        }
    }

    /// The machine that a journal names, where the program is a kubelet or holds one.
    fn kubelets_host(&self) -> Option<String> {
        let logged = LogLine::parse(self.line.as_bytes());
        (!logged.host.is_empty() && is_kubelets(self.line)).then(|| String::from_utf8_lossy(logged.host).into_owned())
    }

    /// By the line's other fields, or else by the command above. What the message itself names is left to the linker.
    fn about(&self, kind: &str, invocation: Option<&Invocation>) -> About {
        if kind == "Pod"
            && let Some(pod) = mention::pod(self.line.as_bytes()).filter(|_| !self.text.contains("Multi-Attach"))
        {
            return About::new(kind, pod.namespace, pod.pod);
        }
        if let Some([namespace, name]) =
            groups(pattern!(r#"User "system:serviceaccount:([a-z0-9-]+):([a-z0-9.-]+)" cannot"#), self.text)
        {
            return About::new("ServiceAccount", namespace, name);
        }
        if kind == "Node"
            && let Some(host) = self.kubelets_host()
        {
            return About::new(kind, "", &host);
        }
        if kind == "Node"
            && let Some([name]) = groups(pattern!(r#"\bnode[= ]"([a-z0-9.-]+)""#), self.line)
        {
            return About::new(kind, "", name);
        }
        let Some(invocation) = invocation else { return About::new(kind, "", "") };
        let namespace = invocation.hint.namespace.as_deref().unwrap_or("");
        let asked = invocation.hint.kind.as_deref().filter(|asked| {
            &*asked.name == kind
                || (kind.is_empty() && asked.is_workload() && !asked.is(kinds::POD) && self.text.contains("pods "))
        });
        match asked {
            Some(asked) => About::new(&asked.name, namespace, invocation.name.as_deref().unwrap_or("")),
            None => About::new(kind, namespace, ""),
        }
    }
}
