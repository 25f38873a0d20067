//! One finding in words.

use anstyle::{AnsiColor, Style};

use super::LISTED;
use super::writer::{Heading, Writer};
use crate::diagnose::{Severity, State};
use crate::model::words;
use crate::report::finding::{Evidence, Finding};

/// The pieces of evidence that are quoted. The others are counted.
const QUOTED_WHILE_ACTIVE: usize = 4;
const QUOTED_ONCE_OVER: usize = 2;
/// The JSON report has a changed value whole.
const VALUE_LENGTH: usize = 400;
/// With its label, a headline then fits one line of a wide terminal.
const HEADLINE_CHARACTERS: usize = 104;
/// Three such summaries leave half a page for the pins.
const SHORT_SUMMARY_CHARACTERS: usize = 400;

fn write_heading(finding: &Finding, out: &mut Writer) {
    let cause = finding.cause.as_ref().map_or(String::new(), |cause| format!(" ({cause})"));
    let subject = out.reference(&finding.subject);
    out.heading(Heading::Entry, &format!("{}: {}{cause} on {subject}", label(finding, out), finding.rule));
}

fn write_change(finding: &Finding, out: &mut Writer) {
    if let Some(change) = &finding.change {
        let value = |value: &Option<String>| {
            out.code(&words::shorten(value.as_deref().unwrap_or(words::NOT_SET), VALUE_LENGTH))
        };
        let (object, path) = (out.reference(&change.object), out.code(&change.path));
        out.item(&format!("Change: {object} {path}: {} → {}", value(&change.before), value(&change.after)));
    }
}

/// For the one-page report: what broke, what followed from it, and the first proof.
pub fn write_chain(finding: &Finding, out: &mut Writer) {
    write_heading(finding, out);
    out.entry_text(&out.words(&words::shorten(&finding.summary, SHORT_SUMMARY_CHARACTERS)));
    write_change(finding, out);
    if finding.chain.len() > 1 {
        out.item(&format!("Chain: {}", out.words(&finding.chain.join(" → "))));
    }
    if let Some(evidence) = finding.evidence.first() {
        write_one_evidence(evidence, out);
    }
    if let Some(command) = finding.next.first() {
        out.item(&format!("Next: {}", out.code(command)));
    }
}

pub fn write_whole(finding: &Finding, out: &mut Writer) {
    write_heading(finding, out);
    out.entry_text(&out.words(&finding.summary));
    write_change(finding, out);
    if finding.affected.iter().any(|affected| *affected != finding.subject) {
        let names = finding.affected.iter().map(|affected| out.reference(affected));
        out.item(&format!("Affected: {}", listed(names)));
    }
    write_evidence(finding, out);
    for answer in &finding.answers {
        out.item(&format!("See: {} ({})", out.words(&answer.text), out.code(&answer.file)));
    }
    for command in &finding.next {
        out.item(&format!("Next: {}", out.code(command)));
    }
}

pub fn write_brief(finding: &Finding, out: &mut Writer) {
    out.item(&format!("{} on {}: {}", finding.rule, out.reference(&finding.subject), out.words(&finding.summary)));
}

/// One line for the top of a report. It names the subject where the headline does not.
pub fn write_headline(finding: &Finding, out: &mut Writer) {
    let name = finding.subject.rsplit('/').next().unwrap_or("");
    let subject =
        if finding.headline.contains(name) { String::new() } else { format!("{}: ", out.reference(&finding.subject)) };
    let headline = out.words(&words::shorten(&finding.headline, HEADLINE_CHARACTERS));
    out.item(&format!("{}: {subject}{headline}", label(finding, out)));
}

fn label(finding: &Finding, out: &Writer) -> String {
    let (word, style) = match (finding.state, finding.severity) {
        (State::Active, Severity::Critical) => ("Critical", AnsiColor::Red.on_default().bold()),
        (State::Active, Severity::Warning) => ("Warning", AnsiColor::Yellow.on_default().bold()),
        (State::Active, Severity::Info) => ("Info", Style::new().bold()),
        (State::Recovered, _) => ("Recovered", Style::new().dimmed()),
        (State::Past, _) => ("Past", Style::new().dimmed()),
    };
    out.styled(word, style)
}

fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    let others = names.len().saturating_sub(LISTED);
    let mut shown: Vec<String> = names.take(LISTED).collect();
    if others > 0 {
        shown.push(format!("and {others} more"));
    }
    shown.join(", ")
}

fn write_evidence(finding: &Finding, out: &mut Writer) {
    let quoted = if finding.state == State::Active { QUOTED_WHILE_ACTIVE } else { QUOTED_ONCE_OVER };
    for evidence in finding.evidence.iter().take(quoted) {
        write_one_evidence(evidence, out);
    }
    if finding.evidence.len() > quoted {
        let others = words::count(finding.evidence.len() - quoted, "more piece");
        out.item(&format!("Evidence: {others}, in the JSON report"));
    }
}

fn write_one_evidence(evidence: &Evidence, out: &mut Writer) {
    out.item(&format!("Evidence: {} ({}, {})", out.words(&evidence.text), out.code(&evidence.file), place(evidence)));
}

fn place(evidence: &Evidence) -> String {
    // There is no line where the file could not be read again.
    evidence.line.map_or_else(|| format!("byte {}", evidence.start), |line| format!("line {line}"))
}
