use super::Rule;
use crate::diagnose::probe::{self, Probe};

pub const RULE: Rule = Rule {
    name: "startup-probe",
    explanation: "A startup probe fails. Where it never passes, the kubelet kills the container, and the crash loop that follows is \
        part of this finding.",
    causes: probe::CAUSES,
    symptom: false,
    check: |case| probe::check_kills(case, Probe::Startup),
};
