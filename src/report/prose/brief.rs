//! The one-page report in words: the verdict, the cause chain, and the pinned evidence.

use super::finding;
use super::writer::{Heading, Writer};
use crate::model::words;
use crate::report::case::brief::{Brief, BriefPin};
use crate::report::escape::printable;

/// The lines of one pin that are quoted. The others are counted.
const QUOTED_LINES: usize = 12;
/// Makes a block of code in Markdown, which unlike a fence no line of a dump can end.
const QUOTE_INDENT: &str = "    ";

pub fn write(brief: &Brief, out: &mut Writer) {
    let title = if brief.title.trim().is_empty() { "Dump report".into() } else { out.words(&brief.title) };
    out.heading(Heading::Title, &title);
    out.line(&out.words(&brief.verdict));
    out.line("");
    for (name, value) in &brief.facts {
        out.item(&format!("{name}: {}", out.words(value)));
    }
    if !brief.notes.trim().is_empty() {
        out.heading(Heading::Section, "Notes");
        write_lines(&brief.notes, out);
    }
    if !brief.faults.is_empty() {
        out.heading(Heading::Section, "Cause chain");
    }
    for fault in &brief.faults {
        finding::write_chain(fault, out);
    }
    if !brief.others.is_empty() {
        out.line("");
        out.line(&format!("The full report has {}.", brief.others));
    }
    if !brief.pins.is_empty() {
        out.heading(Heading::Section, "Pinned evidence");
    }
    for pin in &brief.pins {
        write_pin(pin, out);
    }
}

fn write_lines(text: &str, out: &mut Writer) {
    for line in text.trim().lines() {
        out.line(&out.words(line));
    }
}

fn write_pin(pin: &BriefPin, out: &mut Writer) {
    let separator = if pin.time.is_empty() { "" } else { ": " };
    // A path that is full of escapes is unreadable wherever Markdown is not rendered.
    let title = if out.words(&pin.title) == pin.title { pin.title.clone() } else { out.code(&pin.title) };
    out.heading(Heading::Entry, &format!("{}{separator}{title}", out.words(&pin.time)));
    if !pin.note.trim().is_empty() {
        write_lines(&format!("Note: {}", pin.note.trim()), out);
        out.line("");
    }
    for line in pin.quote.lines().take(QUOTED_LINES) {
        out.line(&format!("{QUOTE_INDENT}{}", printable(line)));
    }
    let unquoted = pin.quote.lines().count().saturating_sub(QUOTED_LINES);
    if unquoted > 0 {
        out.line(&format!("{QUOTE_INDENT}… and {}", words::count(unquoted, "more line")));
    }
    if pin.file.is_some() || !pin.remark.is_empty() {
        out.line("");
    }
    if let Some(file) = &pin.file {
        let lines = pin.lines.as_ref().map(|lines| format!(", {lines}")).unwrap_or_default();
        out.item(&format!("Source: {}{lines}", out.code(file)));
    }
    if !pin.remark.is_empty() {
        out.item(&out.words(&pin.remark));
    }
}
