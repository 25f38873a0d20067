//! The comparison of two dumps in words.

use anstyle::AnsiColor;

use super::writer::{Heading, Writer};
use super::{LISTED, finding};
use crate::api::view::{Change, UNCONFIRMED};
use crate::model::words;
use crate::report::compare::Diff;
use crate::report::finding::Finding;

const VALUE_CHARACTERS: usize = 120;

pub fn write(diff: &Diff, out: &mut Writer) {
    write_summary(diff, out);
    write_findings("New findings", &diff.findings.new, out);
    write_findings("Resolved findings", &diff.findings.resolved, out);
    if !diff.groups.is_empty() {
        out.heading(Heading::Section, "What changed");
    }
    for group in &diff.groups {
        out.item(&format!("{}: {}", out.reference(&group.title), out.words(&group.headline)));
    }
    let [only_before, only_after] = UNCONFIRMED;
    write_findings("Persisting findings", &diff.findings.persisting, out);
    write_findings(only_before, &diff.findings.unconfirmed_before, out);
    write_findings(only_after, &diff.findings.unconfirmed_after, out);
    for group in &diff.groups {
        out.heading(Heading::Entry, &out.reference(&group.title));
        for change in &group.changes {
            write_change(change, out);
        }
    }
}

fn write_summary(diff: &Diff, out: &mut Writer) {
    out.heading(Heading::Title, "Comparison");
    let [before, after] = &diff.dumps;
    out.item(&format!("Before: {}", out.words(before)));
    out.item(&format!("After: {}", out.words(after)));
    out.line("");
    out.line(&format!(
        "Findings: {} new, {} resolved and {} persisting. Objects: {} added, {} removed and {} changed.",
        diff.findings.new.len(),
        diff.findings.resolved.len(),
        diff.findings.persisting.len(),
        diff.added.len(),
        diff.removed.len(),
        diff.changed.len()
    ));
    if !diff.not_compared.is_empty() {
        out.line(&out.words(&diff.note()));
    }
}

fn write_findings(title: &str, findings: &[Finding], out: &mut Writer) {
    if !findings.is_empty() {
        out.heading(Heading::Section, title);
    }
    for finding in findings {
        finding::write_brief(finding, out);
    }
}

fn write_change(change: &Change, out: &mut Writer) {
    out.item(&format!("{} {}", words::capitalize(&change.what), out.reference(&change.reference)));
    for (path, before, after) in change.fields.iter().take(LISTED) {
        let [before, after] = [before, after].map(|value| out.code(&words::shorten(value, VALUE_CHARACTERS)));
        let (before, after) =
            (out.styled(&before, AnsiColor::Red.on_default()), out.styled(&after, AnsiColor::Green.on_default()));
        out.inner_item(&format!("{}: {before} → {after}", out.code(path)));
    }
    if change.fields.len() > LISTED {
        out.inner_item(&format!("and {}, in the JSON form", words::count(change.fields.len() - LISTED, "more field")));
    }
}
