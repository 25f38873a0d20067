//! One sign of trouble.

use crate::diagnose::evidence::Evidence;
use crate::diagnose::outcome::Outcome;
use crate::diagnose::wording::{self, MESSAGE_CHARACTERS};
use crate::kinds;
use crate::kinds::pod::Container;
use crate::link::{Dump, Event, Object};
use crate::model::pattern::contains_any;
use crate::model::time::Moment;
use crate::model::tree::Value;
use crate::model::words;

/// A sign's place among all signs of its dump.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SignId(pub usize);

/// A state of a pod or a container for which Kubernetes has no reason of its own.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Lapse {
    NotStarted,
    Unready,
    Restarted,
    Exited,
    /// Its containers are ready, but a readiness gate is not.
    GateClosed,
    /// The cluster stopped it, through no fault of its containers.
    Disrupted,
}

#[derive(Clone, Copy)]
pub struct Sign<'a> {
    pub id: SignId,
    pub dump: &'a Dump,
    pub object: &'a Object,
    /// Empty for a lapse.
    pub reason: &'a str,
    pub lapse: Option<Lapse>,
    pub message: &'a str,
    pub container: Option<&'a str>,
    /// `None` for a sign in the object's status.
    pub event: Option<&'a Event>,
    /// The part of the status that shows it: a condition, or a container's state.
    pub field: Value<'a>,
    pub outcome: Outcome<'a>,
}

impl<'a> Sign<'a> {
    pub(super) fn of_status(dump: &'a Dump, object: &'a Object, field: Value<'a>) -> Self {
        Self {
            id: SignId(0),
            dump,
            object,
            reason: "",
            lapse: None,
            message: field.text_at("message"),
            container: None,
            event: None,
            field,
            outcome: Outcome::Active,
        }
    }

    pub(super) fn of_event(dump: &'a Dump, event: &'a Event) -> Self {
        Self {
            reason: event.reason(),
            message: event.message(),
            container: event.container(),
            event: Some(event),
            ..Self::of_status(dump, &dump[event.about], Value::default())
        }
    }

    pub(super) fn with_reason(self, reason: &'a str) -> Self {
        Self { reason, ..self }
    }

    pub(super) fn with_lapse(self, lapse: Lapse) -> Self {
        Self { lapse: Some(lapse), ..self }
    }

    pub fn is(&self, reasons: &[&str]) -> bool {
        reasons.contains(&self.reason)
    }

    pub fn shows(&self, lapse: Lapse) -> bool {
        self.lapse == Some(lapse)
    }

    pub fn says(&self, phrases: &[&str]) -> bool {
        contains_any(self.message, phrases)
    }

    /// Whether it has this reason, and no message to tell more.
    pub fn is_bare(&self, reason: &str) -> bool {
        self.reason == reason && self.message.is_empty()
    }

    pub fn on_pod(&self) -> bool {
        self.object.is(kinds::POD)
    }

    /// Whether it may be about this container. One without a name stands for any.
    pub fn concerns(&self, container: &Container) -> bool {
        self.container.is_none_or(|name| container.name.is_empty() || name == container.name)
    }

    pub fn is_crash(&self) -> bool {
        let is_back_off = self.reason == "CrashLoopBackOff" || (self.reason == "BackOff" && self.says(&["restarting"]));
        self.on_pod() && (is_back_off || self.shows(Lapse::Restarted))
    }

    /// Whether a container ended, to be restarted or not.
    pub fn is_death(&self) -> bool {
        self.is_crash() || self.shows(Lapse::Exited)
    }

    pub fn is_death_for_memory(&self) -> bool {
        if !self.is_death() {
            return false;
        }
        let mut containers =
            Container::all(self.object.root()).filter(|container| container.status.exists()).peekable();
        if containers.peek().is_none() {
            return self.object.status.ends_with("OOMKilled");
        }
        containers.any(|container| self.concerns(&container) && container.last_end().text_at("reason") == "OOMKilled")
    }

    /// The kubelet's summary, which says less than the failure of one volume.
    pub fn is_about_all_volumes(&self) -> bool {
        self.says(&["Unable to attach or mount", "Unable to mount volumes"])
    }

    /// A `ProbeWarning` is none: the kubelet counts that probe as passed.
    pub fn is_probe_failure(&self) -> bool {
        self.on_pod() && self.is(&["Unhealthy", "ProbeError"])
    }

    pub fn is_memory_or_disk_pressure(&self) -> bool {
        self.object.is(kinds::NODE)
            && self.is(&[
                "EvictionThresholdMet",
                "NodeHasInsufficientMemory",
                "NodeHasDiskPressure",
                "NodeHasInsufficientPID",
            ])
    }

    pub fn is_failure_to_autoscale(&self) -> bool {
        self.object.is(kinds::HORIZONTAL_POD_AUTOSCALER)
            && (self.reason.starts_with("FailedGet") || self.reason == "FailedComputeMetricsReplicas")
    }

    /// When it first showed.
    pub fn began(&self) -> Option<Moment> {
        if let Some(event) = self.event {
            return event.first.or(event.last);
        }
        let readiness = self.object.root().condition("Ready");
        let unready_since = if readiness.get("status").is_false() { readiness } else { Value::default() };
        let fields = [
            self.field.get("lastTransitionTime"),
            unready_since.get("lastTransitionTime"),
            self.field.get("finishedAt"),
        ];
        fields.into_iter().filter_map(Value::time).min().map(Moment::exact)
    }

    pub fn evidence(&self) -> Evidence {
        if let Some(event) = self.event {
            return Evidence::event(event);
        }
        let mut remark = match self.container {
            Some(name) => format!("container {name} {}", self.state()),
            None => format!("it {}", self.state()),
        };
        if !self.message.is_empty() {
            remark += &format!(": {}", words::shorten(self.message, MESSAGE_CHARACTERS));
        }
        let is_exit = self.field.get("exitCode").exists();
        let line =
            if is_exit { self.field.get("exitCode") } else { self.field.get("reason").or(self.field.get("status")) };
        Evidence::field(self.object, line.or(self.field), remark)
    }

    fn state(&self) -> String {
        match (self.lapse, self.reason) {
            (Some(Lapse::Exited | Lapse::Restarted), _) if self.field.exists() => {
                format!("ended with {}", wording::exit(self.field))
            }
            (Some(Lapse::Unready), _) => "is running but not ready".into(),
            (Some(Lapse::GateClosed), _) => "waits for a readiness gate".into(),
            (Some(Lapse::Disrupted), _) => "is the target of a disruption".into(),
            (Some(_), _) => format!("is {}", self.object.status),
            (None, "FailedScheduling") => "is not scheduled".into(),
            (None, "Evicted") => "was evicted".into(),
            (None, "NodeNotReady") => "is marked not ready, with its node".into(),
            (None, reason) => format!("is in {reason}"),
        }
    }
}
