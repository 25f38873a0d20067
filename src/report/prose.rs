//! Reports and comparisons as text for a terminal, or as Markdown for a ticket. A dump's words stay words in both.

use serde::Serialize;

use super::compare::Diff;
use super::json::{Finding, Report};
use crate::api::view::{Format, UNCONFIRMED};
use crate::diagnose::State;
use crate::model::words;
use crate::read::file::Status;

/// The most objects, files or fields that one list names.
const LISTED: usize = 12;

/// Text with no control or direction characters, which could drive a terminal or disguise a line.
pub fn printable(text: &str) -> String {
    let is_hidden = |it: char| {
        it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
    };
    text.chars()
        .map(|it| {
            if it.is_whitespace() {
                ' '
            } else if is_hidden(it) {
                '\u{fffd}'
            } else {
                it
            }
        })
        .collect()
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

struct Writer {
    markdown: bool,
    text: String,
}

impl Writer {
    fn new(format: Format) -> Self {
        Self { markdown: format == Format::Markdown, text: String::new() }
    }

    fn words(&self, text: &str) -> String {
        let text = printable(text);
        if !self.markdown {
            return text;
        }
        let escape = |it: char| match it {
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '&' => "&amp;".into(),
            // An escaped `@` or `#` still notifies people and links issues on some sites; a joiner after it does not.
            '@' | '#' => format!("\\{it}&#8288;"),
            _ if "\\`*_[]|~$".contains(it) => format!("\\{it}"),
            _ => it.to_string(),
        };
        let escaped: String = text.trim_start().chars().map(escape).collect();
        let guard = if escaped.starts_with(['-', '+', '=']) { "\\" } else { "" };
        format!("{guard}{}", escaped.replace("://", "\\://").replace("www.", "www\\."))
    }

    fn code(&self, text: &str) -> String {
        let text = printable(text);
        let fence = "`".repeat(1 + text.split(|it| it != '`').map(str::len).max().unwrap_or(0));
        let gap = if fence.len() > 1 { " " } else { "" };
        if self.markdown { format!("{fence}{gap}{text}{gap}{fence}") } else { text }
    }

    fn heading(&mut self, level: usize, title: &str) {
        let gap = if self.text.is_empty() { "" } else { "\n" };
        self.text += &match (self.markdown, level) {
            (true, _) => format!("{gap}{} {title}\n\n", "#".repeat(level)),
            (false, 3) => format!("{gap}{title}\n"),
            (false, _) => format!("{gap}{title}\n{}\n", "-".repeat(title.chars().count())),
        };
    }

    fn item(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", if self.markdown { "- " } else { "  " });
    }

    fn finding(&mut self, finding: &Finding) {
        let label = match (finding.state, finding.severity) {
            (State::Active, severity) => format!("{severity:?}"),
            (state, _) => format!("{state:?}"),
        };
        let cause = finding.cause.as_ref().map_or(String::new(), |cause| format!(" ({cause})"));
        self.heading(3, &format!("{label}: {}{cause} on {}", finding.rule, self.code(&finding.subject)));
        self.text += &if self.markdown {
            format!("{}\n\n", self.words(&finding.summary))
        } else {
            format!("  {}\n", self.words(&finding.summary))
        };
        if finding.affected.iter().any(|other| *other != finding.subject) {
            let more = finding.affected.len().checked_sub(LISTED + 1).map(|more| format!("and {} more", more + 1));
            let names: Vec<String> =
                finding.affected.iter().take(LISTED).map(|name| self.code(name)).chain(more).collect();
            self.item(&format!("Affected: {}", names.join(", ")));
        }
        for evidence in finding.evidence.iter().take(if finding.state == State::Active { 4 } else { 2 }) {
            self.item(&format!(
                "Evidence: {} ({}, byte {})",
                self.words(&evidence.text),
                self.code(&evidence.file),
                evidence.start
            ));
        }
        finding.next.iter().for_each(|command| self.item(&format!("Next: {}", self.code(command))));
    }

    fn brief(&mut self, finding: &Finding) {
        self.item(&format!("{} on {}: {}", finding.rule, self.code(&finding.subject), self.words(&finding.summary)));
    }
}

pub fn finding(finding: &Finding) -> String {
    let mut out = Writer::new(Format::Markdown);
    out.finding(finding);
    out.text
}

pub fn report(report: &Report, format: Format) -> String {
    if format == Format::Json {
        return json(report);
    }
    let mut out = Writer::new(format);
    out.heading(1, "Dump report");
    out.text += &format!("{}\n\n", out.words(&report.verdict));
    report
        .facts
        .iter()
        .for_each(|(name, value)| out.item(&format!("{}: {}", words::capitalize(name), out.words(value))));
    for (state, title) in [(State::Active, "Active"), (State::Recovered, "Recovered"), (State::Past, "Past")] {
        let findings: Vec<&Finding> = report.findings.iter().filter(|finding| finding.state == state).collect();
        if !findings.is_empty() {
            out.heading(2, &format!("{title} ({})", findings.len()));
        }
        findings
            .into_iter()
            .for_each(|finding| if state == State::Active { out.finding(finding) } else { out.brief(finding) });
    }
    out.heading(2, &format!("Files ({})", report.files.len()));
    let notable = report
        .files
        .iter()
        .filter(|file| report.files.len() <= LISTED || !matches!(file.status, Status::Read | Status::Skipped));
    for file in notable {
        let note = file.notes.first().map_or(String::new(), |note| format!(". {}", out.words(note)));
        out.item(&format!(
            "{}: {}, {}, {}{note}",
            out.code(&file.path),
            file.status.name(),
            file.format,
            words::count(file.objects, "object")
        ));
    }
    if report.files.len() > LISTED {
        let count = |status| report.files.iter().filter(|file| file.status == status).count();
        out.item(&format!(
            "{} read, and {} skipped as links or as holding no objects or logs.",
            count(Status::Read),
            count(Status::Skipped)
        ));
    }
    out.text
}

pub fn diff(diff: &Diff, format: Format) -> String {
    if format == Format::Json {
        return json(diff);
    }
    let mut out = Writer::new(format);
    out.heading(1, "Comparison");
    for (side, name) in ["Before", "After"].iter().zip(&diff.dumps) {
        out.item(&format!("{side}: {}", out.words(name)));
    }
    out.text += "\n";
    let findings =
        [("New", &diff.findings.new), ("Resolved", &diff.findings.resolved), ("Persisting", &diff.findings.persisting)];
    let counts = findings.map(|(title, findings)| format!("{} {}", findings.len(), title.to_lowercase()));
    out.text += &format!(
        "Findings: {}. Objects: {} added, {} removed and {} changed.\n",
        words::list(counts),
        diff.added.len(),
        diff.removed.len(),
        diff.changed.len()
    );
    if !diff.not_compared.is_empty() {
        out.text += &format!("{}\n", out.words(&diff.note()));
    }
    let list = |out: &mut Writer, (title, findings): (&str, &Vec<Finding>)| {
        if !findings.is_empty() {
            out.heading(2, title);
        }
        findings.iter().for_each(|finding| out.brief(finding));
    };
    list(&mut out, ("New findings", &diff.findings.new));
    list(&mut out, ("Resolved findings", &diff.findings.resolved));
    if !diff.groups.is_empty() {
        out.heading(2, "What changed");
    }
    diff.groups
        .iter()
        .for_each(|group| out.item(&format!("{}: {}", out.code(&group.title), out.words(&group.headline))));
    list(&mut out, ("Persisting findings", &diff.findings.persisting));
    list(&mut out, (UNCONFIRMED[0], &diff.findings.unconfirmed_before));
    list(&mut out, (UNCONFIRMED[1], &diff.findings.unconfirmed_after));
    for group in &diff.groups {
        out.heading(3, &out.code(&group.title));
        for change in &group.changes {
            out.item(&format!("{} {}", words::capitalize(&change.what), out.code(&change.reference)));
            let bullet = if out.markdown { "  - " } else { "    " };
            for (path, before, after) in change.fields.iter().take(LISTED) {
                let [before, after] = [before, after].map(|value| out.code(&words::shorten(value, 120)));
                out.text += &format!("{bullet}{}: {before} → {after}\n", out.code(path));
            }
            if change.fields.len() > LISTED {
                out.text += &format!(
                    "{bullet}and {}, in the JSON form\n",
                    words::count(change.fields.len() - LISTED, "more field")
                );
            }
        }
    }
    out.text
}
