//! The certificates on whose dates something hangs, and what uses them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::cluster::certificates::{Bundle, Certificate, Certificates};
use crate::diagnose::rules::prelude::*;
use crate::kinds::Kind;
use crate::link::ObjectId;
use crate::model::sentence::Sentence;
use crate::model::time::DAY;

/// The fields whose first certificate is a server's own. A client may do without the others.
const CHAINS: [&str; 2] = ["tls.crt", "certificate"];
/// OpenShift's signers that live no longer than this are replaced by its operators, and then left to expire.
const SHORT_LIFE: Time = 62 * DAY;

/// The end of a field's use: that of a server's own certificate, or of the last one in a bundle.
pub struct Term<'a> {
    pub holder: &'a Object,
    field: Value<'a>,
    subject: String,
    pub end: Time,
    /// From the capture, and so negative once it is over.
    pub left: Time,
    pub life: Time,
    pub is_short_lived_signer: bool,
    /// The Ingresses, Routes and Gateways that show it to clients.
    pub fronts: Vec<&'a Object>,
    /// The pods that mount it.
    pub pods: Vec<&'a Object>,
    /// Whether the dump shows that nothing uses it.
    pub is_unused: bool,
}

/// Those that end within `horizon` of the capture, or have ended.
pub fn terms<'a>(case: &Case<'a>, horizon: Time) -> Vec<Term<'a>> {
    let dump = case.dump;
    let mut terms = Vec::new();
    let fronts = fronts_by_secret(dump);
    for (cluster, certificates) in case.certificates() {
        for bundle in &certificates.bundles {
            let holder = bundle.holder;
            let Some((certificate, now)) = deciding(certificates, bundle).zip(cluster.now(holder.file)) else {
                continue;
            };
            let (left, life) = (certificate.not_after - now, certificate.not_after - certificate.not_before);
            if left > horizon {
                continue;
            }
            let mut fronts = fronts.get(&holder.id).filter(|_| is_chain(bundle)).cloned().unwrap_or_default();
            fronts.extend(Some(holder).filter(|holder| holder.is(kinds::ROUTE)));
            let users = holder.linked_from(Relation::Uses).map(|id| &dump[id]);
            let is_running = |user: &&Object| user.is(kinds::POD) && !user.former && !outcome::has_ended(user);
            let pods: Vec<&Object> = users.filter(is_running).collect();
            let is_store = holder.is(kinds::SECRET) || holder.is(kinds::CONFIG_MAP);
            terms.push(Term {
                holder,
                field: bundle.field,
                subject: certificate.subject.clone(),
                end: certificate.not_after,
                left,
                life,
                is_short_lived_signer: certificate.is_authority && life <= SHORT_LIFE && fronts.is_empty(),
                is_unused: is_store && fronts.is_empty() && pods.is_empty() && dump.covers(kinds::POD, holder),
                fronts,
                pods,
            });
        }
    }
    terms
}

fn is_chain(bundle: &Bundle) -> bool {
    CHAINS.contains(&bundle.field.key())
}

/// `None` where one that cannot be read might decide.
fn deciding<'c, 'a>(certificates: &'c Certificates<'a>, bundle: &Bundle) -> Option<&'c Certificate<'a>> {
    let counted = bundle.members.iter().take(if is_chain(bundle) { 1 } else { usize::MAX });
    let members: Option<Vec<&Certificate>> = counted.map(|place| certificates.distinct.get((*place)?)).collect();
    members?.into_iter().max_by_key(|certificate| certificate.not_after)
}

fn fronts_by_secret(dump: &Dump) -> FxHashMap<ObjectId, Vec<&Object>> {
    let mut by_secret = FxHashMap::<ObjectId, Vec<&Object>>::default();
    let gateway = Kind::new("gateway.networking.k8s.io/v1", "Gateway").id();
    for front in [kinds::INGRESS, kinds::ROUTE, gateway].into_iter().flat_map(|kind| dump.stated(kind)) {
        let spec = front.at("spec");
        let of_ingress = spec.each("tls").map(|tls| ("", tls.text_at("secretName")));
        let of_route = ("", spec.text_at("tls.externalCertificate.name"));
        let references = spec.each("listeners").flat_map(|listener| listener.each("tls.certificateRefs"));
        let of_gateway = references.map(|reference| (reference.text_at("namespace"), reference.text_at("name")));
        for (namespace, name) in of_ingress.chain([of_route]).chain(of_gateway).unique() {
            let namespace = if namespace.is_empty() { &front.namespace } else { namespace };
            if let Some(secret) = dump.find_named(kinds::SECRET, namespace, name) {
                by_secret.entry(secret.id).or_default().push(front);
            }
        }
    }
    by_secret
}

impl<'a> Term<'a> {
    /// `state` completes "The certificate in …". Copies of one certificate become one finding, and so do all notes.
    pub fn draft(&self, dump: &Dump, state: &str, severity: Severity) -> Draft<'a> {
        let holder = self.holder;
        let workloads = self.pods.iter().map(|pod| dump.workload(pod));
        let users = self.fronts.iter().copied().chain(workloads).filter(|user| user.id != holder.id);
        let usage = match words::list(users.unique_by(|user| user.id).map(Object::mention)) {
            _ if self.is_unused => Some("No pod, Ingress or Route of the dump uses it".into()),
            users => (!users.is_empty()).then(|| format!("It is used by {users}")),
        };
        let scope = if severity == Severity::Info { "note".into() } else { format!("{} {}", self.subject, self.end) };
        Draft::new(Trouble::seen(holder), format!("The certificate in {} {state}", holder.mention()))
            .details(
                [Sentence::from(format!("It is for {}, and its last valid time is ", self.subject)).time(self.end)],
            )
            .details(usage)
            .severity(severity)
            .scope(scope)
            .evidence([Evidence::field(holder, self.field, format!("its certificate {state}"))])
    }
}
