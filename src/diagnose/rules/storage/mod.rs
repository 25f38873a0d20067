//! Claims and volumes.

mod volume_fit;

family! {
    "Storage":
    claim_unbound,
    mount_failed,
}
