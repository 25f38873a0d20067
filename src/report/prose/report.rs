//! The report of one dump in words.

use std::collections::BTreeMap;

use super::writer::{Heading, Writer};
use super::{LISTED, finding};
use crate::diagnose::{Severity, State};
use crate::model::words;
use crate::read::file::Status;
use crate::report::finding::Finding;
use crate::report::json::{File, Report};

/// What is left of a screen of 24 lines below the verdict and the facts.
const HEADLINES: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    /// The faults that the verdict counts.
    Active,
    /// Oddities that hurt nothing.
    Notes,
    Recovered,
    Past,
}

const SECTIONS: [(Section, &str); 4] = [
    (Section::Active, "Active"),
    (Section::Notes, "Notes"),
    (Section::Recovered, "Recovered"),
    (Section::Past, "Past"),
];

impl Section {
    fn of(finding: &Finding) -> Self {
        match finding.state {
            State::Active if finding.severity == Severity::Info => Self::Notes,
            State::Active => Self::Active,
            State::Recovered => Self::Recovered,
            State::Past => Self::Past,
        }
    }
}

pub fn write(report: &Report, out: &mut Writer) {
    out.heading(Heading::Title, "Dump report");
    out.line(&out.words(&report.verdict));
    out.line("");
    for (name, value) in &report.facts {
        out.item(&format!("{}: {}", words::capitalize(name), out.words(value)));
    }
    write_headlines(&report.findings, out);
    write_findings(&report.findings, out);
    super::cluster::write(&report.cluster, out);
    write_files(&report.files, out);
}

/// With the verdict and the facts, this makes the report's first screen. A single finding needs no list before it.
fn write_headlines(findings: &[Finding], out: &mut Writer) {
    if findings.len() < 2 {
        return;
    }
    out.heading(Heading::Section, "At a glance");
    let in_section = |section| findings.iter().filter(move |finding| Section::of(finding) == section);
    let mut room = HEADLINES;
    let mut others = Vec::new();
    for (section, title) in SECTIONS {
        let listed = in_section(section).count().min(room);
        for finding in in_section(section).take(listed) {
            finding::write_headline(finding, out);
        }
        room -= listed;
        let more = in_section(section).count() - listed;
        others.extend((more > 0).then(|| format!("{more} under {title}")));
    }
    if !others.is_empty() {
        out.item(&format!("More below: {}.", words::list(others)));
    }
}

fn write_findings(findings: &[Finding], out: &mut Writer) {
    for (section, title) in SECTIONS {
        let members: Vec<&Finding> = findings.iter().filter(|finding| Section::of(finding) == section).collect();
        if members.is_empty() {
            continue;
        }
        out.heading(Heading::Section, &format!("{title} ({})", members.len()));
        for member in members {
            match section {
                Section::Active | Section::Notes => finding::write_whole(member, out),
                Section::Recovered | Section::Past => finding::write_brief(member, out),
            }
        }
    }
}

/// Of many files, only those are named that were not simply read or skipped.
fn write_files(files: &[File], out: &mut Writer) {
    out.heading(Heading::Section, &format!("Files ({})", files.len()));
    let are_many = files.len() > LISTED;
    let notable = files.iter().filter(|file| !are_many || !matches!(file.status, Status::Read | Status::Skipped));
    // One cause, such as a full disk, may befall thousands of files.
    let mut alike = BTreeMap::<(&str, Option<&String>), usize>::new();
    for file in notable {
        let count = alike.entry((file.status.name(), file.notes.first())).or_default();
        *count += 1;
        if *count <= LISTED {
            write_file(file, out);
        }
    }
    for ((status, note), count) in alike.into_iter().filter(|(_, count)| *count > LISTED) {
        let note = note.map_or(String::new(), |note| format!(" {}", out.words(note)));
        out.item(&format!("{}, named in the JSON report: {status}.{note}", words::count(count - LISTED, "more file")));
    }
    if are_many {
        let count = |status| files.iter().filter(|file| file.status == status).count();
        let (read, skipped) = (count(Status::Read), count(Status::Skipped));
        out.item(&format!("{read} read, and {skipped} skipped as links or as holding no objects or logs."));
    }
}

fn write_file(file: &File, out: &mut Writer) {
    let objects = words::count(file.objects, "object");
    let mut line = format!("{}: {}, {}, {objects}", out.code(&file.path), file.status.name(), file.format);
    if let Some((first, others)) = file.notes.split_first() {
        line += &format!(". {}", out.words(first));
        if !others.is_empty() {
            line += &format!(" ({} in the JSON report)", words::count(others.len(), "more note"));
        }
    }
    out.item(&line);
}
