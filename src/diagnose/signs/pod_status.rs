//! The signs in a pod's status, or in its row of a table.

use super::{Lapse, Sign};
use crate::diagnose::outcome::{FLAPPING_RESTARTS, RECENT};
use crate::kinds::pod::{self, Container, PodSummary};
use crate::link::{Dump, Object};
use crate::model::form::Form;
use crate::model::health::Health;
use crate::model::time::{Age, Moment};
use crate::model::tree::Value;

pub fn signs<'a>(dump: &'a Dump, pod: &'a Object) -> Vec<Sign<'a>> {
    let Some(summary) = &pod.summary else { return Vec::new() };
    if pod.health.is_good() && summary.restarts == 0 {
        return Vec::new();
    }
    let status = PodStatus { dump, pod, summary };
    if let Some(removal) = status.removal() {
        return vec![removal];
    }
    let mut signs = Vec::from_iter(status.start());
    if pod::is_deleted(pod.root()) {
        return signs;
    }
    let containers: Vec<Container> = Container::all(pod.root()).filter(|container| container.status.exists()).collect();
    if pod.at("status.phase").text() != "Succeeded" {
        for container in &containers {
            for sign in status.of_container(container) {
                signs.push(Sign { container: Some(container.name), ..sign });
            }
        }
    }
    signs.extend(status.readiness());
    if containers.is_empty() {
        signs.extend(status.of_row());
    }
    signs
}

fn regular_containers(pod: &Object) -> impl Iterator<Item = Container<'_>> {
    Container::all(pod.root()).filter(|container| !container.init)
}

/// `describe` does not print an init container's restart policy. But only a sidecar can be unfinished once a regular
/// container runs.
pub fn acts_as_sidecar(pod: &Object, container: &Container) -> bool {
    let has_finished = container.status.at("state.terminated.exitCode").integer() == Some(0);
    let has_run = |other: Container| other.status.at("state.running").or(other.status.at("state.terminated")).exists();
    container.is_sidecar()
        || (container.init && !pod.form.is_complete() && !has_finished && regular_containers(pod).any(has_run))
}

struct PodStatus<'a> {
    dump: &'a Dump,
    pod: &'a Object,
    summary: &'a PodSummary,
}

impl<'a> PodStatus<'a> {
    fn sign(&self, field: Value<'a>) -> Sign<'a> {
        Sign::of_status(self.dump, self.pod, field)
    }

    /// Why the cluster took the pod away. Its containers' exits then say nothing of their own.
    fn removal(&self) -> Option<Sign<'a>> {
        let status = self.pod.at("status");
        if let Some(reason) = status.get("reason").non_empty().filter(|_| self.pod.health.is_bad()) {
            return Some(self.sign(status).with_reason(reason));
        }
        let disruption = self.pod.root().condition("DisruptionTarget");
        let is_stopped = disruption.get("status").is_true() && status.text_at("phase") == "Failed";
        is_stopped.then(|| self.sign(disruption).with_lapse(Lapse::Disrupted))
    }

