//! Signs of trouble in one shape, whether an event, a status field or a table cell showed them.

use super::finding::Evidence;
use crate::kinds;
use crate::kinds::pod::{self, Container};
use crate::link::{Dump, Event, Object};
use crate::model::health::Health;
use crate::model::pattern::contains_any;
use crate::model::time::{Age, MINUTE, Moment, Time};
use crate::model::tree::Value;
use crate::model::words;

/// What happened within this time before capture may still be going on.
pub const RECENT: Time = 15 * MINUTE;

/// Reasons of our own, for states that Kubernetes gives no reason.
pub const UNREADY: &str = "NotReady";
pub const RESTARTED: &str = "Restarted";
pub const STARTING: &str = "NotStarted";
pub const EXITED: &str = "Terminated";

#[derive(Clone, Copy)]
pub struct Sign<'a> {
    pub object: &'a Object,
    pub reason: &'a str,
    pub message: &'a str,
    pub container: Option<&'a str>,
    /// `None` for a sign in the object's status.
    pub event: Option<&'a Event>,
}

impl Sign<'_> {
    pub fn is(&self, reasons: &[&str]) -> bool {
        reasons.contains(&self.reason)
    }

    pub fn says(&self, phrases: &[&str]) -> bool {
        contains_any(self.message, phrases)
    }

    pub fn on_pod(&self) -> bool {
        self.object.is(kinds::POD)
    }

    pub fn is_crash(&self) -> bool {
        self.on_pod()
            && (self.is(&["CrashLoopBackOff", RESTARTED]) || (self.reason == "BackOff" && self.says(&["restarting"])))
    }

    /// The kubelet's summary, which says less than the failure of one volume.
    pub fn is_about_all_volumes(&self) -> bool {
        self.says(&["Unable to attach or mount", "Unable to mount volumes"])
    }

    pub fn is_probe_failure(&self) -> bool {
        self.on_pod() && self.is(&["Unhealthy", "ProbeError", "ProbeWarning"])
    }

    pub fn evidence(&self, dump: &Dump) -> Option<Evidence> {
        if let Some(event) = self.event {
            return Some(Evidence::of_event(dump, event));
        }
        let end = Container::all(self.object.root())
            .find(|container| Some(container.name) == self.container)
            .unwrap_or_default()
            .last_end();
        let (needle, state) = match self.reason {
            EXITED | RESTARTED if end.exists() => (end.text_at("reason"), format!("ended with {}", ending(end))),
            UNREADY => ("eady", "is running but not ready".into()),
            EXITED | RESTARTED | STARTING => (self.object.status.as_str(), format!("is {}", self.object.status)),
            "FailedScheduling" => ("PodScheduled", "is not scheduled".into()),
            "Evicted" => ("Evicted", "was evicted".into()),
            "NodeNotReady" => ("eady", "is marked not ready, with its node".into()),
            reason => (reason, format!("is in {reason}")),
        };
        let who = self.container.map_or("it".into(), |name| format!("container {name}"));
        let message =
            if self.message.is_empty() { String::new() } else { format!(": {}", words::shorten(self.message, 300)) };
        Evidence::of_object(dump, self.object, needle, &format!("{who} {state}{message}"))
    }
}

/// `exit code 137 (OOMKilled)`.
pub fn ending(terminated: Value) -> String {
    let code = terminated.get("exitCode").integer().unwrap_or(0);
    let meaning = match (terminated.text_at("reason"), code) {
        ("Error" | "", 126) => "not executable",
        ("Error" | "", 127) => "command not found",
        ("Error" | "", 134) => "SIGABRT",
        ("Error" | "", 137) => "SIGKILL",
        ("Error" | "", 139) => "SIGSEGV",
        ("Error" | "", 143) => "SIGTERM",
        ("Error" | "", _) => return format!("exit code {code}"),
        (reason, _) => reason,
    };
    format!("exit code {code} ({meaning})")
}

/// Normal events that tell of trouble.
const TELLING: [&str; 7] = [
    "BackOff",
    "NodeNotReady",
    "FailedBinding",
    "NodeHasInsufficientMemory",
    "NodeHasDiskPressure",
    "NodeHasInsufficientPID",
    "Evicted",
];

