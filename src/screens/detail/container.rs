//! The section of one container.

use itertools::Itertools;

use super::section::{self, VALUE_LENGTH, one_line};
use crate::api::view::{Cell, Section};
use crate::kinds::pod::{self, Container};
use crate::link::Object;
use crate::model::health::Health;
use crate::model::time::{self, Moment};
use crate::model::tree::{Tag, Value};
use crate::model::words;
use crate::query::Analysis;

/// What the API gives a probe that does not say, in seconds.
const DEFAULT_PROBE_PERIOD: i64 = 10;
const DEFAULT_PROBE_TIMEOUT: i64 = 1;

pub fn section(analysis: &Analysis, pod: &Object, container: Container) -> Section {
    let Container { spec, status, .. } = container;
    let now = status.get("state").first();
    let when = |value: Value| analysis.when_cell(value.time().map(Moment::exact), pod.file);
    let command = format!("{} {}", one_line(spec.get("command")), one_line(spec.get("args")));
    let facts = [
        ("State", Cell::of(state(now)).with(health(analysis, pod, &container))),
        ("Message", message(now)),
        ("Started", when(now.get("startedAt"))),
        ("Last state", Cell::of(state(status.get("lastState").first()))),
        ("Last message", message(status.get("lastState").first())),
        ("Last ended", when(container.last_end().get("finishedAt"))),
        ("Restarts", Cell::of(status.text_at("restartCount"))),
        ("Image", Cell::of(container.image())),
        ("Command", Cell::of(command.trim())),
        ("Ports", Cell::of(spec.each("ports").map(port).join(", "))),
        ("Requests", Cell::of(one_line(spec.at("resources.requests")))),
        ("Limits", Cell::of(one_line(spec.at("resources.limits")))),
        ("Startup", probe(spec.get("startupProbe"))),
        ("Liveness", probe(spec.get("livenessProbe"))),
        ("Readiness", probe(spec.get("readinessProbe"))),
        ("Environment", Cell::of(spec.each("env").map(variable).join("\n"))),
    ];
    section::facts(&format!("{} {}", role(&container), container.name), facts)
}

pub fn role(container: &Container) -> &'static str {
    if container.is_sidecar() {
        return "Sidecar";
    }
    if container.init { "Init container" } else { "Container" }
}

pub fn health(analysis: &Analysis, pod: &Object, container: &Container) -> Health {
    let now = container.status.get("state").first();
    let of_pod = analysis.health(pod);
    let is_on_lost_node = pod.node().is_some_and(|node| analysis.dump[node].health == Health::Broken);
    match (now.key(), now.text_at("reason")) {
        _ if now.get("exitCode").integer() == Some(0) => Health::Done,
        // What a lost node last reported may no longer hold.
        ("running", _) if is_on_lost_node => Health::Unknown,
        ("running", _) if container.status.get("ready").is_true() && !pod.former => Health::Healthy,
        // It has not had its turn, or the dump does not tell.
        ("", _) | ("waiting", "" | "ContainerCreating" | "PodInitializing") => Health::Unknown,
        ("running", _) if pod.former => Health::Unknown,
        ("running", _) => of_pod.clamp(Health::Recovered, Health::Degraded),
        _ => of_pod.max(Health::Recovered),
    }
}

/// `running, not ready`.
pub fn state_words(container: &Container) -> String {
    let now = container.status.get("state").first();
    match now.key() {
        "" => "no state is known".into(),
        "running" if container.status.get("ready").is_true() => "running, ready".into(),
        "running" => "running, not ready".into(),
        _ => state_in_short(now),
    }
}

/// `terminated, Error, exit code 1`.
fn state_in_short(state: Value) -> String {
    let code = state.get("exitCode").non_empty().map(|code| format!("exit code {code}"));
    [state.key()].into_iter().chain(state.get("reason").non_empty()).chain(code.as_deref()).join(", ")
}

/// `terminated, Error, exit code 1, after 54 s`.
fn state(state: Value) -> String {
    let mut parts = vec![state_in_short(state)];
    if let Some((started, finished)) = state.get("startedAt").time().zip(state.get("finishedAt").time()) {
        parts.push(format!("after {}", time::duration((finished - started).max(0))));
    }
    parts.join(", ")
}

fn message(state: Value) -> Cell {
    Cell::of(words::shorten(state.text_at("message"), VALUE_LENGTH))
}

fn probe(probe: Value) -> Cell {
    let Some(action) = probe.children().find(|field| field.tag() == Tag::Map) else { return Cell::default() };
    let period = probe.get("periodSeconds").integer().unwrap_or(DEFAULT_PROBE_PERIOD);
    let timeout = probe.get("timeoutSeconds").integer().unwrap_or(DEFAULT_PROBE_TIMEOUT);
    let delay = probe.get("initialDelaySeconds").integer().filter(|delay| *delay > 0);
    let delay = delay.map(|delay| format!(", after {delay} s")).unwrap_or_default();
    Cell::of(format!("{} {}\nevery {period} s, timeout {timeout} s{delay}", action.key(), one_line(action)))
}

fn port(port: Value) -> String {
    format!("{}/{} {}", port.text_at("containerPort"), pod::protocol(port), port.text_at("name")).trim().into()
}

fn variable(variable: Value) -> String {
    let name = variable.text_at("name");
    let source = variable.get("valueFrom");
    if source.exists() {
        return format!("{name}=({})", one_line(source.first()));
    }
    format!("{name}={}", one_line(variable.get("value")))
}
