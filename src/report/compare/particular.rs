//! What is particular to each cluster, and so is noise between two of them.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};

use super::fields::REQUEST_COUNT;
use crate::kinds::{self, KindId};
use crate::link::{Dump, Object};
use crate::model::difference::{self, Difference};
use crate::model::health::Health;
use crate::model::pattern::pattern;

const OWN_NAME: &str = "<own>";

/// Kinds that record a cluster's own machines, addresses or past.
const KINDS: [KindId; 11] = [
    kinds::CERTIFICATE_SIGNING_REQUEST,
    kinds::CONTROLLER_REVISION,
    kinds::CSI_NODE,
    kinds::ENDPOINTS,
    kinds::ENDPOINT_SLICE,
    kinds::INSTALL_PLAN,
    kinds::LEASE,
    kinds::REPLICA_SET,
    kinds::VOLUME_ATTACHMENT,
    KindId::of("controlplane.operator.openshift.io", "PodNetworkConnectivityCheck"),
    KindId::of("machine.openshift.io", "Machine"),
];

/// Fields that each cluster fills in its own way.
const KEYS: [&str; 22] = [
    "caBundle",
    "claimRef",
    "clusterID",
    "control-plane.alpha.kubernetes.io/leader",
    "controller-revision-hash",
    "deployment.kubernetes.io/revision",
    "deprecated.daemonset.template.generation",
    "kubernetes.io/config.hash",
    "kubernetes.io/config.mirror",
    "latestAvailableRevision",
    "openshift.io/internal-registry-pull-secret-ref",
    "openshift.io/sa.scc.mcs",
    "openshift.io/sa.scc.supplemental-groups",
    "openshift.io/sa.scc.uid-range",
    "operator.openshift.io/spec-hash",
    "pod-template-generation",
    "podCIDR",
    "podCIDRs",
    "providerID",
    "seLinuxOptions",
    "service.alpha.openshift.io/serving-cert-signed-by",
    "service.beta.openshift.io/serving-cert-signed-by",
];
/// The same, of a node.
const NODE_FIELDS: [[&str; 2]; 4] =
    [["metadata", "annotations"], ["status", "images"], ["status", "volumesAttached"], ["status", "volumesInUse"]];

/// The names that a cluster has for itself and its nodes. It is empty where both dumps are of one cluster.
#[derive(Default)]
pub struct Site {
    names: Option<AhoCorasick>,
}

impl Site {
    pub fn of(dump: &Dump) -> Self {
        let mut names: Vec<&str> = dump.all(kinds::NODE).map(|node| &*node.name).collect();
        for infrastructure in dump.stated(kinds::INFRASTRUCTURE) {
            names.push(infrastructure.at("status.infrastructureName").text());
            let address = infrastructure.at("status.apiServerURL").text();
            names.extend(address.strip_prefix("https://api.").and_then(|domain| domain.split(':').next()));
        }
        // A node that is called `worker` shares its name with much else.
        names.retain(|name| !name.chars().all(char::is_alphabetic));
        Self { names: AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(names).ok() }
    }

    /// A text as it would read on any cluster.
    pub fn neutral(&self, text: &str) -> String {
        let mut neutral = String::new();
        let mut written = 0;
        for found in self.names.iter().flat_map(|names| names.find_iter(text)) {
            if is_whole_word(text, found.range()) {
                neutral.extend([&text[written..found.start()], OWN_NAME]);
                written = found.end();
            }
        }
        neutral + &text[written..]
    }

    fn is_named_in(&self, text: &str) -> bool {
        self.neutral(text) != text
    }

    /// Without names, certificates, uids, addresses and times. A range of addresses is chosen by someone, and stays.
    /// A bundle of certificates is one, however many it has, and whatever comments name them.
    fn blurred(&self, text: &str) -> String {
        let own = pattern!(
            r"(?:(?:#[^\n]*\n\s*)*-----BEGIN (?:CERTIFICATE|[A-Z ]*KEY)-----(?s:.*?)-----END [A-Z ]+-----(?:\s|\\n)*)+",
            r"|LS0tLS1CRUdJTi[A-Za-z0-9+/=]+",
            r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
            r"|[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9:.]{8,}",
            r"|[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?:$|[^/0-9])",
            r"|(?:dockercfg|token)-[a-z0-9]{5}",
            r"|rendered-[a-z-]+-[0-9a-f]{32}",
        );
        own.replace_all(&self.neutral(text), OWN_NAME).into_owned()
    }
}

fn is_whole_word(text: &str, found: Range<usize>) -> bool {
    !text[..found.start].ends_with(char::is_alphanumeric) && !text[found.end..].starts_with(char::is_alphanumeric)
}

/// Whether an object tells only of its own cluster's life, even where the other has one of that name.
pub fn is_object(dump: &Dump, object: &Object) -> bool {
    let is_past_run = object.health == Health::Done && (object.is(kinds::POD) || is_scheduled_job(dump, object));
    KINDS.contains(&object.kind.id()) || &*object.kind.name == REQUEST_COUNT || is_past_run || is_revision(dump, object)
}

fn is_scheduled_job(dump: &Dump, object: &Object) -> bool {
    object.is(kinds::JOB) && dump.workload(object).is(kinds::CRON_JOB)
}

/// OpenShift's operators copy their configuration for each revision of a static pod, and Helm for each release.
fn is_revision(dump: &Dump, object: &Object) -> bool {
    let is_status = |object: &Object| object.is(kinds::CONFIG_MAP) && object.name.starts_with("revision-status-");
    is_status(object) || dump.owners(object).any(is_status) || object.at("type").text() == "helm.sh/release.v1"
}

/// Whether an object without a counterpart lacks it only because its name was made up by its cluster.
pub fn has_own_name(site: &Site, object: &Object) -> bool {
    if object.is(kinds::NODE) || object.is(kinds::POD) {
        return false;
    }
    let is_generated = object.at("metadata.generateName").exists() && !object.kind.is_workload();
    is_generated || site.blurred(&object.name) != *object.name
}

/// `sites` are those of the earlier and the later dump.
pub fn is_field(sites: [&Site; 2], object: &Object, difference: &Difference) -> bool {
    let Difference { path, before, after } = difference;
    let is_listed = KEYS.iter().any(|key| path.has_key(key))
        || (object.is(kinds::NODE) && NODE_FIELDS.iter().any(|field| path.starts_with(field)))
        || (object.is(kinds::SECRET) && path.starts_with(&["data"]) && !before.is_null() && !after.is_null());
    if is_listed {
        return true;
    }
    let [old_site, new_site] = sites;
    let written = path.to_string();
    if old_site.blurred(&written) != written || new_site.is_named_in(&written) {
        return true;
    }
    let (old, new) = (old_site.blurred(&difference::text(before)), new_site.blurred(&difference::text(after)));
    old == new || (path.starts_with(&["status"]) && without_random_ends(&old) == without_random_ends(&new))
}

/// A status names the pods and ReplicaSets of the moment.
fn without_random_ends(text: &str) -> String {
    pattern!(r"-[bcdfghjklmnpqrstvwxz2456789]{5,10}\b").replace_all(text, "").into_owned()
}
