use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "sandbox-failed",
    explanation: "The runtime cannot create a pod's sandbox, which is nearly always the network plugin's doing. Where several \
        workloads fail so on one node, the node is the subject.",
    causes: &[],
    symptom: false,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    let troubles = case.take(|sign| {
        sign.on_pod()
            && sign.is(&[
                "FailedCreatePodSandBox",
                "NetworkNotReady",
                "FailedCreatePodContainer",
                "FailedPodSandBoxStatus",
            ])
    });
    let mut by_node = rustc_hash::FxHashMap::<_, rustc_hash::FxHashSet<_>>::default();
    for trouble in troubles.iter().filter(|trouble| trouble.outcome.is_active()) {
        by_node.entry(trouble.object.node()).or_default().insert(dump.workload(trouble.object).id);
    }
    for trouble in troubles {
        let (pod, message) = (trouble.object, trouble.message());
        let node = pod
            .node()
            .filter(|node| {
                trouble.outcome.is_active() && by_node.get(&Some(*node)).is_some_and(|workloads| workloads.len() > 1)
            })
            .map(|id| &dump[id]);
        let who = node.map_or_else(|| dump.workload(pod).title(), |node| format!("Pods on {}", node.title()));
        let why = if message.contains("network is not ready") {
            format!(" The node's network plugin {} not ready.", trouble.tense("is", "was"))
        } else {
            // The runtime wraps the plugin's own words in layers of ids.
            quoted(
                message
                    .rmatch_indices(": ")
                    .nth(2)
                    .filter(|_| message.len() > 200)
                    .map_or(message, |(at, _)| &message[at + 2..]),
            )
        };
        let summary = format!("{who} {} get a pod sandbox.{why}", trouble.tense("cannot", "could not"));
        case.report(
            Draft::new(trouble, summary)
                .subject(node.unwrap_or(dump.workload(pod)))
                .next([command::describe(pod), pod.node().and_then(|node| command::describe(&dump[node]))]),
        );
    }
}
