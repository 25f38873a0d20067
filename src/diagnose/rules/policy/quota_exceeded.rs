use rustc_hash::FxHashSet;

use crate::diagnose::rules::prelude::*;
use crate::link::blamed;
use crate::model::quantity;

pub const RULE: Rule = Rule {
    name: "quota-exceeded",
    explanation: "A ResourceQuota refuses new objects, or a namespace lacks the quota that a limited scope needs. A \
        quota that is full but has refused nothing in the dump is `info`, because a refused Service or claim leaves no \
        event.",
    causes: &[CPU, MEMORY, PODS, SERVICES, STORAGE],
    role: Role::Root,
    claims: |sign| sign.says(&REFUSALS).then_some(Fit::Culprit),
    check,
};

const CPU: Cause = Cause::new("cpu", "CPU requests or limits");
const MEMORY: Cause = Cause::new("memory", "memory requests or limits");
const PODS: Cause = Cause::new("pods", "the number of pods");
const SERVICES: Cause = Cause::new("services", "the number of services, node ports or load balancers");
const STORAGE: Cause = Cause::new("storage", "storage, or the number of claims");

/// The words of the admission plugin (k8s.io/apiserver/pkg/admission/plugin/resourcequota).
const REFUSALS: [&str; 5] = [
    "exceeded quota: ",
    "failed quota: ",
    "insufficient quota to match these scopes",
    "insufficient quota to consume",
    "status unknown for quota: ",
];

/// Parts of the names of resources.
const RESOURCES: [(&str, Cause); 6] = [
    ("cpu", CPU),
    ("memory", MEMORY),
    ("pods", PODS),
    ("services", SERVICES),
    ("storage", STORAGE),
    ("persistentvolumeclaims", STORAGE),
];

fn cause(resource: &str) -> Option<Cause> {
    RESOURCES.into_iter().find(|(part, _)| resource.contains(part)).map(|(_, cause)| cause)
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut refusing = FxHashSet::default();
    let mut drafts = Vec::new();
    for mut trouble in case.troubles() {
        let named = blamed(trouble.message());
        let quota = named.and_then(|quota| dump.find_named(quota.kind, &trouble.object.namespace, quota.name));
        refusing.extend(quota.map(|quota| quota.id));
        case.add_effects(&mut trouble, |sign| sign.is_bare("FailedCreate"));
        drafts.push(refusal(dump, trouble, quota));
    }
    drafts.extend(dump.stated(kinds::RESOURCE_QUOTA).filter(|quota| !refusing.contains(&quota.id)).filter_map(full));
    drafts
}

fn refusal<'a>(dump: &'a Dump, trouble: Trouble<'a>, quota: Option<&'a Object>) -> Draft<'a> {
    let (workload, message) = (dump.workload(trouble.object), trouble.message());
    let headline = match quota {
        Some(quota) => {
            format!("{} {} new objects of {}", quota.title(), trouble.tense("refuses", "refused"), workload.mention())
        }
        None => {
            format!("New objects of {} {} refused for want of quota", workload.mention(), trouble.tense("are", "were"))
        }
    };
    let (resources, detail) = match groups(pattern!(r"requested: (\S+), used: (\S+), limited: (\S+)"), message) {
        Some([requested, used, limited]) => {
            (requested, Some(format!("It asks for {requested}, with {used} used of {limited}")))
        }
        None => (message.split_once("must specify ").map_or("", |(_, resources)| resources), quoted(message)),
    };
    let next =
        quota.map_or_else(|| command::kubectl(&workload.namespace, "describe resourcequotas", &[]), command::describe);
    Draft::new(trouble, headline)
        .details(detail)
        .subject(quota.unwrap_or(workload))
        .cause(cause(resources.split([',', '=']).next().unwrap_or("")))
        .next([next])
}

fn full(quota: &Object) -> Option<Draft<'_>> {
    let used = |hard: Value| quota.at("status.used").get(hard.key());
    let is_full = |hard: &Value| {
        let amounts = quantity::parse(used(*hard).text()).zip(quantity::parse(hard.text()));
        amounts.is_some_and(|(used, hard)| used > 0.0 && used >= hard)
    };
    let hard = quota.root().each("status.hard").find(is_full)?;
    let headline = format!(
        "{} is full: all {} of {} are used, so nothing more of it can be created",
        quota.title(),
        hard.text(),
        hard.key()
    );
    let draft = Draft::new(Trouble::seen(quota), headline).cause(cause(hard.key())).severity(Severity::Info);
    Some(draft.evidence([Evidence::field(quota, used(hard), "used has reached hard")]).next([command::describe(quota)]))
}
