//! The changes of state that a pod or a container went through, from its status and its events together. A node has
//! only the time that it has not been ready.

use crate::kinds;
use crate::kinds::pod::Container;
use crate::link::{Dump, Event, Object};
use crate::model::health::Health;
use crate::model::time::{Moment, SECOND, Time};
use crate::model::tree::Value;

/// A table's row does not tell when its pod began to run. This much slack draws that start as a rough one.
const ROW_SLACK: Time = 3 * SECOND;

/// In the order in which they follow one another within one second.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Pending,
    Starting,
    Pulling,
    Pulled,
    Running,
    NotReady,
    BackOff,
    Failed,
    Terminated,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Starting | Self::Pulled => "starting",
            Self::Pulling => "pulling",
            Self::Running => "running",
            Self::NotReady => "not ready",
            Self::BackOff => "back-off",
            Self::Failed => "failed",
            Self::Terminated => "terminated",
        }
    }

    /// By the reasons of the scheduler and the kubelet.
    fn after(event: &Event) -> Option<Self> {
        Some(match event.reason() {
            "FailedScheduling" => Self::Pending,
            "Scheduled" => Self::Starting,
            "Pulling" => Self::Pulling,
            "Pulled" => Self::Pulled,
            "Started" if !event.is_about_init_container() => Self::Running,
            "BackOff" => Self::BackOff,
            "Evicted" => Self::Failed,
            "Killing" if event.message().starts_with("Stopping") => Self::Terminated,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Change {
    pub at: Moment,
    pub state: State,
    /// The latest time at which the state was seen again.
    pub last_seen: Moment,
}

#[derive(Default)]
struct Changes(Vec<Change>);

/// In order, and with no state twice in a row. `container` narrows them to those of one container.
pub fn changes(dump: &Dump, object: &Object, container: Option<&str>) -> Vec<Change> {
    let mut changes = Changes::default();
    if object.is(kinds::NODE) {
        if object.health == Health::Broken {
            changes.add(dated(object.root().condition("Ready").get("lastTransitionTime")), State::NotReady);
        }
        return changes.0;
    }
    for event in dump.events_of(object).filter(|event| container.is_none() || event.container() == container) {
        changes.add_event(object, event);
    }
    for own in Container::all(object.root()).filter(|own| container.map_or(!own.init, |name| name == own.name)) {
        changes.add_container(own.status);
    }
    if container.is_none() {
        changes.add_creation(dump, object);
        changes.add_loss_of_readiness(object);
    }
    changes.in_order()
}

fn dated(value: Value) -> Option<Moment> {
    value.time().map(Moment::exact)
}

impl Changes {
    fn add(&mut self, at: Option<Moment>, state: State) {
        if let Some(at) = at {
            self.0.push(Change { at, state, last_seen: at });
        }
    }

    fn add_creation(&mut self, dump: &Dump, pod: &Object) {
        let created = dump.created(pod);
        let is_only_a_row = pod.printed("status").exists() && pod.events.is_empty();
        if is_only_a_row && pod.health.is_good() {
            self.add(created.map(|created| Moment { slack: created.slack.max(ROW_SLACK), ..created }), State::Running);
        } else {
            self.add(created, State::Pending);
        }
        self.add(dated(pod.at("status.startTime")), State::Starting);
    }

    fn add_event(&mut self, pod: &Object, event: &Event) {
        let Some(state) = State::after(event) else { return };
        // A container that is gone from a pod that lives on was only restarted.
        if state == State::Terminated && pod.health == Health::Healthy {
            return;
        }
        if let Some(first) = event.first.filter(|_| event.count > Some(1)) {
            self.0.push(Change { at: first, state, last_seen: event.last.unwrap_or(first) });
        }
        self.add(event.last, state);
    }

    fn add_container(&mut self, status: Value) {
        let before = status.at("lastState.terminated");
        let now = status.get("state").first();
        let started = dated(now.get("startedAt"));
        self.add(dated(before.get("startedAt")), State::Running);
        let ended = dated(before.get("finishedAt"));
        self.add(ended.filter(|ended| started.is_none_or(|started| started > *ended)), State::BackOff);
        self.add(started, State::Running);
        let outcome = if now.get("exitCode").integer() == Some(0) { State::Terminated } else { State::Failed };
        self.add(dated(now.get("finishedAt")), outcome);
    }

    /// It is the state at capture, so it comes after all others.
    fn add_loss_of_readiness(&mut self, pod: &Object) {
        let ready = pod.root().condition("Ready");
        if pod.status == "Running" && ready.get("status").is_false() {
            let latest = self.0.iter().map(|change| change.at).max();
            self.add(latest.max(dated(ready.get("lastTransitionTime"))), State::NotReady);
        }
    }

    fn in_order(self) -> Vec<Change> {
        let mut changes = self.0;
        // Ages that no date anchors cannot share a bar with dates.
        if changes.iter().any(|change| change.at.is_dated()) {
            changes.retain(|change| change.at.is_dated());
        }
        changes.sort_by_key(|change| (change.at.middle(), change.state));
        let mut distinct: Vec<Change> = Vec::new();
        for change in changes {
            match distinct.last_mut() {
                Some(last) if last.state.name() == change.state.name() => {
                    last.last_seen = last.last_seen.max(change.last_seen);
                }
                _ => distinct.push(change),
            }
        }
        distinct
    }
}