    fn start(&self) -> Option<Sign<'a>> {
        let scheduled = self.pod.root().condition("PodScheduled");
        let is_gated = self.summary.status == "SchedulingGated";
        if scheduled.get("status").is_false() && !is_gated && !pod::is_deleted(self.pod.root()) {
            return Some(self.sign(scheduled).with_reason("FailedScheduling"));
        }
        self.summary.is_starting().then(|| self.sign(self.pod.at("status.phase")).with_lapse(Lapse::NotStarted))
    }

    fn of_container(&self, container: &Container<'a>) -> Vec<Sign<'a>> {
        let state = container.status.get("state").first();
        let serves = !container.init || acts_as_sidecar(self.pod, container);
        match (state.key(), state.text_at("reason")) {
            ("waiting", "" | "ContainerCreating" | "PodInitializing") => Vec::new(),
            ("waiting", reason) => vec![self.sign(state).with_reason(reason)],
            // The kubelet signals the sidecars once the regular containers are done, so their exit codes mean nothing.
            ("terminated", _) if container.init && self.has_finished() => Vec::new(),
            ("terminated", _) if state.get("exitCode").integer().is_some_and(|code| code != 0) => {
                vec![self.sign(state).with_lapse(Lapse::Exited)]
            }
            ("terminated", _) if serves && container.restarts() > 1 => {
                vec![Sign { message: "", ..self.sign(state).with_lapse(Lapse::Restarted) }]
            }
            ("running", _) => {
                let mut signs = Vec::from_iter(self.restart(container));
                if serves && !container.status.get("ready").is_true() {
                    signs.push(self.sign(container.status.get("ready")).with_lapse(Lapse::Unready));
                }
                signs
            }
            // A fragment may hold nothing but the last state.
            ("", _) if self.pod.form == Form::Fragment && container.last_end().get("exitCode").integer() != Some(0) => {
                vec![self.sign(container.last_end()).with_lapse(Lapse::Restarted)]
            }
            _ => Vec::new(),
        }
    }

    fn has_finished(&self) -> bool {
        let mut containers = regular_containers(self.pod).peekable();
        containers.peek().is_some() && containers.all(|container| container.status.at("state.terminated").exists())
    }

    /// The last death of a container that runs again, where it is worth a word.
    fn restart(&self, container: &Container<'a>) -> Option<Sign<'a>> {
        let end = container.last_end();
        let ago = end.get("finishedAt").time().map(|at| self.dump.ago(Moment::exact(at), self.pod.file));
        let restarts_often = container.restarts() >= FLAPPING_RESTARTS && ago.is_some_and(|ago| ago <= RECENT);
        (restarts_often || end.text_at("reason") == "OOMKilled").then(|| self.sign(end).with_lapse(Lapse::Restarted))
    }

    fn are_all_containers_ready(&self) -> bool {
        self.summary.ready == self.summary.total && self.summary.total > 0
    }

    /// A pod that is not ready although all its containers are.
    fn readiness(&self) -> Option<Sign<'a>> {
        let root = self.pod.root();
        let readiness = root.condition("Ready");
        if !self.are_all_containers_ready() || !readiness.get("status").is_false() {
            return None;
        }
        for gate in root.each("spec.readinessGates") {
            let condition = root.condition(gate.text_at("conditionType"));
            if !condition.get("status").is_true() {
                return Some(self.sign(condition.or(gate)).with_lapse(Lapse::GateClosed));
            }
        }
        // Where the form lacks the gates, their conditions show them: only a controller's own types have a prefix.
        let is_closed_gate = |condition: &Value| {
            !self.pod.form.is_complete()
                && condition.text_at("type").contains('/')
                && !condition.get("status").is_true()
        };
        if let Some(condition) = root.each("status.conditions").find(is_closed_gate) {
            return Some(self.sign(condition).with_lapse(Lapse::GateClosed));
        }
        // Only the node controller marks a pod unready while the kubelet's last word is that all is ready.
        Some(Sign { message: "", ..self.sign(readiness).with_reason("NodeNotReady") })
    }

    fn of_row(&self) -> Option<Sign<'a>> {
        let sign = self.sign(Value::default());
        let restarted_lately = Age::parse(self.pod.printed("restartAge").text()).is_some_and(|age| age.least <= RECENT);
        let lapse = match self.summary.reason() {
            "Running" | "NotReady" if self.summary.restarts >= FLAPPING_RESTARTS && restarted_lately => {
                Lapse::Restarted
            }
            "Running" | "NotReady" if !self.are_all_containers_ready() => Lapse::Unready,
            "Error" | "OOMKilled" | "Failed" | "StartError" | "ContainerCannotRun" => Lapse::Exited,
            reason if reason.starts_with("ExitCode:") || reason.starts_with("Signal:") => Lapse::Exited,
            reason if self.pod.health == Health::Broken => return Some(sign.with_reason(reason)),
            _ => return None,
        };
        Some(sign.with_lapse(lapse))
    }
}
