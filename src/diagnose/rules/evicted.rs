use super::node_pressure::is_pressure;
use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "evicted",
    explanation: "The kubelet evicted a pod, refused to admit it, or stopped it at a shutdown. It is recovered where a healthy \
        pod has taken its place.",
    causes: &[],
    symptom: false,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    let removed = ["Evicted", "Preempting", "Shutdown", "NodeShutdown", "NodeAffinity", "UnexpectedAdmissionError"];
    let at_shutdown = |sign: &Sign| sign.reason == "Terminated" && sign.says(&["node shutdown"]);
    for mut trouble in
        case.take(|sign| sign.on_pod() && (sign.is(&removed) || sign.reason.starts_with("OutOf") || at_shutdown(sign)))
    {
        let pod = trouble.object;
        if let Some(proof) = outcome::successor(dump, pod) {
            trouble.outcome = Outcome::Recovered(proof);
        }
        case.absorb(&mut trouble, |sign| sign.is(&["ExceededGracePeriod"]));
        let node = pod.node().map(|id| &dump[id]);
        let pressure = node.and_then(|node| case.take_from(node, is_pressure)).map(|pressure| {
            if pressure.object.health.is_good() && trouble.outcome.is_active() {
                pressure
            } else {
                Trouble { outcome: trouble.outcome, ..pressure }
            }
        });
        let (what, preposition) = if trouble.signs.iter().any(|sign| sign.reason == "Evicted") {
            ("evicted", "from")
        } else {
            ("stopped or refused by the kubelet", "on")
        };
        let place = node.map_or(String::new(), |node| format!(" {preposition} {}", node.name));
        let summary = format!("{} was {what}{place}.{}", pod.title(), quoted(trouble.message()));
        let next = [command::describe(pod), node.and_then(command::describe)];
        case.report(Draft::new(trouble, summary).with(pressure).subject(pod).next(next));
    }
}
