use super::prelude::*;
use crate::link::blamed;
use crate::model::quantity;

pub const RULE: Rule = Rule {
    name: "quota-exceeded",
    explanation: "A ResourceQuota refuses new objects. A quota that is full but has refused nothing in the dump is `info`, \
        because a refused Service or claim leaves no event.",
    causes: &[
        ("cpu", "CPU requests or limits"),
        ("memory", "memory requests or limits"),
        ("pods", "the number of pods"),
        ("services", "the number of services, node ports or load balancers"),
        ("storage", "storage, or the number of claims"),
    ],
    symptom: false,
    check,
};

fn cause(resource: &str) -> Option<&'static str> {
    let names = [
        ("cpu", "cpu"),
        ("memory", "memory"),
        ("pods", "pods"),
        ("services", "services"),
        ("storage", "storage"),
        ("persistentvolumeclaims", "storage"),
    ];
    names.into_iter().find(|(part, _)| resource.contains(part)).map(|(_, cause)| cause)
}

fn check(case: &mut Case) {
    let dump = case.dump;
    let mut reported = Vec::new();
    for mut trouble in case.take(|sign| sign.says(&["exceeded quota: ", "failed quota: "])) {
        let (object, message) = (trouble.object, trouble.message());
        let quota = blamed(message)
            .and_then(|quota| dump.find_named(quota.kind, &object.namespace, quota.name))
            .unwrap_or(dump.workload(object));
        case.absorb(&mut trouble, |sign| sign.reason == "FailedCreate" && sign.message.is_empty());
        let amounts = groups(pattern!(r"requested: (\S+), used: (\S+), limited: (\S+)"), message);
        let why = amounts.map_or(quoted(message), |[requested, used, limited]| {
            format!(" It asks for {requested}, with {used} used of {limited}.")
        });
        let resource = amounts
            .map(|[requested, ..]| requested)
            .or(message.split_once("must specify ").map(|(_, rest)| rest))
            .unwrap_or("");
        let summary = format!(
            "{} {} new objects of {}.{why}",
            quota.title(),
            trouble.tense("refuses", "refused"),
            dump.workload(object).title()
        );
        reported.push(quota.id);
        case.report(
            Draft::new(trouble, summary)
                .subject(quota)
                .cause(cause(resource.split([',', '=']).next().unwrap_or("")))
                .next([command::describe(quota)]),
        );
    }
    for quota in dump.stated(kinds::RESOURCE_QUOTA).filter(|quota| !reported.contains(&quota.id)) {
        let used = |hard: Value| quantity::parse(quota.at("status.used").get(hard.key()).text());
        let is_full = |hard: &Value| {
            used(*hard).zip(quantity::parse(hard.text())).is_some_and(|(used, hard)| used > 0.0 && used >= hard)
        };
        if let Some(hard) = quota.root().each("status.hard").find(is_full) {
            let summary = format!(
                "{} is full: all {} of {} are used, so nothing more of it can be created.",
                quota.title(),
                hard.text(),
                hard.key()
            );
            let evidence = Evidence::of_object(dump, quota, hard.key(), "used has reached hard");
            case.report(
                Draft::new(Trouble::seen(quota), summary)
                    .cause(cause(hard.key()))
                    .severity(Severity::Info)
                    .evidence(evidence)
                    .next([command::describe(quota)]),
            );
        }
    }
}
