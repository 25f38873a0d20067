//! The states that a pod or a container went through, from its status and its events together. A node has
//! only the time that it has not been ready.

use crate::api::view::Bar;
use crate::kinds;
use crate::kinds::pod::Container;
use crate::link::{Event, Object};
use crate::model::health::Health;
use crate::model::time::{MINUTE, Moment, SECOND, Time};
use crate::model::tree::Value;
use crate::query::Analysis;

/// In the order in which they follow one another within one second.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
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
    fn name(self) -> &'static str {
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

fn changes(analysis: &Analysis, pod: &Object, name: Option<&str>) -> Vec<(Moment, State)> {
    let dump = &analysis.dump;
    let mut changes = Vec::new();
    let mut add = |moment: Option<Moment>, state| changes.extend(moment.map(|moment| (moment, state)));
    let dated = |value: Value| value.time().map(Moment::exact);
    if name.is_none() {
        let from_row = pod.printed("status").exists() && pod.events.is_empty() && pod.health.is_good();
        add(
            dump.created(pod).map(|created| Moment {
                slack: if from_row { created.slack.max(3 * SECOND) } else { created.slack },
                ..created
            }),
            if from_row { State::Running } else { State::Pending },
        );
        add(dated(pod.at("status.startTime")), State::Starting);
    }
    for event in dump.events_of(pod).rev().take(300).filter(|event| name.is_none() || event.container() == name) {
        let Some(state) = State::after(event) else { continue };
        // A container that is gone from a pod that lives on was only restarted.
        if state != State::Terminated || !pod.health.is_good() || pod.health == Health::Done {
            add(event.first.filter(|_| event.count > Some(1)), state);
            add(event.last, state);
        }
    }
    for container in
        Container::all(pod.root()).filter(|container| name.map_or(!container.init, |name| name == container.name))
    {
        let (now, before) = (container.status.get("state").first(), container.status.at("lastState.terminated"));
        add(dated(before.get("startedAt")), State::Running);
        add(
            dated(before.get("finishedAt"))
                .filter(|ended| dated(now.get("startedAt")).is_none_or(|started| started > *ended)),
            State::BackOff,
        );
        add(dated(now.get("startedAt")), State::Running);
        add(
            dated(now.get("finishedAt")),
            if now.get("exitCode").integer() == Some(0) { State::Terminated } else { State::Failed },
        );
    }
    let ready = pod.root().condition("Ready");
    if pod.status == "Running" && ready.get("status").is_false() && name.is_none() {
        let since = changes.iter().map(|change| change.0).chain(dated(ready.get("lastTransitionTime"))).max();
        changes.extend(since.map(|since| (since, State::NotReady)));
    }
    // Ages that no date anchors cannot share a bar with dates.
    let any_dated = changes.iter().any(|change| change.0.is_dated());
    changes.retain(|change| change.0.is_dated() == any_dated);
    changes.sort_by_cached_key(|(moment, state)| (moment.middle(), *state));
    changes.dedup_by_key(|change| change.1.name());
    changes
}

fn node_changes(node: &Object) -> Vec<(Moment, State)> {
    let since =
        node.root().condition("Ready").get("lastTransitionTime").time().filter(|_| node.health == Health::Broken);
    Vec::from_iter(since.map(|since| (Moment::exact(since), State::NotReady)))
}

pub fn of(analysis: &Analysis, pod: &Object, container: Option<&str>, place: &dyn Fn(Time) -> f64) -> Vec<Bar> {
    let changes = if pod.is(kinds::NODE) { node_changes(pod) } else { changes(analysis, pod, container) };
    let capture = analysis.dump.clocks[pod.file].capture.map_or(0, |capture| capture.at);
    // After ten minutes of running, the kubelet too takes a container's earlier crashes to be over.
    let is_long_run = |pair: &[(Moment, State)]| {
        pair[0].1 == State::Running && pair[1].0.middle() - pair[0].0.middle() >= 10 * MINUTE
    };
    let last_recovery = changes.windows(2).rposition(is_long_run).unwrap_or(0);
    let bar = |(index, (start, state)): (usize, &(Moment, State))| {
        let next = changes.get(index + 1).map(|change| change.0);
        let (from, to) =
            (place(start.middle()), place(next.map_or(if start.is_dated() { capture } else { 0 }, Moment::middle)));
        // Only the trouble that lasts until capture can be red.
        let now = if index >= last_recovery { analysis.health(pod) } else { Health::Recovered };
        let health = match state {
            State::Running => Health::Healthy,
            State::Terminated => Health::Done,
            State::BackOff | State::Failed | State::NotReady => now.max(Health::Recovered),
            _ if now.is_bad() && next.is_none() => now,
            _ => Health::Unknown,
        };
        let uncertain = start.slack > 2 * SECOND || next.map_or(pod.is_inferred(), |next| next.slack > 2 * SECOND);
        let is_gone = next.is_none()
            && pod.is_inferred()
            && (*state == State::Terminated || pod.former || analysis.dump.is_absent(pod));
        let shown = to >= 0.0 && from <= 1.0 && !is_gone;
        shown.then(|| Bar {
            from: from.max(0.0) as f32,
            to: to.min(1.0) as f32,
            state: state.name().into(),
            health,
            uncertain,
            start: analysis.when(*start, pod.file),
        })
    };
    changes.iter().enumerate().filter_map(bar).collect()
}
