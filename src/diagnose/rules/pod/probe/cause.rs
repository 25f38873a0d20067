//! Why a probe fails, by its output and by the container that it probes.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Effect, Probe, port};
use crate::diagnose::rules::prelude::*;
use crate::link::ObjectId;

pub const CAUSES: &[Cause] = &[WRONG_PORT, WRONG_PROTOCOL, TOO_EARLY, TIMEOUT, BAD_STATUS];

const WRONG_PORT: Cause =
    Cause::new("wrong-port", "nothing answers on the probed port, and the container serves others");
const WRONG_PROTOCOL: Cause =
    Cause::new("wrong-protocol", "the probe speaks HTTP to a TLS or other port, or the reverse");
const TOO_EARLY: Cause = Cause::new("too-early", "the port is right, but the process was not listening yet");
const TIMEOUT: Cause = Cause::new("timeout", "no answer came in time");
const BAD_STATUS: Cause = Cause::new("bad-status", "the endpoint answered with an error status");

// The words of the kubelet's probers, and of Go's HTTP and TLS clients beneath them.
const REFUSED: [&str; 2] = ["connection refused", "failed to connect service"];
const OTHER_PROTOCOL: [&str; 6] = [
    "HTTP response to HTTPS",
    "malformed HTTP",
    "HTTP request to an HTTPS",
    "TLS handshake:",
    "look like a TLS",
    "server preface",
];
const PLAIN_TEXT_TO_TLS: [&str; 3] = ["statuscode: 400", "EOF", "connection reset"];
const UNKNOWN_PORT_NAME: [&str; 2] = ["strconv.Atoi", "port not found"];
const TIMED_OUT: [&str; 6] =
    ["deadline exceeded", "Timeout exceeded", "timeout exceeded", "timed out", "i/o timeout", "timeout:"];
const ERROR_STATUS: [&str; 2] = ["statuscode:", "NOT_SERVING"];

// The API's defaults.
const PERIOD_SECONDS: i64 = 10;
const FAILURE_THRESHOLD: i64 = 3;

pub struct Failure<'a> {
    pub pod: &'a Object,
    pub container: Container<'a>,
    pub probe: Probe,
    pub effect: Effect,
    /// Empty where no event tells it.
    pub output: &'a str,
    pub outcome: Outcome<'a>,
}

#[derive(Default)]
pub struct Explanation {
    pub cause: Option<Cause>,
    pub detail: Option<String>,
    pub evidence: Option<Evidence>,
}

fn because(cause: Cause, detail: Option<String>) -> Explanation {
    Explanation { cause: Some(cause), detail, evidence: None }
}

impl<'a> Failure<'a> {
    pub fn explain(&self, dump: &'a Dump, siblings: &mut Siblings<'a>) -> Explanation {
        let spec = self.probe.of(&self.container);
        let says = |phrases: &[&str]| contains_any(self.output, phrases);
        if says(&OTHER_PROTOCOL) || (self.speaks_plain_text_to_tls_port() && says(&PLAIN_TEXT_TO_TLS)) {
            return because(WRONG_PROTOCOL, Some("The probe likely speaks another protocol than the port does".into()));
        }
        let may_be_unserved = says(&REFUSED) || self.output.is_empty() || port(spec).integer().is_none();
        let other_ports = siblings.other_ports(dump, self.pod, &self.container, self.probe);
        let is_killed = self.effect == Effect::Killed;
        if let Some(ports) = other_ports.as_ref().filter(|_| may_be_unserved && self.outcome.is_active()) {
            let detail = format!("It probes port {}, which is likely wrong: the pod {ports}", port(spec).text());
            let evidence = Evidence::field(self.pod, port(spec), "the probe's port");
            return Explanation { evidence: Some(evidence), ..because(WRONG_PORT, Some(detail)) };
        }
        if says(&UNKNOWN_PORT_NAME) {
            return because(WRONG_PORT, Some("The container has no port of that name".into()));
        }
        if says(&TIMED_OUT) && !says(&REFUSED) {
            let seconds = spec.get("timeoutSeconds").integer();
            return because(TIMEOUT, seconds.map(|seconds| format!("The probe waits {seconds} s")));
        }
        if says(&ERROR_STATUS) {
            return because(BAD_STATUS, None);
        }
        if !says(&REFUSED) || (is_killed && other_ports.is_some()) {
            return Explanation::default();
        }
        if is_killed && self.runs_from_the_start() {
            let detail =
                format!("The probe gives the process about {} s to listen, which is likely too little", patience(spec));
            return because(TOO_EARLY, Some(detail));
        }
        Explanation { cause: self.outcome.is_recovered().then_some(TOO_EARLY), ..Explanation::default() }
    }

