use itertools::Itertools;

use super::validity::{self, Term};
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "certificate-expired",
    explanation: "A server's certificate in a Secret or a Route, or every certificate of a CA bundle, had expired when the \
        dump was captured. Clients whose logs or events say so are part of this finding. It is `info` where the dump \
        shows that nothing uses it. An expired root in a bundle that has valid ones is no finding, and neither is a \
        short-lived signer of which nobody complains.",
    causes: &[],
    role: Role::Root,
    claims: no_signs,
    check,
};

/// Go, OpenSSL and Node.js; the alert of a TLS peer; Java.
const EXPIRY_ERRORS: [&str; 4] =
    ["certificate has expired", "expired certificate", "CertificateExpiredException", "CERT_HAS_EXPIRED"];

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut terms = validity::terms(case, 0);
    terms.retain(|term| term.left < 0);
    if terms.is_empty() {
        return Vec::new();
    }
    let refusals = Refusals::new(case);
    let mut drafts = Vec::new();
    for term in &terms {
        let (clients, evidence) = refusals.over(case, term);
        let does_harm = !clients.is_empty() || !term.fronts.is_empty();
        if term.is_short_lived_signer && !does_harm {
            continue;
        }
        let otherwise = if term.is_unused { Severity::Info } else { Severity::Warning };
        let severity = if does_harm { Severity::Critical } else { otherwise };
        let draft = term
            .draft(dump, &format!("expired {} before capture", time::age(-term.left)), severity)
            .since(Some(Moment::exact(term.end)))
            .victims(term.fronts.iter().map(|front| Trouble::seen(front)))
            .victims(clients);
        drafts.push(draft.evidence(evidence));
    }
    drafts
}

/// What says, in its log or its events, that it has met an expired certificate.
struct Refusals<'a> {
    pods: Vec<&'a Object>,
    objects: Vec<&'a Object>,
}

fn is_refusal(sign: &Sign) -> bool {
    sign.outcome.is_active() && sign.says(&EXPIRY_ERRORS)
}

impl<'a> Refusals<'a> {
    fn new(case: &Case<'a>) -> Self {
        let complains = |pod: &&Object| case.complaints(pod).iter().any(|own| contains_any(&own.text, &EXPIRY_ERRORS));
        Self {
            pods: case.complaining_pods().iter().copied().filter(complains).collect(),
            objects: case.objects_with(is_refusal),
        }
    }

    /// Those that mount this certificate, or name an address at which it is served, and the lines that say so.
    fn over(&self, case: &Case<'a>, term: &Term<'a>) -> (Vec<Trouble<'a>>, Vec<Evidence>) {
        let dump = case.dump;
        let services = term.pods.iter().flat_map(|pod| pod.linked_from(Relation::Selects)).unique().map(|id| &dump[id]);
        let services: Vec<&Object> = services.collect();
        let addresses = addresses(term, &services);
        let names_it = |text: &str| addresses.iter().any(|address| text.contains(address));
        let (mut troubles, mut evidence) = (Vec::new(), Vec::new());
        for pod in &self.pods {
            let mounts_it = pod.linked(Relation::Uses).any(|used| used == term.holder.id);
            let mut complaints = case.complaints(pod).iter().filter(|own| contains_any(&own.text, &EXPIRY_ERRORS));
            let complaint = complaints.find(|own| {
                mounts_it
                    || names_it(&own.text)
                    || services.iter().any(|service| own.service.map(|own| own.id) == Some(service.id))
            });
            if let Some(complaint) = complaint {
                troubles.push(case.symptoms(pod));
                evidence.push(complaint.evidence.clone());
            }
        }
        let refused = |object: &&'a Object| case.select(object, |sign| is_refusal(sign) && names_it(sign.message));
        troubles.extend(self.objects.iter().filter_map(refused));
        (troubles, evidence)
    }
}

/// The host names under which a certificate is served, or against which a bundle is checked.
fn addresses(term: &Term, services: &[&Object]) -> Vec<String> {
    let address = |name: &str, namespace: &str| format!("//{name}.{namespace}.svc");
    let mut addresses: Vec<String> =
        services.iter().map(|service| address(&service.name, &service.namespace)).collect();
    for webhook in term.holder.root().each("webhooks") {
        let service = webhook.at("clientConfig.service");
        addresses.push(address(service.text_at("name"), service.text_at("namespace")));
    }
    for spec in term.fronts.iter().map(|front| front.at("spec")) {
        let hosts = spec.each("tls").flat_map(|tls| tls.each("hosts")).chain([spec.get("host")]);
        addresses.extend(hosts.filter_map(Value::non_empty).map(Into::into));
    }
    addresses
}
