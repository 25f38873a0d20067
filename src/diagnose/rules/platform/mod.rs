//! Operators, updates, etcd, alerts, certificates, custom kinds, and whatever no other family explains.

family! {
    "Platform":
    operator_degraded,
    update_stalled,
    etcd_unhealthy,
    alert_firing,
    csr_pending,
    certificate_expired,
    certificate_expiring,
    api_service_unavailable,
    condition_failing,
    update_churn,
    command_failed,
    warning_events,
}

mod operator_causes;
mod parts;
mod validity;

use crate::kinds::{self, KindId};

/// The kinds by which an operator tells how it is.
const OPERATOR_KINDS: [KindId; 4] =
    [kinds::CLUSTER_OPERATOR, kinds::MACHINE_CONFIG_POOL, kinds::CLUSTER_SERVICE_VERSION, kinds::CLUSTER_VERSION];
