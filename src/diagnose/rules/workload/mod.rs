//! What makes pods, and deletions.

family! {
    "Workloads":
    job_failed,
    rollout_stuck,
    stuck_terminating,
}
