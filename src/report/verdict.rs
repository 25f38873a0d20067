//! The few words that say how the cluster is.

use crate::cluster::Cluster;
use crate::diagnose::{Finding, RECENT, State};
use crate::link::Dump;
use crate::model::health::Health;
use crate::model::words;
use crate::query::Analysis;
use crate::read::file::{Blame, Status};

const HEADLINE_CHARACTERS: usize = 220;
const HIDDEN_FAULT: &str = "so a fault may be hidden. What was read shows none.";

/// The verdict for where the findings stand right below it, so that it quotes none.
pub struct Brief {
    pub text: String,
    /// What an all-clear could not check.
    pub caveat: String,
    pub health: Health,
}

pub fn brief(analysis: &Analysis) -> Brief {
    let (dump, findings) = (&analysis.dump, &analysis.findings);
    let faults: Vec<&Finding> = findings.iter().filter(|finding| finding.is_fault()).collect();
    let gaps = gaps(dump);
    let Some(health) = faults.iter().map(|finding| finding.health()).max() else {
        return match gaps {
            // What could not be read may hold the fault, so this is no all-clear.
            Some(gaps) => {
                Brief { text: format!("{gaps}, {HIDDEN_FAULT}"), caveat: String::new(), health: Health::Unknown }
            }
            None => Brief {
                text: brief_all_clear(dump, findings).into(),
                caveat: Cluster::main(dump).not_collected_note().unwrap_or_default(),
                health: if tells_health(dump) { Health::Healthy } else { Health::Unknown },
            },
        };
    };
    let text = match (faults.len(), faults.iter().filter(|fault| fault.health() == Health::Broken).count()) {
        (1, _) => format!("1 fault is active, on {}.", dump[faults[0].subject].mention()),
        (all, 0) => format!("{} are active, none of them critical.", words::count(all, "fault")),
        (all, critical) if all == critical => format!("{} are active, all critical.", words::count(all, "fault")),
        (all, critical) => format!("{} are active, {critical} of them critical.", words::count(all, "fault")),
    };
    Brief { text, caveat: gaps.map(|gaps| format!("{gaps}.")).unwrap_or_default(), health }
}

pub fn verdict(analysis: &Analysis) -> (String, Health) {
    let (dump, findings) = (&analysis.dump, &analysis.findings);
    let Brief { text: brief, caveat, health } = brief(analysis);
    let faults: Vec<&Finding> = findings.iter().filter(|finding| finding.is_fault()).collect();
    let text = match &faults[..] {
        [only] => format!("{}.", headline(only)),
        [first, ..] => format!("{} faults are active. First: {}.", faults.len(), headline(first)),
        [] if gaps(dump).is_some() => brief,
        [] => all_clear(dump, findings),
    };
    (if caveat.is_empty() { text } else { format!("{text} {caveat}") }, health)
}

fn headline(finding: &Finding) -> String {
    words::shorten(&finding.headline.to_string(), HEADLINE_CHARACTERS)
}

fn tells_health(dump: &Dump) -> bool {
    !dump.events.is_empty() || dump.objects.iter().any(|object| object.health != Health::Unknown)
}

/// What could not be read, and through whose fault.
fn gaps(dump: &Dump) -> Option<String> {
    let unread = dump.files.iter().filter(|file| matches!(file.status, Status::Partial | Status::Failed));
    let (ours, damaged): (Vec<_>, Vec<_>) = unread.partition(|file| file.blame == Blame::Us);
    let mut parts = Vec::new();
    if !damaged.is_empty() {
        parts.push(format!("{} could not be read whole", words::count(damaged.len(), "file")));
    }
    if !ours.is_empty() {
        parts.push(format!("{} could not be read on this machine", words::count(ours.len(), "file")));
    }
    // A collector's own other files, such as audit logs, are known to hold no objects.
    let is_bundle =
        dump.files.iter().any(|file| file.collected.as_ref().is_some_and(|bundle| bundle.collector.is_some()));
    let unsearched = dump.files.iter().filter(|file| file.is_searched_in_part && !is_bundle).count();
    if unsearched > 0 {
        parts.push(format!("{} could be searched only in part", words::count(unsearched, "file")));
    }
    (!parts.is_empty()).then(|| parts.join(", and "))
}

fn recent_incident<'a>(dump: &Dump, findings: &'a [Finding]) -> Option<&'a Finding> {
    let is_recent =
        |finding: &Finding| finding.since.is_some_and(|since| dump.ago(since, dump[finding.subject].file) < RECENT);
    findings.iter().find(|finding| finding.is_incident && is_recent(finding))
}

fn doubt<'a>(dump: &Dump, findings: &'a [Finding]) -> Option<&'a Finding> {
    findings
        .iter()
        .find(|finding| finding.state == State::Active && !finding.is_excused && dump[finding.subject].health.is_bad())
}

fn brief_all_clear(dump: &Dump, findings: &[Finding]) -> &'static str {
    if recent_incident(dump, findings).is_some() {
        "Nothing is broken at capture, but one shared incident has just passed."
    } else if doubt(dump, findings).is_some() {
        "No fault is certain at capture, but something is worth a look."
    } else if !findings.is_empty() {
        "Nothing in this dump is broken at capture."
    } else if tells_health(dump) {
        "Nothing in this dump shows a fault."
    } else {
        "Nothing in this dump shows a fault, but no pod status and no events were read from it."
    }
}

fn all_clear(dump: &Dump, findings: &[Finding]) -> String {
    if let Some(incident) = recent_incident(dump, findings) {
        return format!("Nothing is broken at capture, but {}, and recovered.", headline(incident));
    }
    if let Some(doubt) = doubt(dump, findings) {
        return format!("No fault is certain at capture, but {}.", headline(doubt));
    }
    let mut counts = Vec::new();
    for (state, word) in [(State::Active, "minor"), (State::Recovered, "recovered"), (State::Past, "past")] {
        match findings.iter().filter(|finding| finding.state == state).count() {
            0 => {}
            count => counts.push(format!("{count} {word}")),
        }
    }
    let brief = brief_all_clear(dump, findings);
    if counts.is_empty() { brief.into() } else { format!("{brief} Its findings: {}.", words::list(counts)) }
}
