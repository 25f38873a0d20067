//! Operators, custom kinds, and whatever no other family explains.

family! {
    "Platform":
    operator_degraded,
    api_service_unavailable,
    condition_failing,
    update_churn,
    warning_events,
}

use crate::kinds::{self, KindId};

/// The kinds by which an operator tells how it is.
const OPERATOR_KINDS: [KindId; 4] =
    [kinds::CLUSTER_OPERATOR, kinds::MACHINE_CONFIG_POOL, kinds::CLUSTER_SERVICE_VERSION, kinds::CLUSTER_VERSION];
