//! What the three probe rules share.

mod cause;
mod kills;

pub use cause::{CAUSES, Siblings};
pub use kills::check_kills;

use crate::diagnose::rules::prelude::*;

/// How much of a probe's output is quoted.
const OUTPUT_CHARACTERS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Probe {
    Liveness,
    Readiness,
    Startup,
}

/// What a failing probe does to its container.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Killed,
    NoTraffic,
    NoneYet,
}

impl Probe {
    /// As it stands in the kubelet's message for a kill.
    fn name(self) -> &'static str {
        match self {
            Self::Liveness => "liveness probe",
            Self::Readiness => "readiness probe",
            Self::Startup => "startup probe",
        }
    }

    fn of<'a>(self, container: &Container<'a>) -> Value<'a> {
        container.spec.get(match self {
            Self::Liveness => "livenessProbe",
            Self::Readiness => "readinessProbe",
            Self::Startup => "startupProbe",
        })
    }

    fn failed(self, sign: &Sign) -> bool {
        let opening = match self {
            Self::Liveness => "Liveness probe",
            Self::Readiness => "Readiness probe",
            Self::Startup => "Startup probe",
        };
        sign.is_probe_failure() && sign.says(&[opening])
    }

    fn killed(self, sign: &Sign) -> bool {
        // Before 1.13, the kubelet named no probe.
        let is_named = || sign.says(&[self.name()]) || (self == Self::Liveness && sign.says(&["is unhealthy"]));
        sign.reason == "Killing" && sign.on_pod() && is_named()
    }

    pub fn claims(self, sign: &Sign) -> Option<Fit> {
        (self.failed(sign) || self.killed(sign)).then_some(Fit::Message)
    }
}

fn port(probe: Value) -> Value {
    probe.at("httpGet.port").or(probe.at("tcpSocket.port")).or(probe.at("grpc.port"))
}

/// The container that the signs name, or else the first that has the probe.
fn probed_container<'a>(trouble: &Trouble<'a>, probe: Probe) -> Container<'a> {
    let named = trouble.container();
    if !named.name.is_empty() {
        return named;
    }
    Container::all(trouble.object.root()).find(|container| probe.of(container).exists()).unwrap_or_default()
}

pub fn draft<'a>(
    dump: &'a Dump,
    trouble: Trouble<'a>,
    probe: Probe,
    effect: Effect,
    siblings: &mut Siblings<'a>,
) -> Draft<'a> {
    let (pod, container) = (trouble.object, probed_container(&trouble, probe));
    let failures = trouble.signs.iter().filter(|sign| probe.failed(sign));
    let commonest = failures.max_by_key(|sign| sign.event.and_then(|event| event.count));
    let output = commonest.map_or("", |sign| sign.message.split_once(": ").map_or(sign.message, |(_, output)| output));
    let failure = cause::Failure { pod, container, probe, effect, output, outcome: trouble.outcome };
    let explanation = failure.explain(dump, siblings);
    let certainty = Certainty::stated_if(commonest.is_some() || trouble.has(|sign| probe.killed(sign)));
    let consequence = match effect {
        Effect::Killed => {
            let restarts = wording::in_brackets(wording::restarts(container.restarts()));
            format!(", so the kubelet {} it{restarts}", trouble.tense("keeps killing", "killed"))
        }
        Effect::NoTraffic if trouble.is_active() => ", so it gets no traffic".into(),
        Effect::NoTraffic | Effect::NoneYet => String::new(),
    };
    let verb = trouble.tense("fails", "failed");
    let headline = format!("{} {}{verb} its {}{consequence}", trouble.who(dump), certainty.hedge(), probe.name());
    let quote = (!output.trim().is_empty())
        .then(|| format!("The failure reads: “{}”", words::shorten(output, OUTPUT_CHARACTERS)));
    let run = if effect == Effect::Killed { Run::Previous } else { Run::Current };
    Draft::new(trouble, headline)
        .details(quote)
        .details(explanation.detail)
        .cause(explanation.cause)
        .evidence(explanation.evidence)
        .next([command::describe(pod), command::logs(pod, &container, run)])
}
