//! Pods, and what makes and scales them.

use crate::kinds::description::Description;
use crate::kinds::description::Role;
use crate::kinds::reference::{Reference, Relation, needs};
use crate::kinds::{Kind, NODE};
use crate::model::tree::Value;

pub const FAMILY: &[Description] = &[
    Description { short_names: &["po"], references: of_pod, ..Description::namespaced("v1", "Pod") },
    Description {
        short_names: &["deploy"],
        role: Role::Workload,
        references: of_pod,
        ..Description::namespaced("apps/v1", "Deployment")
    },
    Description {
        short_names: &["rs"],
        role: Role::Workload,
        references: of_pod,
        ..Description::namespaced("apps/v1", "ReplicaSet")
    },
    Description {
        short_names: &["sts"],
        role: Role::Workload,
        references: of_pod,
        ..Description::namespaced("apps/v1", "StatefulSet")
    },
    Description {
        short_names: &["ds"],
        role: Role::Workload,
        references: of_pod,
        ..Description::namespaced("apps/v1", "DaemonSet")
    },
    Description { role: Role::Workload, references: of_pod, ..Description::namespaced("batch/v1", "Job") },
    Description {
        short_names: &["cj"],
        role: Role::Workload,
        references: of_pod,
        ..Description::namespaced("batch/v1", "CronJob")
    },
    Description {
        short_names: &["rc"],
        role: Role::Workload,
        references: of_pod,
        ..Description::namespaced("v1", "ReplicationController")
    },
    Description {
        short_names: &["dc"],
        role: Role::Workload,
        references: of_pod,
        ..Description::namespaced("apps.openshift.io/v1", "DeploymentConfig")
    },
    Description {
        short_names: &["hpa"],
        references: of_autoscaler,
        ..Description::namespaced("autoscaling/v2", "HorizontalPodAutoscaler")
    },
];

fn of_pod(pod: Value<'_>) -> Vec<Reference<'_>> {
    let mut references = vec![Reference::new(Relation::RunsOn, NODE, pod.text_at("spec.nodeName"))];
    for need in needs(pod) {
        references.push(Reference::new(Relation::Uses, need.kind, need.name));
    }
    references
}

fn of_autoscaler(autoscaler: Value<'_>) -> Vec<Reference<'_>> {
    let target = autoscaler.at("spec.scaleTargetRef");
    match Kind::from_word(target.text_at("kind")) {
        Some(kind) => vec![Reference::new(Relation::Scales, kind.id(), target.text_at("name"))],
        None => Vec::new(),
    }
}
