//! What the three probe rules share: why a probe fails, by its message and by the container that it probes.

use super::case::Case;
use super::command;
use super::draft::Draft;
use super::finding::Evidence;
use super::sign::{EXITED, Sign, UNREADY};
use super::trouble::Trouble;
use crate::kinds::pod::Container;
use crate::link::Object;
use crate::model::pattern::contains_any;
use crate::model::tree::Value;
use crate::model::words;

pub const CAUSES: &[(&str, &str)] = &[
    ("wrong-port", "nothing answers on the probed port, and the container declares others"),
    ("wrong-protocol", "the probe speaks HTTP to a TLS or other port, or the reverse"),
    ("too-early", "the port is right, but the process was not listening yet"),
    ("timeout", "no answer came in time"),
    ("bad-status", "the endpoint answered with an error status"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Probe {
    Liveness,
    Readiness,
    Startup,
}

impl Probe {
    /// Its word in a failure's message, in a kill's message, and its field.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Liveness => ("Liveness probe", "liveness probe", "livenessProbe"),
            Self::Readiness => ("Readiness probe", "readiness probe", "readinessProbe"),
            Self::Startup => ("Startup probe", "startup probe", "startupProbe"),
        }
    }

    pub fn failed(self, sign: &Sign) -> bool {
        sign.is_probe_failure() && sign.says(&[self.words().0])
    }

    fn killed(self, sign: &Sign) -> bool {
        sign.reason == "Killing"
            && sign.on_pod()
            && (sign.says(&[self.words().1]) || (self == Self::Liveness && sign.says(&["is unhealthy"])))
    }

    fn of<'a>(self, container: &Container<'a>) -> Value<'a> {
        container.spec.get(self.words().2)
    }
}

fn port(probe: Value) -> Value {
    probe.at("httpGet.port").or(probe.at("tcpSocket.port")).or(probe.at("grpc.port"))
}

/// The ports that the pod declares, where the probed one is not among them.
fn other_ports(pod: &Object, container: &Container, probe: Value) -> Option<String> {
    let declared: Vec<Value> = Container::all(pod.root()).flat_map(|container| container.spec.each("ports")).collect();
    let missed = match port(probe).integer() {
        Some(number) => {
            !declared.is_empty() && declared.iter().all(|port| port.get("containerPort").integer() != Some(number))
        }
        None => port(probe).exists() && pod.form.is_complete() && container.port_number(port(probe)).is_none(),
    };
    missed.then(|| {
        if declared.is_empty() {
            "none".into()
        } else {
            words::list(declared.iter().map(|port| port.text_at("containerPort")))
        }
    })
}

/// Reports the restarts that a liveness or startup probe causes, with the crash loop that they make.
pub fn check_kills<'a>(case: &mut Case<'a>, probe: Probe) {
    for pod in case.having(|sign| probe.killed(sign) || probe.failed(sign) || sign.is_crash()) {
        let signs = case.signs(pod);
        let crashing = signs.iter().find(|sign| sign.is_crash() || sign.reason == EXITED).map(|sign| sign.container);
        let name = signs
            .iter()
            .rfind(|sign| probe.killed(sign) || probe.failed(sign))
            .and_then(|sign| sign.container)
            .or(crashing.flatten());
        let container = Container::all(pod.root())
            .find(|it| name.map_or(probe.of(it).exists(), |name| name == it.name))
            .unwrap_or_default();
        let by_signal = matches!(container.last_end().get("exitCode").integer(), Some(137 | 143));
        let misaimed = by_signal && other_ports(pod, &container, probe.of(&container)).is_some();
        let failing = signs.iter().any(|sign| probe.failed(sign));
        let kills = signs.iter().any(|sign| probe.killed(sign)) || (by_signal && failing) || misaimed;
        // Without a kill, the probe of a crashing container fails because of the crash.
        if !kills && crashing.is_some() {
            continue;
        }
        let own = |sign: &Sign| sign.container.is_none_or(|it| container.name.is_empty() || it == container.name);
        let restart = |sign: &Sign| kills && own(sign) && (sign.is_crash() || sign.reason == EXITED);
        let Some(mut trouble) = case.take_from(pod, |sign| probe.killed(sign) || probe.failed(sign) || restart(sign))
        else {
            continue;
        };
        case.absorb(&mut trouble, |sign| {
            own(sign) && (kills || probe == Probe::Startup) && (sign.reason == UNREADY || Probe::Readiness.failed(sign))
        });
        let restarts = Some(container.restarts())
            .filter(|count| *count > 0)
            .map_or(String::new(), |count| format!(" ({})", words::count(count as usize, "restart")));
        let effect = if kills {
            format!(", so the kubelet {} it{restarts}", trouble.tense("keeps killing", "killed"))
        } else {
            String::new()
        };
        let draft = draft(case, trouble, probe, &effect, kills);
        case.report(draft);
    }
}

