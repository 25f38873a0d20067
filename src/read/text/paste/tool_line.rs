//! Lines in which a tool prints a whole event or condition in words of its own.

use serde_json::json;

use super::gleaning::{About, Occurrence, Told};
use crate::kinds::printed::fields::set_text;
use crate::kinds::subject;
use crate::logs::mention;
use crate::model::pattern::{groups, pattern};
use crate::model::time;

/// `text` has no escaped quotes.
pub fn read(text: &str) -> Option<Told> {
    let readers =
        [operator_condition, e2e_event, kuttl_event, recorded_event, structured_event, monitored_event, kubelet_line];
    readers.into_iter().find_map(|reader| reader(text))
}

/// What `openshift-install` says on a line, on the terminal or in its log file.
pub fn installer_text(line: &str) -> Option<String> {
    let layout =
        pattern!(r#"^(?:(?:INFO|WARNING|ERROR|FATAL|DEBUG)(?:\[\S+\])? +(.*)|.*\blevel=[a-z]+ msg=(?:"(.*)"|(.*)))$"#);
    groups::<3>(layout, line).map(|texts| texts.concat().replace("\\\"", "\"").trim().to_owned())
}

/// `openshift-install`, once it gives up waiting, and the monitor of `openshift-tests`.
fn operator_condition(text: &str) -> Option<Told> {
    let of_installer =
        pattern!(r"(?s)Cluster operator ([a-z0-9-]+) ([A-Za-z]+) is (True|False|Unknown) with (\S*): *(.*)");
    let of_monitor = pattern!(
        r"(?s)clusteroperator/([a-z0-9-]+) condition/([A-Za-z]+) (?:reason/\S+ )?status/(True|False|Unknown)",
        r"(?: reason/(\S+))? *(?:changed: *)?(.*)"
    );
    let [name, condition_type, status, reason, message] =
        groups(of_installer, text).or_else(|| groups(of_monitor, text))?;
    let message = if text.contains("msg=\"") { message.strip_suffix('"').unwrap_or(message) } else { message };
    let mut condition = json!({ "type": condition_type, "status": status });
    set_text(&mut condition, "reason", reason);
    set_text(&mut condition, "message", message.trim());
    Some(Told::Condition(About::new("ClusterOperator", "", name), condition))
}

/// Where a tool leaves out the type.
fn is_normal(reason: &str, message: &str) -> bool {
    match subject::type_of_reason(reason) {
        Some(known) => known == "Normal",
        None => !pattern!(r"Fail|Err|Unhealthy|Invalid").is_match(reason) && !message.starts_with("Error"),
    }
}

fn event(about: About, reason: &str, message: &str) -> Occurrence {
    let (is_normal, message) = (is_normal(reason, message), message.trim().into());
    Occurrence { about, is_normal, reason: reason.into(), message, ..Occurrence::default() }
}

/// The e2e framework of Kubernetes, as it dumps a namespace's events.
fn e2e_event(text: &str) -> Option<Told> {
    let layout =
        pattern!(r"(?s)At (\d{4}-[^A-Z]+[A-Z]+) - event for ([a-z0-9.:-]+): \{(\S*) ?(\S*)\} ([A-Za-z]+): (.*)");
    let [date, name, component, host, reason, message] = groups(layout, text)?;
    let kind = subject::kind_of_event(component, reason, message).unwrap_or("");
    // An event of the newer API has the zero time there.
    let date = time::parse(date).filter(|date| *date > 0);
    let told = event(About::new(kind, "", name), reason, message);
    Some(Told::Event(Occurrence { component: component.into(), host: host.into(), date, ..told }))
}

/// kuttl, as it dumps a namespace's events.
fn kuttl_event(text: &str) -> Option<Told> {
    let layout = pattern!(
        r"\d \+0000 UTC +(Normal|Warning) +([A-Z]\w+)\S* ([a-z0-9.:-]+?)(?:\.spec\.\S+)? +([A-Z]\w+) +(.*?)(?:  +\S+)?$"
    );
    let [event_type, kind, name, reason, message] = groups(layout, text)?;
    let told = event(About::new(kind, "", name), reason, message);
    Some(Told::Event(Occurrence { is_normal: event_type == "Normal", ..told }))
}

/// client-go's event recorder.
fn recorded_event(text: &str) -> Option<Told> {
    let layout = pattern!(
        r#"(?s)Event\(v1\.ObjectReference\{Kind:"(\w*)", Namespace:"([^"]*)", Name:"([^"]*)".*?\}\): "#,
        r"type: '(Normal|Warning)' reason: '(\w+)' (.*)"
    );
    let [kind, namespace, name, event_type, reason, message] = groups(layout, text)?;
    let told = event(About::new(kind, namespace, name), reason, message);
    Some(Told::Event(Occurrence { is_normal: event_type == "Normal", ..told }))
}

/// The same recorder, with structured logging.
fn structured_event(text: &str) -> Option<Told> {
    let layout = pattern!(
        r#"(?s)"Event occurred" .*?object="(?:([^"/]*)/)?([^"/]+)" .*?kind="(\w*)" .*?"#,
        r#"type="(Normal|Warning)" reason="(\w+)" message="(.*)""#
    );
    let [namespace, name, kind, event_type, reason, message] = groups(layout, text)?;
    let told = event(About::new(kind, namespace, name), reason, message);
    Some(Told::Event(Occurrence { is_normal: event_type == "Normal", ..told }))
}

/// The monitor of `openshift-tests`.
fn monitored_event(text: &str) -> Option<Told> {
    let layout = pattern!(
        r"(?s)\b(?:ns|namespace)/([a-z0-9-]+) (?:node/\S+ )?pod/([a-z0-9.-]+) (?:[a-z]+/\S* )*?(?:- )?reason/([A-Za-z]+) (.+)"
    );
    let [namespace, name, reason, message] = groups(layout, text)?;
    Some(Told::Event(event(About::new("Pod", namespace, name), reason, message)))
}

/// The kubelet's own words for a probe's failure, and for the successes that end its complaints.
fn kubelet_line(text: &str) -> Option<Told> {
    if let Some([name]) =
        groups(pattern!(r#""Recording event message for node" node="([^"]+)" event="NodeReady""#), text)
    {
        return Some(Told::Condition(About::new("Node", "", name), json!({ "type": "Ready", "status": "True" })));
    }
    let about = || mention::pod(text.as_bytes()).map(|pod| About::new("Pod", pod.namespace, pod.pod));
    if text.contains("pod is evicted successfully") {
        return Some(Told::Event(event(about()?, "Evicted", "The kubelet's eviction manager evicted it")));
    }
    if text.contains("\"Observed pod startup duration\"") {
        return Some(Told::Event(event(about()?, "Started", "Observed pod startup duration")));
    }
    let [probe, output] = groups(pattern!(r#"(?s)"Probe failed" probeType="(\w+)" .* output="(.*)""#), text)?;
    Some(Told::Event(event(about()?, "Unhealthy", &format!("{probe} probe failed: {output}"))))
}
