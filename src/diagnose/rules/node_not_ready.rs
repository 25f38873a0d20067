use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "node-not-ready",
    explanation: "A node's Ready condition is not true, or events say so. Its pods may still print Running, because \
        nothing updates them. They, their workloads and the services left empty are all part of this one finding.",
    causes: &[
        ("kubelet", "the kubelet stopped posting the node's status"),
        ("runtime", "the container runtime is down or does not answer"),
        ("network", "the network plugin is not ready"),
    ],
    symptom: false,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    let is_lost = |sign: &Sign| sign.is(&["NodeNotReady", "NodeLost"]);
    for node in dump.all(kinds::NODE).filter(|node| !node.former) {
        let pods: Vec<&Object> =
            node.linked_from(Relation::RunsOn).map(|id| &dump[id]).filter(|pod| pod.is(kinds::POD)).collect();
        let own = case.take_from(node, is_lost);
        let mut lost: Vec<Trouble> = pods.iter().filter_map(|pod| case.take_from(pod, is_lost)).collect();
        let back = node.health != Health::Unknown
            || pods.iter().any(|pod| pod.health == Health::Healthy && pod.form > Form::Row);
        let outcome = match own.iter().chain(&lost).next() {
            _ if node.health == Health::Broken => Outcome::Active,
            None => continue,
            Some(first) if !first.outcome.is_active() || !back => first.outcome,
            Some(_) => Outcome::Recovered(Proof::Status(
                pods.iter().copied().find(|pod| node.is_inferred() && pod.health.is_good()).unwrap_or(node),
            )),
        };
        if !outcome.is_active() {
            lost.retain(|trouble| trouble.signs.iter().any(|sign| sign.event.is_some()));
            if lost.is_empty() && own.is_none() {
                continue;
            }
        }
        let mut trouble = Trouble { outcome, ..own.unwrap_or(Trouble::seen(node)) };
        lost.iter_mut().for_each(|trouble| trouble.outcome = outcome);
        if outcome.is_active() {
            case.absorb(&mut trouble, |_| true);
            let follows = |sign: &Sign| {
                sign.is_probe_failure()
                    || sign.is(&[
                        UNREADY,
                        STARTING,
                        "NetworkNotReady",
                        "FailedCreatePodSandBox",
                        "FailedKillPod",
                        "Unknown",
                    ])
            };
            for pod in pods.iter().filter(|pod| {
                pod.health != Health::Done && !outcome::has_ended(pod) && !pod.former && !dump.is_absent(pod)
            }) {
                lost.push(Trouble { outcome, ..case.take_from(pod, follows).unwrap_or(Trouble::seen(pod)) });
            }
        }
        let ready = node.root().condition("Ready");
        let message = if outcome.is_active() { ready.text_at("message") } else { "" };
        let (cause, why) = match () {
            () if !outcome.is_active() => (None, ""),
            () if ready.text_at("status") == "Unknown" => (Some("kubelet"), ": its kubelet stopped posting its status"),
            () if contains_any(message, &["runtime is down", "PLEG", "runtime status check", "runtime not ready"]) => {
                (Some("runtime"), ": its container runtime is not healthy")
            }
            () if contains_any(message, &["etwork", "cni", "CNI"]) => {
                (Some("network"), ": its network plugin is not ready")
            }
            () => (None, ""),
        };
        let since = ready
            .get("lastTransitionTime")
            .time()
            .filter(|_| outcome.is_active())
            .map_or(String::new(), |at| format!(" since {}", time::format(at)));
        let verb = if node.is_inferred() && trouble.signs.is_empty() {
            trouble.tense("is likely", "was")
        } else {
            trouble.tense("is", "was")
        };
        let summary = format!(
            "{} {verb} not ready{since}{why}.{}",
            node.title(),
            quoted(if cause == Some("kubelet") { "" } else { message })
        );
        let evidence =
            Evidence::of_object(dump, node, ready.text_at("reason"), &format!("Ready is {}", ready.text_at("status")))
                .filter(|_| node.health == Health::Broken);
        let next = [
            command::describe(node),
            command::kubectl("", "get pods -A -o wide --field-selector spec.nodeName={}", &[&node.name]),
        ];
        case.report(
            Draft::new(trouble, summary)
                .with(lost)
                .cause(cause)
                .severity(Severity::Critical)
                .evidence(evidence)
                .next(next),
        );
    }
    for trouble in case.take(|sign| is_lost(sign) && sign.on_pod()) {
        let summary = format!(
            "The node of {} {} not ready. The dump does not name that node.",
            trouble.object.title(),
            trouble.tense("is", "was")
        );
        let scope = format!("unnamed node {}", dump.clocks[trouble.object.file].source);
        case.report(Draft::new(trouble, summary).scope(scope).next([command::kubectl("", "get nodes -o wide", &[])]));
    }
}
