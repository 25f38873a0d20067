use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "node-pressure",
    explanation: "A node is short of memory, disk or process ids. While it is, the pods that it evicted are part of \
        this finding.",
    causes: &[],
    role: Role::Root,
    claims: |sign| sign.is_memory_or_disk_pressure().then_some(Fit::Reason),
    check,
};

const CONDITIONS: [&str; 3] = ["MemoryPressure", "DiskPressure", "PIDPressure"];

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    for node in case.dump.all(kinds::NODE) {
        let conditions = CONDITIONS.into_iter().map(|name| node.root().condition(name));
        let pressures: Vec<Value> = conditions.filter(|condition| condition.get("status").is_true()).collect();
        if !pressures.is_empty() && !node.former {
            drafts.push(under_pressure(case, node, &pressures));
        } else if let Some(trouble) = case.trouble(node) {
            let headline = format!("{} {} short of a resource", node.title(), trouble.tense("is likely", "was"));
            let message = quoted(trouble.message());
            drafts.push(Draft::new(trouble, headline).details(message).next([command::describe(node)]));
        }
    }
    drafts
}

fn under_pressure<'a>(case: &Case<'a>, node: &'a Object, pressures: &[Value]) -> Draft<'a> {
    let mut trouble = case.trouble(node).unwrap_or(Trouble::seen(node)).with_outcome(Outcome::Active);
    case.add_effects(&mut trouble, |sign| sign.is(&["FreeDiskSpaceFailed", "ImageGCFailed", "SystemOOM"]));
    let mut evicted = Vec::new();
    for pod in node.linked_from(Relation::RunsOn).map(|id| &case.dump[id]) {
        if let Some(eviction) = case.select(pod, |sign| sign.reason == "Evicted") {
            let mut victim = eviction.with_outcome(Outcome::Active);
            case.add_effects(&mut victim, |sign| sign.reason == "ExceededGracePeriod");
            evicted.push(victim);
        }
    }
    let names = words::list(pressures.iter().map(|condition| condition.text_at("type")));
    let mut headline = format!("{} reports {names}", node.title());
    if !evicted.is_empty() {
        headline += &format!(", and has evicted {}", words::count(evicted.len(), "pod"));
    }
    let since = pressures.iter().filter_map(|condition| condition.get("lastTransitionTime").time()).min();
    let evidence = pressures.iter().map(|condition| {
        Evidence::field(node, condition.get("status"), format!("{} is True", condition.text_at("type")))
    });
    Draft::new(trouble, headline)
        .victims(evicted)
        .since(since.map(Moment::exact))
        .evidence(evidence)
        .next([command::describe(node), command::kubectl("", "top node {}", &[&node.name])])
}