    fn speaks_plain_text_to_tls_port(&self) -> bool {
        let spec = self.probe.of(&self.container);
        let number = self.container.port_number(port(spec));
        let is_tls_port =
            port(spec).text() == "https" || number.is_some_and(|number| number.to_string().ends_with("443"));
        is_tls_port && spec.text_at("httpGet.scheme") != "HTTPS"
    }

    /// Whether no startup probe shields a starting process from it.
    fn runs_from_the_start(&self) -> bool {
        let is_shielded = self.probe != Probe::Startup && Probe::Startup.of(&self.container).exists();
        self.probe.of(&self.container).exists() && !is_shielded
    }
}

/// The seconds from a container's start to its kill, if the probe never passes.
fn patience(probe: Value) -> i64 {
    let figure = |key, default| probe.get(key).integer().unwrap_or(default);
    figure("initialDelaySeconds", 0)
        + figure("periodSeconds", PERIOD_SECONDS) * figure("failureThreshold", FAILURE_THRESHOLD)
}

/// For each workload, the container names and ports on which a probe of one of its pods passes.
#[derive(Default)]
pub struct Siblings<'a>(FxHashMap<ObjectId, FxHashSet<(&'a str, &'a str)>>);

impl<'a> Siblings<'a> {
    /// What follows "the pod", where the probed port is none that the pod is known to serve.
    pub fn other_ports(
        &mut self,
        dump: &'a Dump,
        pod: &'a Object,
        container: &Container<'a>,
        probe: Probe,
    ) -> Option<String> {
        let probed = port(probe.of(container));
        let declared = Container::all(pod.root()).flat_map(|container| container.spec.each("ports"));
        let declared: Vec<&str> = declared.map(|port| port.text_at("containerPort")).collect();
        let declares =
            if declared.is_empty() { "declares none".into() } else { format!("declares {}", words::list(&declared)) };
        if probed.integer().is_none() {
            let is_unknown_name = probed.exists() && pod.form.is_complete() && container.port_number(probed).is_none();
            return is_unknown_name.then_some(declares);
        }
        let workload = dump.workload(pod);
        let answering = self.0.entry(workload.id).or_insert_with(|| {
            let pods = dump.pods_of(workload).into_iter().chain([pod]).filter(|pod| !pod.former);
            pods.flat_map(|pod| Container::all(pod.root())).flat_map(answering_ports).collect()
        });
        if declared.contains(&probed.text()) || answering.contains(&(container.name, probed.text())) {
            return None;
        }
        if !declared.is_empty() {
            return Some(declares);
        }
        let own = answering_ports(*container).into_iter().map(|(_, port)| port).unique().collect::<Vec<_>>();
        (!own.is_empty()).then(|| format!("answers on {}", words::list(own)))
    }
}

/// The container's name, with each port on which one of its probes is seen to pass.
fn answering_ports(container: Container<'_>) -> Vec<(&str, &str)> {
    if !container.status.get("ready").is_true() {
        return Vec::new();
    }
    // A container is ready whatever its liveness probe says, until that kills it.
    let probes: &[Probe] = if container.restarts() == 0 {
        &[Probe::Readiness, Probe::Startup, Probe::Liveness]
    } else {
        &[Probe::Readiness, Probe::Startup]
    };
    probes.iter().filter_map(|probe| Some((container.name, port(probe.of(&container)).non_empty()?))).collect()
}
