//! The kind of an object that does not state it: an item of a typed list that lost its end, or a collector's file.

use std::rc::Rc;

use crate::kinds::Kind;
use crate::model::pattern::{groups, pattern};
use crate::model::tree::Value;

/// Fields that together belong to one kind alone. The first entry that fits wins.
const SIGNATURES: [(&str, &[&str]); 20] = [
    ("Event", &["involvedObject"]),
    ("Event", &["regarding"]),
    ("Pod", &["spec.containers"]),
    ("Node", &["status.nodeInfo"]),
    ("Service", &["spec.sessionAffinity"]),
    ("Endpoints", &["subsets"]),
    ("EndpointSlice", &["addressType"]),
    ("CronJob", &["spec.jobTemplate"]),
    ("Job", &["spec.template.spec.containers", "spec.backoffLimit"]),
    ("StatefulSet", &["spec.template.spec.containers", "spec.podManagementPolicy"]),
    ("DaemonSet", &["spec.template.spec.containers", "status.desiredNumberScheduled"]),
    ("Deployment", &["spec.template.spec.containers", "spec.progressDeadlineSeconds"]),
    ("ReplicaSet", &["spec.template.spec.containers", "spec.selector.matchLabels", "spec.replicas"]),
    ("PersistentVolume", &["spec.persistentVolumeReclaimPolicy"]),
    ("PersistentVolumeClaim", &["spec.accessModes", "spec.resources.requests.storage"]),
    ("StorageClass", &["provisioner"]),
    ("ResourceQuota", &["spec.hard"]),
    ("Namespace", &["spec.finalizers", "status.phase"]),
    ("Ingress", &["spec.rules", "status.loadBalancer"]),
    ("ClusterVersion", &["spec.clusterID"]),
];

pub fn kind_of(object: Value, hint: Option<&Rc<Kind>>) -> Option<Rc<Kind>> {
    let link = pattern!(r"^/apis?/((?:[^/]+/)?v\d\w*)/(?:namespaces/[^/]+/)?([^/]+)/[^/]+$");
    let linked = groups(link, object.text_at("metadata.selfLink")).map(|[api_version, plural]| {
        let guess = Kind::from_word(plural).unwrap_or_else(|| Kind::from_any_word(singular(plural).as_str()));
        Kind::new(api_version, &guess.name)
    });
    let signed = || SIGNATURES.iter().find(|(_, paths)| paths.iter().all(|path| object.at(path).exists()));
    linked.or_else(|| signed().map(|(name, _)| Kind::named(name))).or_else(|| hint.cloned())
}

/// A resource's name, such as `policies.example.com`, with its first part made singular.
pub fn singular(resource: &str) -> String {
    let (plural, group) = resource.split_at(resource.find('.').unwrap_or(resource.len()));
    let endings = [("ies", "y"), ("sses", "ss"), ("ss", "ss"), ("s", "")];
    let stem = endings.iter().find_map(|(many, one)| Some(format!("{}{one}", plural.strip_suffix(many)?)));
    stem.unwrap_or_else(|| plural.into()) + group
}