pub fn draft<'a>(case: &Case<'a>, trouble: Trouble<'a>, probe: Probe, effect: &str, kills: bool) -> Draft<'a> {
    let (pod, named) = (trouble.object, trouble.container());
    let container = if named.name.is_empty() {
        Container::all(pod.root()).find(|it| probe.of(it).exists()).unwrap_or_default()
    } else {
        named
    };
    let spec = probe.of(&container);
    let commonest = trouble
        .signs
        .iter()
        .filter(|sign| probe.failed(sign))
        .max_by_key(|sign| sign.event.and_then(|event| event.count));
    let message = commonest.map_or("", |sign| sign.message.split_once(": ").map_or(sign.message, |(_, rest)| rest));
    let refused = contains_any(message, &["connection refused", "failed to connect service"]);
    let to_tls = spec.text_at("httpGet.scheme") != "HTTPS"
        && (port(spec).text() == "https"
            || container.port_number(port(spec)).is_some_and(|number| number % 1000 == 443));
    let (cause, why) = match other_ports(pod, &container, spec) {
        _ if contains_any(
            message,
            &[
                "HTTP response to HTTPS",
                "malformed HTTP",
                "HTTP request to an HTTPS",
                "TLS handshake:",
                "look like a TLS",
                "server preface",
            ],
        ) || (to_tls && contains_any(message, &["statuscode: 400", "EOF", "connection reset"])) =>
        {
            (Some("wrong-protocol"), " The probe likely speaks another protocol than the port does.".into())
        }
        Some(ports)
            if trouble.outcome.is_active() && (refused || message.is_empty() || port(spec).integer().is_none()) =>
        {
            (
                Some("wrong-port"),
                format!(" It probes port {}, which is likely wrong: the pod declares {ports}.", port(spec).text()),
            )
        }
        _ if contains_any(message, &["strconv.Atoi", "port not found"]) => {
            (Some("wrong-port"), " The container has no port of that name.".into())
        }
        _ if contains_any(
            message,
            &["deadline exceeded", "imeout exceeded", "timed out", "i/o timeout", "timeout:"],
        ) && !refused =>
        {
            (
                Some("timeout"),
                spec.get("timeoutSeconds")
                    .integer()
                    .map_or(String::new(), |seconds| format!(" The probe waits {seconds} s.")),
            )
        }
        _ if contains_any(message, &["statuscode:", "NOT_SERVING"]) => (Some("bad-status"), String::new()),
        _ if refused
            && kills
            && spec.exists()
            && (probe == Probe::Startup || !container.spec.get("startupProbe").exists()) =>
        {
            let figure = |key, default| spec.get(key).integer().unwrap_or(default);
            let seconds =
                figure("initialDelaySeconds", 0) + figure("periodSeconds", 10) * figure("failureThreshold", 3);
            (
                Some("too-early"),
                format!(" The probe gives the process about {seconds} s to listen, which is likely too little."),
            )
        }
        _ if refused && matches!(trouble.outcome, super::outcome::Outcome::Recovered(_)) => {
            (Some("too-early"), String::new())
        }
        _ => (None, String::new()),
    };
    let said = if message.trim().is_empty() {
        String::new()
    } else {
        format!(" The failure reads: “{}”.", words::shorten(message, 200))
    };
    let hedge =
        if commonest.is_none() && !trouble.signs.iter().any(|sign| probe.killed(sign)) { "likely " } else { "" };
    let summary = format!(
        "{} {hedge}{} its {}{effect}.{said}{why}",
        trouble.who(case.dump),
        trouble.tense("fails", "failed"),
        probe.words().1
    );
    let evidence = (cause == Some("wrong-port"))
        .then(|| Evidence::of_object(case.dump, pod, &probe.words().1[1..7], "the probe and the ports"))
        .flatten();
    Draft::new(trouble, summary)
        .cause(cause)
        .evidence(evidence)
        .next([command::describe(pod), command::logs(pod, &container, kills)])
}
