use super::probe::{self, Probe};
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "liveness-probe",
    explanation: "A liveness probe fails. Where the kubelet kills the container for it, the crash loop that follows is \
        part of this finding, and it stays active while the kills go on, even if the container is up at capture.",
    causes: probe::CAUSES,
    role: Role::Root,
    claims: |sign| Probe::Liveness.claims(sign),
    check: |case| probe::check_kills(case, Probe::Liveness),
};
