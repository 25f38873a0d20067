//! Tells a described object's kind by its keys, and whether it is all there.

use std::rc::Rc;

use super::layout::Section;
use crate::kinds::Kind;

/// Keys that together belong to one kind alone. The first entry that fits wins.
const SIGNATURES: &str = "\
Pod=Containers|Pod=Node,Status|Pod=Namespace,Priority|Service=Session Affinity|Service=Selector,Type|Endpoints=Subsets
EndpointSlice=AddressType|Node=Roles|Node=Role|Node=System Info|Deployment=StrategyType|DaemonSet=Node-Selector
CronJob=Concurrency Policy|Job=Parallelism|StatefulSet=Update Strategy|StatefulSet=Volume Claims
PersistentVolume=Reclaim Policy|PersistentVolumeClaim=StorageClass,Volume|StorageClass=IsDefaultClass|Ingress=Default backend
Ingress=Rules|ServiceAccount=Image pull secrets|Route=Requested Host|HorizontalPodAutoscaler=Reference,Min replicas
PodDisruptionBudget=Min available|PodDisruptionBudget=Max unavailable|NetworkPolicy=Created on,Spec";

pub fn kind(head: Section, rest: Section) -> Option<Rc<Kind>> {
    if let Some((api_version, kind)) = head.value("API Version").zip(head.value("Kind")) {
        return Some(Kind::new(api_version, kind));
    }
    let keys: Vec<&str> = head.entries().map(|entry| entry.key).collect();
    let mut signatures = SIGNATURES.split(['|', '\n']).filter_map(|signature| signature.split_once('='));
    let signed = signatures.find(|(_, needed)| needed.split(',').all(|key| keys.contains(&key)));
    let heading = rest.lines().next().unwrap_or("");
    let namespaced = keys.contains(&"Namespace");
    Some(Kind::named(match signed {
        Some((kind, _)) => kind,
        None if heading == "Data" => {
            if keys.contains(&"Type") {
                "Secret"
            } else {
                "ConfigMap"
            }
        }
        None if heading.starts_with("Resource") && namespaced => "ResourceQuota",
        None if matches!(head.value("Status"), Some("Active" | "Terminating")) && !namespaced => "Namespace",
        None if head.value("Replicas")?.contains("current /") => "ReplicaSet",
        None if head.value("Replicas")?.contains("updated") => "Deployment",
        None => "StatefulSet",
    }))
}

/// Whether an object that ends before its events has lost something.
pub fn is_cut(kind: &str, head: Section) -> bool {
    match kind {
        "Pod" => !head.has("Tolerations"),
        "ResourceQuota" | "Namespace" | "Secret" | "ConfigMap" | "Route" | "Role" | "ClusterRole" | "RoleBinding"
        | "ClusterRoleBinding" => false,
        _ => true,
    }
}
