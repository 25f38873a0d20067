//! Kinds, and the names by which kubectl and collectors call them.

use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::model::{schema, words};

/// API version, kind, `*` where it has no namespace, and short names. Other built-in kinds come from the schema.
const CATALOG: &str = "\
v1 Pod po|v1 Service svc|v1 Endpoints ep|v1 Event ev|v1 Node * no|v1 Namespace * ns|v1 ConfigMap cm|v1 Secret
v1 ServiceAccount sa|v1 PersistentVolume * pv pvs|v1 PersistentVolumeClaim pvc pvcs|v1 ResourceQuota quota
v1 LimitRange limits|v1 ReplicationController rc|v1 ComponentStatus * cs|apps/v1 Deployment deploy|apps/v1 ReplicaSet rs
apps/v1 StatefulSet sts|apps/v1 DaemonSet ds|batch/v1 Job|batch/v1 CronJob cj|autoscaling/v2 HorizontalPodAutoscaler hpa
networking.k8s.io/v1 Ingress ing|networking.k8s.io/v1 IngressClass *|networking.k8s.io/v1 NetworkPolicy netpol
policy/v1 PodDisruptionBudget pdb|storage.k8s.io/v1 StorageClass * sc|storage.k8s.io/v1 CSINode *
storage.k8s.io/v1 CSIDriver *|storage.k8s.io/v1 VolumeAttachment *|scheduling.k8s.io/v1 PriorityClass * pc
rbac.authorization.k8s.io/v1 ClusterRole *|rbac.authorization.k8s.io/v1 ClusterRoleBinding *|node.k8s.io/v1 RuntimeClass *
certificates.k8s.io/v1 CertificateSigningRequest * csr|apiextensions.k8s.io/v1 CustomResourceDefinition * crd crds
apiregistration.k8s.io/v1 APIService *|admissionregistration.k8s.io/v1 MutatingWebhookConfiguration *
admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration *|route.openshift.io/v1 Route
apps.openshift.io/v1 DeploymentConfig dc|image.openshift.io/v1 ImageStream is|build.openshift.io/v1 BuildConfig bc
config.openshift.io/v1 ClusterOperator * co|config.openshift.io/v1 ClusterVersion *
machineconfiguration.openshift.io/v1 MachineConfigPool * mcp|machineconfiguration.openshift.io/v1 MachineConfig * mc
operators.coreos.com/v1alpha1 ClusterServiceVersion csv|operators.coreos.com/v1alpha1 CatalogSource catsrc
operators.coreos.com/v1alpha1 InstallPlan|gateway.networking.k8s.io/v1 HTTPRoute";

#[derive(Debug, PartialEq, Eq)]
struct Known {
    api_version: &'static str,
    name: &'static str,
    namespaced: bool,
}

struct Catalog {
    kinds: Vec<Known>,
    by_word: FxHashMap<String, usize>,
}

static KINDS: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog { kinds: Vec::new(), by_word: FxHashMap::default() };
    let listed = CATALOG.split(['|', '\n']).map(|entry| entry.split(' ').collect::<Vec<_>>());
    for entry in listed.chain(schema::kinds().map(|(api_version, name)| vec![api_version, name])) {
        let [api_version, name, short @ ..] = entry.as_slice() else { continue };
        for word in short.iter().map(|word| word.to_string()).chain([name.to_ascii_lowercase(), plural(name)]) {
            catalog.by_word.entry(word).or_insert(catalog.kinds.len());
        }
        catalog.kinds.push(Known { api_version, name, namespaced: !short.contains(&"*") });
    }
    catalog.by_word.remove("*");
    catalog
});

fn plural(kind: &str) -> String {
    let lower = kind.to_ascii_lowercase();
    match lower.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if lower.ends_with('s') => format!("{lower}es"),
        None => format!("{lower}s"),
    }
}

fn known(word: &str) -> Option<&'static Known> {
    KINDS.kinds.get(*KINDS.by_word.get(&word.to_ascii_lowercase())?)
}

#[derive(Debug, PartialEq, Eq)]
pub struct Kind {
    /// Empty where the form does not tell it and the kind is not a well-known one.
    pub api_version: Box<str>,
    pub name: Box<str>,
    known: Option<&'static Known>,
}

impl Kind {
    pub fn new(api_version: &str, name: &str) -> Rc<Self> {
        let group = schema::group_of(api_version);
        // These groups serve the same objects as another group does, or once did.
        let alias = !api_version.contains('/') || matches!(group, "extensions" | "events.k8s.io");
        let known =
            known(name).filter(|known| known.name == name && (alias || schema::group_of(known.api_version) == group));
        let api_version = known.filter(|_| api_version.is_empty()).map_or(api_version, |known| known.api_version);
        Rc::new(Self { api_version: api_version.into(), name: name.into(), known })
    }

    pub fn named(name: &str) -> Rc<Self> {
        Self::new("", name)
    }

    /// A well-known kind by any word that kubectl takes: `po`, `Pods`, `deployment.apps`.
    pub fn from_word(word: &str) -> Option<Rc<Self>> {
        let (name, group) = word.split_once('.').unwrap_or((word, ""));
        let known = known(&name.replace(['-', '_'], ""))?;
        let group = group.strip_prefix("v1.").unwrap_or(group);
        let same =
            matches!(group, "extensions" | "events.k8s.io") || schema::group_of(known.api_version).starts_with(group);
        same.then(|| Self::named(known.name))
    }

    /// As [`Self::from_word`], with any other singular word taken for a custom kind.
    pub fn from_any_word(word: &str) -> Rc<Self> {
        Self::from_word(word).unwrap_or_else(|| match word.split_once('.') {
            Some((name, group)) => Self::new(&format!("{group}/"), &words::capitalize(name)),
            None => Self::named(&words::capitalize(word)),
        })
    }

    /// The well-known kind that this is, or else empty: a Knative `Service` is no `Service`.
    pub fn well_known(&self) -> &'static str {
        self.known.map_or("", |known| known.name)
    }

    pub fn group(&self) -> &str {
        schema::group_of(self.known.map_or(&self.api_version, |known| known.api_version))
    }

    /// Whether the form told the API version, and with it the exact spelling of the kind.
    pub fn is_exact(&self) -> bool {
        !self.api_version.is_empty() && !self.api_version.ends_with('/')
    }

    pub fn is_built_in(&self) -> bool {
        self.known.is_some_and(|known| schema::root(known.api_version, known.name).is_some())
    }

    pub fn is_cluster_scoped(&self) -> bool {
        self.known.is_some_and(|known| !known.namespaced)
    }

    pub fn is_workload(&self) -> bool {
        const WORKLOADS: [&str; 8] = [
            "Deployment",
            "ReplicaSet",
            "StatefulSet",
            "DaemonSet",
            "Job",
            "CronJob",
            "ReplicationController",
            "DeploymentConfig",
        ];
        WORKLOADS.contains(&self.well_known())
    }
}