pub fn signs<'a>(dump: &'a Dump, object: &'a Object) -> Vec<Sign<'a>> {
    let mut signs = Vec::new();
    let mut add = |reason, message, container| signs.push(Sign { object, reason, message, container, event: None });
    if object.is(kinds::POD) && !object.former {
        pod_signs(dump, object, &mut add);
    } else if object.kind.is_workload()
        && !object.former
        && object.root().condition("ReplicaFailure").get("status").is_true()
    {
        add("FailedCreate", object.root().condition("ReplicaFailure").text_at("message"), None);
    }
    for event in dump.events_of(object) {
        let (reason, message) = (event.reason(), event.message());
        let is_kill = reason == "Killing" && (message.contains(" probe") || message.contains("is unhealthy"));
        // Events had no type before Kubernetes 1.2.
        let untyped_failure = event.event_type().is_empty() && contains_any(reason, &["Fail", "Unhealthy"]);
        if event.warning || is_kill || untyped_failure || TELLING.contains(&reason) {
            signs.push(Sign { object, reason, message, container: event.container(), event: Some(event) });
        }
    }
    signs
}

fn pod_signs<'a>(dump: &Dump, pod: &'a Object, add: &mut dyn FnMut(&'a str, &'a str, Option<&'a str>)) {
    let Some(summary) = &pod.summary else { return };
    if pod.health.is_good() && summary.restarts == 0 {
        return;
    }
    let (status, leaving) = (pod.at("status"), pod::is_deleted(pod.root()));
    if let Some(reason) = status.get("reason").non_empty().filter(|_| pod.health.is_bad()) {
        return add(reason, status.text_at("message"), None);
    }
    let scheduled = pod.root().condition("PodScheduled");
    if scheduled.get("status").is_false() && summary.status != "SchedulingGated" && !leaving {
        add("FailedScheduling", scheduled.text_at("message"), None);
    } else if summary.is_starting() {
        add(STARTING, "", None);
    }
    let recent =
        |end: Value| end.get("finishedAt").time().is_some_and(|at| dump.ago(Moment::exact(at), pod.file) <= RECENT);
    let containers: Vec<Container> = Container::all(pod.root()).filter(|container| container.status.exists()).collect();
    for container in containers.iter().filter(|_| !leaving && status.text_at("phase") != "Succeeded") {
        let (state, name, end) = (container.status.get("state").first(), Some(container.name), container.last_end());
        let failed = end.get("exitCode").integer().is_some_and(|code| code != 0);
        let serves = !container.init || container.is_sidecar();
        match (state.key(), state.text_at("reason")) {
            ("waiting", "" | "ContainerCreating" | "PodInitializing") => {}
            ("waiting", reason) => add(reason, state.text_at("message"), name),
            ("terminated", _) if failed => add(EXITED, state.text_at("message"), name),
            ("terminated", _) if serves && container.restarts() > 1 => add(RESTARTED, "", name),
            ("running", _) => {
                if end.text_at("reason") == "OOMKilled" || (container.restarts() >= 3 && recent(end)) {
                    add(RESTARTED, end.text_at("message"), name);
                }
                if serves && !container.status.get("ready").is_true() {
                    add(UNREADY, "", name);
                }
            }
            _ => {}
        }
    }
    let all_ready = summary.ready == summary.total && summary.total > 0;
    if all_ready
        && pod.root().condition("Ready").get("status").is_false()
        && !leaving
        && pod.at("spec.readinessGates").is_empty()
    {
        // Only the node controller marks a pod unready while the kubelet's last word is that all its containers are ready.
        add("NodeNotReady", "", None);
    }
    if containers.is_empty() && !leaving {
        let restart_age = Age::parse(pod.printed("restartAge").text());
        match summary.reason() {
            "Running" | "NotReady" if summary.restarts >= 3 && restart_age.is_some_and(|age| age.least <= RECENT) => {
                add(RESTARTED, "", None)
            }
            "Running" | "NotReady" if !all_ready => add(UNREADY, "", None),
            "Error" | "OOMKilled" | "Failed" | "StartError" | "ContainerCannotRun" => add(EXITED, "", None),
            reason if reason.starts_with("ExitCode:") || reason.starts_with("Signal:") => add(EXITED, "", None),
            reason if pod.health == Health::Broken => add(reason, "", None),
            _ => {}
        }
    }
}
