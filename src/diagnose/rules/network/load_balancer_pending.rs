use crate::diagnose::rules::prelude::*;
use crate::link::Basis;

pub const RULE: Rule = Rule {
    name: "load-balancer-pending",
    explanation: "A Service of type LoadBalancer has no external address after five minutes, or its controller says \
        that it cannot give it one.",
    causes: &[],
    role: Role::Root,
    claims: |sign| (sign.object.is(kinds::SERVICE) && sign.is(&REASONS)).then_some(Fit::Reason),
    check,
};

/// Those of the cloud providers' service controller, of MetalLB, and of the AWS load balancer controller.
const REASONS: [&str; 5] = [
    "SyncLoadBalancerFailed",
    "CreatingLoadBalancerFailed",
    "AllocationFailed",
    "FailedBuildModel",
    "FailedDeployModel",
];

/// What a table prints in place of the address.
const PENDING: &str = "<pending>";

const PATIENCE: Time = 5 * MINUTE;

/// A manifest has no status, and so tells nothing.
fn lacks_address(service: &Object) -> bool {
    let tells_status = match service.form {
        _ if service.printed("externalIP").text() == PENDING => true,
        Form::Row => false,
        Form::Described => service.at("spec.sessionAffinity").exists(),
        _ => service.at("status.loadBalancer").exists() && service.at("metadata.creationTimestamp").time().is_some(),
    };
    service.at("spec.type").text() == "LoadBalancer" && tells_status && !has_address(service) && !service.former
}

fn has_address(service: &Object) -> bool {
    let is_printed = service.printed("externalIP").non_empty().is_some_and(|address| address != PENDING);
    is_printed || !service.at("status.loadBalancer.ingress").is_empty() || !service.at("spec.externalIPs").is_empty()
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for service in dump.all(kinds::SERVICE) {
        let is_young = || {
            dump.clocks[service.file].basis != Basis::LatestDate && dump.age(service).is_some_and(|age| age < PATIENCE)
        };
        let trouble = match case.trouble(service) {
            Some(trouble) if lacks_address(service) => trouble.with_outcome(Outcome::Active),
            Some(trouble) if has_address(service) && trouble.is_active() => trouble.with_outcome(Outcome::Harmless),
            Some(trouble) => trouble,
            None if lacks_address(service) && !is_young() => Trouble::seen(service),
            None => continue,
        };
        let lack = trouble.tense("has no external address: it is still pending", "had no external address");
        let headline = format!("{} {lack}", service.title());
        let no_word = "No controller has said why, so likely the cluster has none for load balancers".to_owned();
        let detail = quoted(trouble.message())
            .or((!dump.events.is_empty() || service.form == Form::Described).then_some(no_word));
        let evidence = lacks_address(service)
            .then(|| Evidence::field(service, service.at("status.loadBalancer"), "it has no address"));
        drafts
            .push(Draft::new(trouble, headline).details(detail).evidence(evidence).next([command::describe(service)]));
    }
    drafts
}
