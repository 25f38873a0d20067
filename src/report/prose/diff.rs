//! The comparison of two dumps in words.

use anstyle::AnsiColor;

use super::finding;
use super::writer::{Heading, Writer};
use crate::api::view::Stretch;
use crate::logs::level::Level;
use crate::model::words;
use crate::report::compare::json::{Changed, Diff, KindCounts, LogPattern};
use crate::report::compare::{Fate, NOT_THERE, Outcome, kind_of, marks, shown_value};

/// The rows of a topic that lead the comparison. The objects behind the others are listed further down.
const LEADING_ROWS: usize = 8;
/// A reader sees where shorter values differ.
const LONGEST_UNMARKED: usize = 80;
/// Around what differs in the earlier and in the later value, as `git diff --word-diff` writes them.
const BRACKETS: [[&str; 2]; 2] = [["[-", "-]"], ["{+", "+}"]];

pub fn write(diff: &Diff, out: &mut Writer) {
    write_summary(diff, out);
    write_highlights(diff, out);
    for outcome in [Outcome::New, Outcome::Resolved, Outcome::OnlyBefore] {
        write_findings(diff, outcome, out);
    }
    write_patterns(diff.new_log_patterns.as_deref().unwrap_or_default(), out);
    if !diff.kinds.is_empty() {
        out.heading(Heading::Section, "What changed");
    }
    for kind in &diff.kinds {
        write_kind(diff, kind, out);
    }
    for outcome in [Outcome::Persisting, Outcome::UnconfirmedBefore, Outcome::UnconfirmedAfter] {
        write_findings(diff, outcome, out);
    }
}

fn write_summary(diff: &Diff, out: &mut Writer) {
    out.heading(Heading::Title, "Comparison");
    let [before, after] = &diff.dumps;
    out.item(&format!("Before: {}", out.words(before)));
    out.item(&format!("After: {}", out.words(after)));
    out.line("");
    for sentence in diff.clusters.warning().iter().chain([&diff.summary]).chain(&diff.notes) {
        out.line(&out.words(sentence));
    }
}

fn write_highlights(diff: &Diff, out: &mut Writer) {
    let mut topics = diff.highlights.iter().filter_map(|own| Some((&own.topic, own.differences.as_ref()?))).peekable();
    if topics.peek().is_some() {
        out.heading(Heading::Section, "At a glance");
    }
    for (topic, rows) in topics {
        let title = out.words(&words::capitalize(topic));
        out.item(&if rows.is_empty() { format!("{title}: no difference") } else { title });
        for row in rows.iter().take(LEADING_ROWS) {
            let values = both_values(row.before.as_deref(), row.after.as_deref(), NOT_THERE, out);
            out.inner_item(&format!("{}: {values}", out.words(&row.name)));
        }
        if rows.len() > LEADING_ROWS {
            out.inner_item(&format!("and {} more, under What changed", rows.len() - LEADING_ROWS));
        }
    }
}

fn write_findings(diff: &Diff, outcome: Outcome, out: &mut Writer) {
    let findings = diff.findings.of(outcome);
    if !findings.is_empty() {
        out.heading(Heading::Section, outcome.title(diff.clusters.relation));
    }
    for own in findings {
        finding::write_brief(own, out);
        if let Some(evidence) = own.evidence.first().filter(|_| outcome != Outcome::Persisting) {
            let line = evidence.line.map_or(String::new(), |line| format!(", line {line}"));
            out.inner_item(&format!("Evidence: {} ({}{line})", out.words(&evidence.text), out.code(&evidence.file)));
        }
    }
}

fn write_patterns(patterns: &[LogPattern], out: &mut Writer) {
    if !patterns.is_empty() {
        out.heading(Heading::Section, "New log patterns");
    }
    for new in patterns {
        let (level, records) = (new.level.map_or("", Level::name), words::count(new.count as usize, "time"));
        out.item(&format!("{} {}", words::capitalize(level), out.code(&new.pattern)));
        if let Some(first) = new.sources.first() {
            let logs = words::count(new.sources.len(), "log");
            out.inner_item(&format!("{records} in {logs}, as in {}, line {}", out.code(&first.file), first.line));
        }
    }
}

fn write_kind(diff: &Diff, counts: &KindCounts, out: &mut Writer) {
    let relation = diff.clusters.relation;
    let tally = Fate::tally([counts.added, counts.removed, counts.changed], relation);
    out.heading(Heading::Entry, &format!("{}: {tally}", out.words(&counts.kind)));
    let changed = diff.changed.iter().zip(&diff.headlines);
    for (changed, headline) in changed.filter(|(changed, _)| kind_of(&changed.reference) == counts.kind) {
        write_changed(changed, headline, out);
    }
    for (fate, references) in [(Fate::Added, &diff.added), (Fate::Removed, &diff.removed)] {
        for reference in references.iter().filter(|reference| kind_of(reference) == counts.kind) {
            out.item(&format!("{}: {}", out.reference(reference), fate.label(relation)));
        }
    }
}

fn write_changed(changed: &Changed, headline: &str, out: &mut Writer) {
    out.item(&format!("{}: {}", out.reference(&changed.reference), out.words(headline)));
    for field in &changed.fields {
        let [before, after] = [&field.before, &field.after].map(|value| (!value.is_null()).then(|| shown_value(value)));
        let values = both_values(before.as_deref(), after.as_deref(), words::NOT_SET, out);
        out.inner_item(&format!("{}: {values}", out.code(&field.path)));
    }
}

/// `before → after`. Long values are cut to what differs, and that is put in brackets.
fn both_values(before: Option<&str>, after: Option<&str>, missing: &str, out: &Writer) -> String {
    let [old, new] = match before.zip(after) {
        Some((old, new)) if old.len().max(new.len()) > LONGEST_UNMARKED => marks::marked(old, new),
        _ => [before, after].map(|value| marks::unmarked(value.unwrap_or(missing))),
    };
    let [old_brackets, new_brackets] = BRACKETS;
    let old = out.styled(&out.code(&one_line(&old, old_brackets)), AnsiColor::Red.on_default());
    let new = out.styled(&out.code(&one_line(&new, new_brackets)), AnsiColor::Green.on_default());
    format!("{old} → {new}")
}

fn one_line(stretches: &[Stretch], [open, close]: [&str; 2]) -> String {
    let mut line = String::new();
    for Stretch { text, differs } in marks::excerpt(stretches) {
        if differs && !text.is_empty() { line.extend([open, &text, close]) } else { line += &text }
    }
    if line.is_empty() { "\"\"".into() } else { line.replace('\n', "↵") }
}
