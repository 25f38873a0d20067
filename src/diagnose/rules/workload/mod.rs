//! What makes pods, and deletions.

family! {
    "Workloads":
    job_failed,
    cron_job_stalled,
    rollout_stuck,
    autoscaler_failing,
    stuck_terminating,
}
