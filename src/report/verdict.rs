//! The one sentence that says how the cluster is.

use crate::diagnose::{Finding, RECENT, Severity, State, names};
use crate::model::health::Health;
use crate::model::words;
use crate::query::Analysis;
use crate::read::file::Status;

pub fn is_fault(finding: &Finding) -> bool {
    finding.state == State::Active && finding.severity != Severity::Info
}

pub fn verdict(analysis: &Analysis) -> (String, Health) {
    let (dump, findings) = (&analysis.dump, &analysis.findings);
    let faults = findings.iter().filter(|finding| is_fault(finding)).count();
    let opening =
        |finding: &Finding| words::shorten(finding.summary.split(". ").next().unwrap_or("").trim_end_matches('.'), 220);
    let count = |state: State| findings.iter().filter(|finding| finding.state == state).count();
    let tells_health = !dump.events.is_empty() || dump.objects.iter().any(|object| object.health != Health::Unknown);
    let is_recent_burst = |finding: &&Finding| {
        let ago = finding.since.map(|since| dump.ago(since, dump[finding.subject].file));
        finding.rule == names::RESTART_BURST && ago.is_some_and(|ago| ago < RECENT)
    };
    let is_doubtful = |finding: &&Finding| finding.state == State::Active && dump[finding.subject].health.is_bad();
    let (burst, doubt) = (findings.iter().find(is_recent_burst), findings.iter().find(is_doubtful));
    let mut text = match (findings.first(), burst, doubt) {
        (Some(first), ..) if faults == 1 => format!("{}.", opening(first)),
        (Some(first), ..) if faults > 1 => format!("{faults} faults are active. First: {}.", opening(first)),
        (_, Some(burst), _) => format!("Nothing is broken at capture, but {}, and recovered.", opening(burst)),
        (.., Some(doubt)) => format!("No fault is certain at capture, but {}.", opening(doubt)),
        (Some(_), ..) => {
            let parts = [(State::Active, "minor"), (State::Recovered, "recovered"), (State::Past, "past")];
            let parts = parts.into_iter().filter(|(state, _)| count(*state) > 0);
            let parts = words::list(parts.map(|(state, word)| format!("{} {word}", count(state))));
            format!("Nothing in this dump is broken at capture. Its findings: {parts}.")
        }
        _ if tells_health => "Nothing in this dump shows a fault.".into(),
        _ => "Nothing in this dump shows a fault, but no pod status and no events were read from it.".into(),
    };
    let damaged = dump.files.iter().filter(|file| matches!(file.status, Status::Partial | Status::Failed)).count();
    if faults == 0 && damaged > 0 {
        text += &format!(" {} could not be read whole.", words::count(damaged, "file"));
    }
    let worst = findings.iter().filter(|finding| is_fault(finding)).map(Finding::health).max();
    (text, worst.unwrap_or(if tells_health { Health::Healthy } else { Health::Unknown }))
}
