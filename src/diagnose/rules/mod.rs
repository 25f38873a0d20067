//! One file a rule. `docs/rules.md` is generated from them.

mod admission_denied;
mod claim_unbound;
mod condition_failing;
mod container_config;
mod container_failed;
mod crash_loop;
mod evicted;
mod image_pull;
mod job_failed;
mod liveness_probe;
mod missing_reference;
mod mount_failed;
mod node_not_ready;
mod node_pressure;
mod oom_killed;
mod operator_degraded;
mod quota_exceeded;
mod readiness_probe;
mod restart_burst;
mod rollout_stuck;
mod route_backend;
mod sandbox_failed;
mod service_no_backends;
mod service_port;
mod service_selector;
mod slow_start;
mod startup_probe;
mod stuck_terminating;
mod unknown_address;
mod unschedulable;
mod warning_events;

use super::case::Case;

pub struct Rule {
    pub name: &'static str,
    pub explanation: &'static str,
    /// Each cause that it can name, and when it does.
    pub causes: &'static [(&'static str, &'static str)],
    /// Whether it reports an effect, which ranks below the causes.
    pub(super) symptom: bool,
    pub(super) check: fn(&mut Case),
}

/// In the order in which they run: a rule sees only the signs that those above it have left.
pub const RULES: &[&Rule] = &[
    &node_not_ready::RULE,
    &node_pressure::RULE,
    &evicted::RULE,
    &stuck_terminating::RULE,
    &quota_exceeded::RULE,
    &missing_reference::RULE,
    &admission_denied::RULE,
    &claim_unbound::RULE,
    &unschedulable::RULE,
    &image_pull::RULE,
    &mount_failed::RULE,
    &sandbox_failed::RULE,
    &restart_burst::RULE,
    &oom_killed::RULE,
    &job_failed::RULE,
    &startup_probe::RULE,
    &liveness_probe::RULE,
    &crash_loop::RULE,
    &container_config::RULE,
    &container_failed::RULE,
    &readiness_probe::RULE,
    &slow_start::RULE,
    &rollout_stuck::RULE,
    &service_port::RULE,
    &service_no_backends::RULE,
    &service_selector::RULE,
    &route_backend::RULE,
    &unknown_address::RULE,
    &operator_degraded::RULE,
    &condition_failing::RULE,
    &warning_events::RULE,
];

/// The rules whose findings are treated apart elsewhere.
pub mod names {
    pub const NODE_NOT_READY: &str = super::node_not_ready::RULE.name;
    pub const RESTART_BURST: &str = super::restart_burst::RULE.name;
    pub const ROLLOUT_STUCK: &str = super::rollout_stuck::RULE.name;
    pub const STUCK_TERMINATING: &str = super::stuck_terminating::RULE.name;
}

/// What nearly every rule needs.
mod prelude {
    pub(super) use super::Rule;
    pub(super) use crate::diagnose::case::Case;
    pub(super) use crate::diagnose::draft::Draft;
    pub(super) use crate::diagnose::finding::{Evidence, Severity};
    pub(super) use crate::diagnose::outcome::{self, Outcome, Proof};
    pub(super) use crate::diagnose::sign::{self, EXITED, STARTING, Sign, UNREADY};
    pub(super) use crate::diagnose::trouble::Trouble;
    pub(super) use crate::diagnose::wording::{near_miss, quoted};
    pub(super) use crate::diagnose::{command, excerpt};
    pub(super) use crate::kinds::pod::{self, Container};
    pub(super) use crate::kinds::{self, KindId};
    pub(super) use crate::link::{Basis, Dump, Object, Relation};
    pub(super) use crate::model::form::Form;
    pub(super) use crate::model::health::Health;
    pub(super) use crate::model::pattern::{between, contains_any, groups, pattern};
    pub(super) use crate::model::time::{self, MINUTE, Moment, Time};
    pub(super) use crate::model::tree::Value;
    pub(super) use crate::model::words;
}
