//! What the API server refuses, and what policies forbid.

mod access;
mod connection;
mod destinations;
mod traffic;
mod webhooks;

family! {
    "Policy":
    quota_exceeded,
    admission_denied,
    webhook_unavailable,
    rbac_denied,
    network_policy,
    disruption_blocked,
}
