//! Reports and comparisons as text for a terminal, or as Markdown for a ticket. A dump's words stay words in both.

mod brief;
mod cluster;
mod diff;
mod finding;
mod report;
mod writer;

use super::case::brief::Brief;
use super::compare::json::Diff;
use super::escape;
pub use super::escape::printable;
use super::finding::Finding;
use super::json::Report;
use crate::api::view::Format;
use writer::Writer;

/// The most objects, files or fields that one list names. It counts the others.
const LISTED: usize = 12;

pub fn report(report: &Report, format: Format) -> serde_json::Result<String> {
    if format == Format::Json {
        return Ok(escape::pretty_json(report)? + "\n");
    }
    let mut out = Writer::new(format);
    report::write(report, &mut out);
    Ok(out.finish())
}

/// The one-page report, which has no form in JSON.
pub fn brief(brief: &Brief, format: Format) -> String {
    let mut out = Writer::new(format);
    brief::write(brief, &mut out);
    out.finish()
}

pub fn diff(diff: &Diff, format: Format) -> serde_json::Result<String> {
    if format == Format::Json {
        return Ok(escape::pretty_json(diff)? + "\n");
    }
    let mut out = Writer::new(format);
    diff::write(diff, &mut out);
    Ok(out.finish())
}

/// One finding as Markdown.
pub fn finding(finding: &Finding) -> String {
    let mut out = Writer::new(Format::Markdown);
    finding::write_whole(finding, &mut out);
    out.finish()
}
