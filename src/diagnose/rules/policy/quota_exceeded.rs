use rustc_hash::FxHashSet;

use crate::diagnose::quotas::{FullQuota, FullQuotas};
use crate::diagnose::rules::prelude::*;
use crate::diagnose::spelling::ObjectNames;
use crate::link::blamed;

pub const RULE: Rule = Rule {
    name: "quota-exceeded",
    explanation: "A ResourceQuota refuses new objects, or a namespace lacks the quota that a limited scope needs. A \
        refused Service or claim leaves no event, so one that is needed and missing, where the quota for it is full, is \
        likely that quota's doing. Any other full quota is `info`.",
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
    let quotas = FullQuotas::new(dump);
    let mut names = ObjectNames::new(dump);
    for missing in dump.all(kinds::PERSISTENT_VOLUME_CLAIM).chain(dump.all(kinds::SERVICE)) {
        let Some(full) = quotas.limiting(missing.kind.id(), &missing.namespace) else { continue };
        if is_missed(case, missing) && !is_misspelt(missing, &mut names) {
            refusing.insert(full.quota.id);
            drafts.push(likely_refusal(full, missing));
        }
    }
    drafts.extend(dump.stated(kinds::RESOURCE_QUOTA).filter(|quota| !refusing.contains(&quota.id)).filter_map(full));
    drafts
}

fn refusal<'a>(dump: &'a Dump, trouble: Trouble<'a>, quota: Option<&'a Object>) -> Draft<'a> {
    let (workload, message) = (dump.workload(trouble.object), trouble.message());
    let what = format!(
        "{} {}",
        if workload.kind.is_workload() { "new objects of" } else { "requests for" },
        workload.mention()
    );
    let headline = match quota {
        Some(quota) => format!("{} {} {what}", quota.title(), trouble.tense("refuses", "refused")),
        None => format!("{} {} refused for want of quota", words::capitalize(&what), trouble.tense("are", "were")),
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

/// Whether an object does not exist, and a route or a pod suffers from that.
fn is_missed(case: &Case, object: &Object) -> bool {
    let dump = case.dump;
    if !object.is_inferred() || object.former {
        return false;
    }
    let misses_it = |sign: &Sign| {
        let says_so =
            blamed(sign.message).is_some_and(|named| named.kind == object.kind.id() && *named.name == *object.name);
        sign.outcome.is_active() && (says_so || (dump.is_absent(object) && sign.shows(Lapse::NotStarted)))
    };
    let is_routed_to = dump.is_absent(object) && object.linked_from(Relation::RoutesTo).next().is_some();
    is_routed_to || object.linked_from(Relation::Uses).any(|user| case.signs(&dump[user]).iter().any(misses_it))
}

/// The next of a numbered series is no misspelling of the one before.
fn is_misspelt<'a>(missing: &'a Object, names: &mut ObjectNames<'a>) -> bool {
    let meant = names.meant(missing.kind.id(), &missing.namespace, &missing.name);
    meant.is_some_and(|meant| {
        meant.trim_end_matches(char::is_numeric) != missing.name.trim_end_matches(char::is_numeric)
    })
}

/// What misses the object is folded into this.
fn likely_refusal<'a>(full: FullQuota<'a>, missing: &'a Object) -> Draft<'a> {
    let headline = format!("{}, which is likely why {} does not exist", full.statement(), missing.mention());
    full_draft(full, headline).victims([Trouble::seen(missing)]).severity(Severity::Warning)
}

fn full(quota: &Object) -> Option<Draft<'_>> {
    let full = FullQuota::all(quota).next()?;
    Some(
        full_draft(full, format!("{}, so nothing more of it can be created", full.statement()))
            .severity(Severity::Info),
    )
}

fn full_draft(full: FullQuota<'_>, headline: String) -> Draft<'_> {
    Draft::new(Trouble::seen(full.quota), headline)
        .cause(cause(full.hard.key()))
        .evidence([Evidence::field(full.quota, full.used(), "used has reached hard")])
        .next([command::describe(full.quota)])
}
