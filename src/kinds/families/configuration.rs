//! What pods are configured with.

use crate::kinds::description::Description;

pub const FAMILY: &[Description] = &[
    Description { short_names: &["cm"], ..Description::namespaced("v1", "ConfigMap") },
    Description::namespaced("v1", "Secret"),
    Description { short_names: &["sa"], ..Description::namespaced("v1", "ServiceAccount") },
];
