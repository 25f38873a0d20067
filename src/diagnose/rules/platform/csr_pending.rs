use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::cluster::Cluster;
use crate::diagnose::rules::prelude::*;
use crate::link::Basis;

pub const RULE: Rule = Rule {
    name: "csr-pending",
    explanation: "Certificate signing requests wait for approval. Until a kubelet's is approved, its node cannot join, or \
        its logs and metrics cannot be fetched. It is `info` in a request's first five minutes, and for requests that \
        are no kubelet's. One that a later approved request of the same node has replaced does not count.",
    causes: &[],
    role: Role::Suspicion,
    claims: no_signs,
    check,
};

/// An approver acts within seconds.
const PATIENCE: Time = 5 * MINUTE;
const SHOWN_REQUESTS: usize = 4;

const SERVING_SIGNER: &str = "kubernetes.io/kubelet-serving";
const CLIENT_SIGNER: &str = "kubernetes.io/kube-apiserver-client-kubelet";
const NODE_USER: &str = "system:node:";
/// Who asks for a new node: OpenShift's service account, and kubeadm's token.
const BOOTSTRAP_USERS: [&str; 2] = [":node-bootstrapper", "system:bootstrap:"];

fn signer(request: &Object) -> &str {
    request.at("spec.signerName").text()
}

fn user(request: &Object) -> &str {
    request.at("spec.username").text()
}

fn is_of_kubelet(request: &Object) -> bool {
    [SERVING_SIGNER, CLIENT_SIGNER].contains(&signer(request))
        || user(request).starts_with(NODE_USER)
        || contains_any(user(request), &BOOTSTRAP_USERS)
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for (number, cluster) in Cluster::all(dump).iter().enumerate() {
        let mut pending = cluster.pending_requests().unwrap_or_default();
        let approved = latest_approved(cluster);
        pending.retain(|request| {
            approved.get(&(user(request), signer(request))).is_none_or(|latest| *latest <= dump.created(request))
        });
        pending.sort_by_key(|request| dump.created(request));
        drafts.extend(draft(dump, &pending).map(|draft| draft.scope(number.to_string())));
    }
    drafts
}

/// When each node last asked a signer with success.
fn latest_approved<'a>(cluster: &Cluster<'a>) -> FxHashMap<(&'a str, &'a str), Option<Moment>> {
    let mut latest = FxHashMap::<_, Option<Moment>>::default();
    for request in cluster.objects(kinds::CERTIFICATE_SIGNING_REQUEST) {
        if user(request).starts_with(NODE_USER) && request.root().condition("Approved").exists() {
            let known = latest.entry((user(request), signer(request))).or_default();
            *known = cluster.dump.created(request).max(*known);
        }
    }
    latest
}

/// A capture that only the file's own dates tell says nothing about how long a request has waited.
fn is_young(dump: &Dump, request: &Object) -> bool {
    dump.clocks[request.file].basis != Basis::LatestDate && dump.age(request).is_some_and(|age| age < PATIENCE)
}

/// `pending` is oldest first.
fn draft<'a>(dump: &'a Dump, pending: &[&'a Object]) -> Option<Draft<'a>> {
    let overdue = pending.iter().find(|request| is_of_kubelet(request) && !is_young(dump, request));
    let first = *overdue.or(pending.first())?;
    let headline = match pending {
        [only] => format!("{} is pending", only.title()),
        _ => format!("{} certificate signing requests are pending", words::grouped(pending.len() as u64)),
    };
    let askers = pending.iter().map(|request| user(request)).filter(|user| !user.is_empty()).unique();
    let askers = Some(words::list(askers)).filter(|askers| !askers.is_empty());
    let has_signer = |wanted: &str| overdue.is_some() && pending.iter().any(|request| signer(request) == wanted);
    let details = [
        askers.map(|askers| format!("Approval was asked for by {askers}")),
        has_signer(CLIENT_SIGNER)
            .then(|| "Without a client certificate, a node cannot join or stay in the cluster".into()),
        has_signer(SERVING_SIGNER)
            .then(|| "Without a serving certificate, a node gives no logs, exec or metrics".into()),
    ];
    let evidence = |request: &&Object| Evidence::field(request, request.at("metadata.name"), "nobody has approved it");
    let draft = Draft::new(Trouble::seen(first), headline)
        .details(details.into_iter().flatten())
        .severity(if overdue.is_some() { Severity::Warning } else { Severity::Info })
        .since(dump.created(first))
        .victims(pending.iter().map(|request| Trouble::seen(request)))
        .evidence(pending.iter().take(SHOWN_REQUESTS).map(evidence));
    Some(draft.next([command::kubectl("", "get csr", &[])]))
}
