//! A pod's way from being scheduled to being ready, and its containers' deaths.

mod death;
mod last_words;
mod probe;
mod scheduling;

family! {
    "Pods":
    unschedulable,
    missing_reference,
    image_pull,
    container_config,
    slow_start,
    oom_killed,
    crash_loop,
    container_failed,
    restart_burst,
    startup_probe,
    liveness_probe,
    readiness_probe,
    readiness_gate,
    log_errors,
    logged_failure,
}

pub(super) use death::Death;
