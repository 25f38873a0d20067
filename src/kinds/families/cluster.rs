//! Nodes, namespaces, events, and the API server's own extension points.

use crate::kinds::description::Description;

pub const FAMILY: &[Description] = &[
    Description { short_names: &["ev"], ..Description::namespaced("v1", "Event") },
    Description { short_names: &["no"], ..Description::cluster_wide("v1", "Node") },
    Description { short_names: &["ns"], ..Description::cluster_wide("v1", "Namespace") },
    Description { short_names: &["cs"], ..Description::cluster_wide("v1", "ComponentStatus") },
    Description::namespaced("coordination.k8s.io/v1", "Lease"),
    Description { short_names: &["pc"], ..Description::cluster_wide("scheduling.k8s.io/v1", "PriorityClass") },
    Description::cluster_wide("node.k8s.io/v1", "RuntimeClass"),
    Description {
        short_names: &["crd", "crds"],
        ..Description::cluster_wide("apiextensions.k8s.io/v1", "CustomResourceDefinition")
    },
    Description::cluster_wide("apiregistration.k8s.io/v1", "APIService"),
];
