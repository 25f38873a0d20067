use super::probe::{self, Probe};
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "startup-probe",
    explanation: "A startup probe fails. Where it never passes, the kubelet kills the container, and the crash loop \
        that follows is part of this finding.",
    causes: probe::CAUSES,
    role: Role::Root,
    claims: |sign| Probe::Startup.claims(sign),
    check: |case| probe::check_kills(case, Probe::Startup),
};
