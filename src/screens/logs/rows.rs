//! The rows of the stream that are in view.

use std::io;

use regex::bytes::Regex;

use super::Subject;
use super::entries::{self, Entry};
use super::selection::{PlacedEvent, Selection};
use crate::api::view::{LogRow, LogRows, Place, Span, Tone};
use crate::kinds::{self, Kind};
use crate::logs::level::Level;
use crate::model::health::Health;
use crate::model::words;
use crate::query::log_stream::StreamLine;
use crate::query::{Analysis, Item};
use crate::screens::text::colours::{self, Content};

/// How many rows are read on each side of those in view. Reading any takes a stretch of each log at that time.
const SPARE_ROWS: usize = 300;
/// How much of a line a row holds. The rest is in its log.
const ROW_BYTES: usize = 2000;
/// On one line, a match that starts further in than this would be out of view.
const FURTHEST_MATCH: usize = 56;
/// What then stays of the line's start, and of the text just before the match.
const KEPT_START: usize = 22;
const KEPT_BEFORE_MATCH: usize = 18;

pub fn of(subject: Subject, selection: &mut Selection, offset: usize, limit: usize) -> io::Result<LogRows> {
    let length = usize::try_from(selection.length()).unwrap_or(usize::MAX);
    let offset = offset.min(length.saturating_sub(1));
    let end = offset.saturating_add(limit).min(length);
    let (first, known) = &selection.nearby;
    if offset < *first || end > first + known.len() {
        let (first, last) = (offset.saturating_sub(SPARE_ROWS), end.saturating_add(SPARE_ROWS).min(length));
        let sought = selection.whole.filter.sought();
        let mut rows = Vec::new();
        entries::each(subject, selection, first as u64..last as u64, &mut |entry| {
            rows.push(match entry {
                Entry::Line(line) => line_row(subject, &line, &sought),
                Entry::Event(event) => event_row(subject.analysis, event, &sought),
            });
            Ok(())
        })?;
        selection.nearby = (first, rows);
    }
    let (first, known) = &selection.nearby;
    let rows = known.iter().skip(offset - first).take(limit).cloned().collect();
    Ok(LogRows { rows, offset, length, capture: subject.analysis.dump.captured().unwrap_or_default() })
}

fn line_row(Subject { analysis, stream }: Subject, line: &StreamLine, sought: &[Regex]) -> LogRow {
    let log = &stream.logs[line.log];
    let owner = &log.owner;
    let run = if owner.previous { " (previous)" } else { "" };
    let source = match (&*owner.pod, &*owner.container, &*line.node) {
        ("", _, "") => log.path.rsplit('/').next().unwrap_or_default().into(),
        ("", _, node) => node.into(),
        (pod, container, _) if pod.starts_with(container) => pod.into(),
        (pod, container, _) => format!("{pod}/{container}"),
    };
    let object = owner.object.or_else(|| analysis.dump.find(&Kind::of(kinds::NODE), "", &line.node, ""));
    // A line's own header is all that tells its time where the stream cannot.
    let content = match (log.is_listed, line.time) {
        (true, Some(_)) => Content::Message,
        (true, None) => Content::Log,
        (false, _) => Content::File,
    };
    let focus = Some((line.offset, line.offset + 1));
    LogRow {
        time: line.time,
        tone: line.level.into(),
        badge: line.level.filter(|_| !line.continues).map(badge).unwrap_or_default().into(),
        spans: excerpt(&line.text, line.omitted, sought, content),
        source,
        full_source: format!("{}{run}, line {}", line.source(stream), line.line),
        source_key: object.map(|id| analysis.key(Item::Object(id))).unwrap_or_default(),
        is_previous: owner.previous,
        place: Some(Place { focus, is_log: log.is_listed, title: String::new(), ..analysis.place(log.origin) }),
        key: String::new(),
    }
}

fn badge(level: Level) -> &'static str {
    match level {
        Level::Debug => "dbg",
        Level::Info => "inf",
        Level::Warning => "wrn",
        Level::Error => "err",
        Level::Fatal => "ftl",
    }
}

fn event_row(analysis: &Analysis, placed: PlacedEvent, sought: &[Regex]) -> LogRow {
    let event = &analysis.dump[placed.id];
    let about = &analysis.dump[event.about];
    let text = format!("{}{}: {}", event.reason(), event.repeats(" ", ""), event.message().replace('\n', " "));
    LogRow {
        time: Some(placed.time),
        tone: if event.warning && analysis.event_health(event) != Health::Recovered {
            Tone::Warning
        } else {
            Tone::Plain
        },
        badge: "evt".into(),
        spans: excerpt(&text, 0, sought, Content::File),
        source: about.display_name().into(),
        full_source: about.title(),
        source_key: analysis.key(Item::Object(about.id)),
        is_previous: false,
        place: None,
        key: analysis.key(Item::Event(placed.id)),
    }
}

/// The start of a line, or the part around its match where that is further in.
fn excerpt(text: &str, omitted: u64, sought: &[Regex], content: Content) -> Vec<Span> {
    let first_match =
        sought.iter().filter_map(|pattern| pattern.find(text.as_bytes())).min_by_key(|found| found.start());
    let start = match first_match {
        Some(found) if found.end() > ROW_BYTES => {
            text.floor_char_boundary(found.start().saturating_sub(KEPT_BEFORE_MATCH))
        }
        _ => 0,
    };
    let end = text.floor_char_boundary(start + ROW_BYTES);
    let mut spans = colours::spans(&text[start..end], sought, if start > 0 { Content::File } else { content });
    if start > 0 {
        spans.insert(0, colours::aside("… "));
    }
    let rest = (text.len() - end) as u64 + omitted;
    if rest > 0 {
        spans.push(colours::aside(&format!(" … {} more", words::bytes(rest))));
    }
    spans
}

/// Leaves out the middle of what comes before a row's first match.
pub fn lead_to_match(row: &mut LogRow) {
    let Some(first_match) = row.spans.iter().position(colours::is_match) else { return };
    let before: String = row.spans[..first_match].iter().map(|span| span.text.as_str()).collect();
    if before.len() > FURTHEST_MATCH {
        let start = &before[..before.floor_char_boundary(KEPT_START)];
        let end = &before[before.floor_char_boundary(before.len() - KEPT_BEFORE_MATCH)..];
        let plain = |text: &str| Span { text: text.into(), ..Span::default() };
        row.spans.splice(..first_match, [plain(start), colours::aside(" … "), plain(end)]);
    }
}
