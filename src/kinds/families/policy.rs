//! Quotas, budgets, roles and admission.

use crate::kinds::description::Description;

pub const FAMILY: &[Description] = &[
    Description { short_names: &["quota"], ..Description::namespaced("v1", "ResourceQuota") },
    Description { short_names: &["limits"], ..Description::namespaced("v1", "LimitRange") },
    Description { short_names: &["pdb"], ..Description::namespaced("policy/v1", "PodDisruptionBudget") },
    Description::cluster_wide("rbac.authorization.k8s.io/v1", "ClusterRole"),
    Description::cluster_wide("rbac.authorization.k8s.io/v1", "ClusterRoleBinding"),
    Description {
        short_names: &["csr"],
        ..Description::cluster_wide("certificates.k8s.io/v1", "CertificateSigningRequest")
    },
    Description::cluster_wide("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"),
    Description::cluster_wide("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"),
];
