//! The few words that say how the cluster is.

use crate::cluster::Cluster;
use crate::diagnose::{Finding, RECENT, State};
use crate::link::Dump;
use crate::model::health::Health;
use crate::model::words;
use crate::query::Analysis;
use crate::read::file::{Blame, Status};

const HEADLINE_CHARACTERS: usize = 220;

pub fn verdict(analysis: &Analysis) -> (String, Health) {
    let (dump, findings) = (&analysis.dump, &analysis.findings);
    let faults: Vec<&Finding> = findings.iter().filter(|finding| finding.is_fault()).collect();
    let gaps = gaps(dump);
    let (text, health) = match (&faults[..], &gaps) {
        ([only], _) => (format!("{}.", headline(only)), only.health()),
        ([first, ..], _) => {
            let worst = faults.iter().map(|finding| finding.health()).max().unwrap_or_default();
            (format!("{} faults are active. First: {}.", faults.len(), headline(first)), worst)
        }
        // What could not be read may hold the fault, so this is no all-clear.
        ([], Some(gaps)) => {
            return (format!("{gaps}, so a fault may be hidden. What was read shows none."), Health::Unknown);
        }
        ([], None) => {
            let health = if tells_health(dump) { Health::Healthy } else { Health::Unknown };
            let unchecked = Cluster::main(dump).not_collected_note().map(|note| format!(" {note}"));
            (all_clear(dump, findings) + &unchecked.unwrap_or_default(), health)
        }
    };
    (gaps.map_or(text.clone(), |gaps| format!("{text} {gaps}.")), health)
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

fn all_clear(dump: &Dump, findings: &[Finding]) -> String {
    let is_recent =
        |finding: &Finding| finding.since.is_some_and(|since| dump.ago(since, dump[finding.subject].file) < RECENT);
    if let Some(incident) = findings.iter().find(|finding| finding.is_incident && is_recent(finding)) {
        return format!("Nothing is broken at capture, but {}, and recovered.", headline(incident));
    }
    let is_doubtful = |finding: &&Finding| {
        finding.state == State::Active && !finding.is_excused && dump[finding.subject].health.is_bad()
    };
    if let Some(doubt) = findings.iter().find(is_doubtful) {
        return format!("No fault is certain at capture, but {}.", headline(doubt));
    }
    let mut counts = Vec::new();
    for (state, word) in [(State::Active, "minor"), (State::Recovered, "recovered"), (State::Past, "past")] {
        match findings.iter().filter(|finding| finding.state == state).count() {
            0 => {}
            count => counts.push(format!("{count} {word}")),
        }
    }
    if !counts.is_empty() {
        format!("Nothing in this dump is broken at capture. Its findings: {}.", words::list(counts))
    } else if tells_health(dump) {
        "Nothing in this dump shows a fault.".into()
    } else {
        "Nothing in this dump shows a fault, but no pod status and no events were read from it.".into()
    }
}
