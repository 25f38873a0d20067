use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "node-pressure",
    explanation: "A node is short of memory, disk or process ids. While it is, the pods that it evicted are part of this finding.",
    causes: &[],
    symptom: false,
    check,
};

pub fn is_pressure(sign: &Sign) -> bool {
    sign.object.is(kinds::NODE)
        && sign.is(&[
            "EvictionThresholdMet",
            "NodeHasInsufficientMemory",
            "NodeHasDiskPressure",
            "NodeHasInsufficientPID",
        ])
}

fn check(case: &mut Case) {
    let dump = case.dump;
    for node in dump.all(kinds::NODE).filter(|node| !node.former) {
        let pressures: Vec<&str> = ["MemoryPressure", "DiskPressure", "PIDPressure"]
            .into_iter()
            .filter(|name| node.root().condition(name).get("status").is_true())
            .collect();
        let pods = node.linked_from(Relation::RunsOn).map(|id| &dump[id]);
        let evicted: Vec<&Object> =
            pods.filter(|pod| case.signs(pod).iter().any(|sign| sign.reason == "Evicted")).collect();
        let Some(first) = pressures.first() else {
            // Pressure that is over is told with the evictions that it caused.
            if let Some(trouble) = evicted.is_empty().then(|| case.take_from(node, is_pressure)).flatten() {
                let summary = format!(
                    "{} {} short of a resource.{}",
                    node.title(),
                    trouble.tense("is likely", "was"),
                    quoted(trouble.message())
                );
                case.report(Draft::new(trouble, summary).next([command::describe(node)]));
            }
            continue;
        };
        let own = case.take_from(node, |sign| {
            is_pressure(sign) || sign.is(&["FreeDiskSpaceFailed", "ImageGCFailed", "SystemOOM"])
        });
        let trouble = Trouble { outcome: Outcome::Active, ..own.unwrap_or(Trouble::seen(node)) };
        let victims =
            evicted.iter().filter_map(|pod| case.take_from(pod, |sign| sign.is(&["Evicted", "ExceededGracePeriod"])));
        let victims: Vec<_> = victims.map(|victim| Trouble { outcome: Outcome::Active, ..victim }).collect();
        let toll = if victims.is_empty() {
            String::new()
        } else {
            format!(", and has evicted {}", words::count(victims.len(), "pod"))
        };
        let summary = format!("{} reports {}{toll}.", node.title(), words::list(&pressures));
        let evidence = Evidence::of_object(dump, node, first, &format!("{first} is True"));
        case.report(
            Draft::new(trouble, summary)
                .with(victims)
                .evidence(evidence)
                .next([command::describe(node), command::kubectl("", "top node {}", &[&node.name])]),
        );
    }
}
