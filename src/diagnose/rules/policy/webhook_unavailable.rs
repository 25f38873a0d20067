use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::webhooks::{self, Webhook};
use crate::diagnose::labels::Templates;
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "webhook-unavailable",
    explanation: "The API server must ask an admission webhook, and the dump shows why it cannot: the webhook's Service \
        is gone, lacks the port, or has no ready pod. Where those pods have a fault of their own, that is the finding. \
        A webhook that has refused nothing in the dump is never critical.",
    causes: &[],
    role: Role::Root,
    claims: no_signs,
    check,
};

/// Why the API server cannot reach a webhook.
#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    NoService,
    NoPort,
    NoPod,
    UnreadyPods,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut webhooks = webhooks::all(case);
    webhooks.retain(|webhook| !webhook.refused.is_empty() || webhook.entry.text_at("failurePolicy") == "Fail");
    if webhooks.is_empty() {
        return Vec::new();
    }
    // Of those that become one finding, the first gives its words.
    webhooks.sort_by_key(|webhook| webhook.refused.is_empty());
    let templates = Templates::new(dump);
    let with_all_services = namespaces_with_all_services(dump);
    let mut obstacles = FxHashMap::default();
    let mut drafts = Vec::new();
    for webhook in webhooks {
        let service = webhook.address.find_service(dump);
        let obstacle = match service {
            Some(service) => {
                *obstacles.entry(webhook.address).or_insert_with(|| obstacle_in(dump, service, webhook.address.port))
            }
            None => obstacle_without_service(dump, &webhook, &with_all_services),
        };
        let server = service.and_then(|service| templates.behind(service));
        drafts.extend(obstacle.and_then(|obstacle| draft(dump, webhook, obstacle, server)));
    }
    drafts
}

fn namespaces_with_all_services(dump: &Dump) -> FxHashSet<&str> {
    let listed = dump.stated(kinds::SERVICE).filter(|service| dump.covers(kinds::SERVICE, service));
    listed.map(|service| &*service.namespace).collect()
}

fn obstacle_in(dump: &Dump, service: &Object, port: i64) -> Option<Obstacle> {
    if service.at("spec.type").text() == "ExternalName" {
        return None;
    }
    let ports = service.at("spec.ports");
    if !ports.is_empty() && ports.children().all(|own| own.get("port").integer() != Some(port)) {
        return Some(Obstacle::NoPort);
    }
    let (pods, backends) = (dump.selected(service), dump.backends(service));
    let is_served = backends.is_some_and(|backends| backends.ready > 0)
        || pods.iter().flatten().any(|pod| !pod.health.is_bad() && pod.health != Health::Done);
    if is_served {
        return None;
    }
    if pods.iter().flatten().any(|pod| pod.health.is_bad()) || backends.is_some_and(|backends| backends.unready > 0) {
        return Some(Obstacle::UnreadyPods);
    }
    let selects_none = pods.is_some() && !service.at("spec.selector").is_empty();
    (selects_none || backends.is_some()).then_some(Obstacle::NoPod)
}

fn obstacle_without_service(dump: &Dump, webhook: &Webhook, with_all_services: &FxHashSet<&str>) -> Option<Obstacle> {
    let configuration = webhook.configuration?;
    let address = webhook.address;
    if webhook.has_failure(&["no endpoints available"]) {
        return Some(Obstacle::NoPod);
    }
    let is_namespace_gone = dump.covers(kinds::NAMESPACE, configuration)
        && dump.find_named(kinds::NAMESPACE, "", address.namespace).is_none();
    let is_gone = webhook.has_failure(&[&format!("service \"{}\" not found", address.service)])
        || with_all_services.contains(address.namespace)
        || is_namespace_gone;
    is_gone.then_some(Obstacle::NoService)
}

fn draft<'a>(
    dump: &'a Dump,
    webhook: Webhook<'a>,
    obstacle: Obstacle,
    server: Option<&'a Object>,
) -> Option<Draft<'a>> {
    let Webhook { name, address, configuration, entry, refused } = webhook;
    let service = address.find_service(dump);
    let subject = match obstacle {
        Obstacle::NoService | Obstacle::NoPort => configuration.or(service)?,
        Obstacle::NoPod | Obstacle::UnreadyPods => server.or(service).or(configuration)?,
    };
    let lack = match obstacle {
        Obstacle::NoService => "does not exist".into(),
        Obstacle::NoPort => format!("has no port {}", address.port),
        Obstacle::NoPod | Obstacle::UnreadyPods => "has no ready pod".into(),
    };
    let headline = format!(
        "The admission webhook {name} cannot be reached: its Service {}/{} {lack}",
        address.namespace, address.service
    );
    let workloads = words::list(refused.iter().map(|trouble| dump.workload(trouble.object).mention()).unique());
    let (harm, severity) = match obstacle {
        _ if !refused.is_empty() => {
            (format!("the API server refuses what is created or changed for {workloads}"), None)
        }
        // Its pods may just be starting.
        Obstacle::UnreadyPods => (NO_REFUSAL.into(), Some(Severity::Info)),
        _ => (NO_REFUSAL.into(), Some(Severity::Warning)),
    };
    let holder = configuration.map_or("It".into(), Object::title);
    let is_without_pods = matches!(obstacle, Obstacle::NoPod | Obstacle::UnreadyPods);
    let emptied = service.filter(|_| is_without_pods);
    let evidence = configuration.map(|configuration| {
        let remark = format!("{name} calls Service {}/{}", address.namespace, address.service);
        Evidence::field(configuration, entry.at("clientConfig.service.name"), remark)
    });
    let draft = Draft::new(Trouble::seen(emptied.unwrap_or(subject)), headline)
        .details([format!("{holder} has the failure policy Fail, so {harm}")])
        .told_as_effect(Some(format!(
            "It serves the admission webhook {name}, without which the API server refuses what that matches"
        )))
        .subject(subject)
        .severity(severity)
        .victims(refused)
        .evidence(evidence)
        .caused_by(emptied)
        .caused_by(server.filter(|_| is_without_pods));
    Some(draft.next([service.and_then(command::describe), configuration.and_then(command::get)]))
}

const NO_REFUSAL: &str = "the API server refuses every request that the webhook matches, though the dump shows none";
