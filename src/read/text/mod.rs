//! Text as people save it: `describe` output, tables, and transcripts or tickets that mix every format with prose.

mod command;
mod embedded;
mod prefix;
mod tidy;
mod unwrap;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

pub use command::is_prompt;
use command::{Command, Verb};
pub use tidy::needs_tidying;

use super::file::LOG_TAIL_BYTES;
use super::table::{self, Header, Table};
use super::{Hint, Reading, describe};
use crate::model::pattern::pattern;
use crate::model::{limits, words};
use crate::source::window::Window;

/// A line with what surrounded it taken off, and the bytes that it came from.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    pub range: Range<u64>,
    /// Whether the file ends inside it, without a line break.
    pub unfinished: bool,
}

impl Line<'_> {
    pub fn indent(&self) -> usize {
        super::scan::spaces(self.text.as_bytes())
    }

    pub fn content(&self) -> &str {
        self.text.trim_ascii()
    }

    pub fn is_blank(&self) -> bool {
        self.content().is_empty()
    }

    /// Where a part of `text` stands in the file. Exact unless tidying changed the line's length.
    pub fn range_of(&self, part: Range<usize>) -> Range<u64> {
        let place = |at: usize| {
            if at >= self.text.len() { self.range.end } else { (self.range.start + at as u64).min(self.range.end) }
        };
        place(part.start)..place(part.end)
    }
}

pub fn read(window: &mut Window, reading: &mut Reading) {
    let base = window.offset();
    let start = window.fill(limits::SEARCHED_BYTES + 1);
    if start.len() > limits::SEARCHED_BYTES {
        let mut trial = Reading::default();
        read_lines(&tidy::lines(&start[..limits::SEARCHED_BYTES], base), &mut trial);
        if trial.file.records.is_empty() && trial.file.logs.is_empty() {
            let searched = words::bytes(limits::SEARCHED_BYTES as u64);
            return reading.stop_search(
                base,
                format!("No kubectl output was found in {searched} of text, so the rest was not searched."),
            );
        }
    }
    let mut bytes = window.fill(limits::TEXT_BYTES + 1);
    if let Some((length, limit)) = passed_limit(bytes) {
        bytes = &bytes[..length];
        reading.damage(
            Some(base + bytes.len() as u64),
            format!("Text of this form is read up to the limit of {limit}. The rest was left out."),
        );
        reading.file.sensitive.push(base + bytes.len() as u64..u64::MAX);
    }
    let lines = tidy::lines(bytes, base);
    // Only a trial tells lines that a terminal wrapped from rows that merely have the same length.
    let joined = unwrap::join_wrapped(&lines).filter(|joined| {
        let (joined, plain) = (score(joined), score(&lines));
        let spoils = plain.0 > 0 && joined.1 < plain.1;
        joined > plain.max((1, Reverse(usize::MAX))) && !spoils
    });
    if joined.is_some() {
        reading.rebuilt = true;
        reading.note(None, "Lines that a terminal had wrapped were joined again.");
    }
    read_lines(joined.as_ref().unwrap_or(&lines), reading);
    let length = bytes.len();
    window.advance(length);
}

/// Where text passes a limit, and the words for that limit.
fn passed_limit(bytes: &[u8]) -> Option<(usize, String)> {
    let within = &bytes[..bytes.len().min(limits::TEXT_BYTES)];
    match memchr::memchr_iter(tidy::line_ending(within), within).nth(limits::TEXT_LINES - 1) {
        Some(end) if end + 1 < bytes.len() => Some((end + 1, words::count(limits::TEXT_LINES, "line"))),
        _ => (within.len() < bytes.len()).then(|| (within.len(), words::bytes(limits::TEXT_BYTES as u64))),
    }
}

fn score(lines: &[Line]) -> (usize, Reverse<usize>) {
    let mut trial = Reading::default();
    let strays = read_lines(&lines[..lines.len().min(20_000)], &mut trial);
    (trial.file.records.len(), Reverse(strays + trial.file.unread.len() + usize::from(trial.damaged)))
}

/// Gives the number of lines that were taken for the continuation of another.
fn read_lines(lines: &[Line], reading: &mut Reading) -> usize {
    let hint = reading.hint.clone();
    let mut transcript =
        Transcript { lines, at: 0, reading, file_hint: hint, command: None, table: None, answered: false, strays: 0 };
    while let Some(line) = lines.get(transcript.at) {
        transcript.at += if line.is_blank() { 1 } else { transcript.block(line).max(1) };
    }
    let Transcript { reading, file_hint, strays, .. } = transcript;
    reading.hint = file_hint;
    strays
}

struct Transcript<'a> {
    lines: &'a [Line<'a>],
    at: usize,
    reading: &'a mut Reading,
    file_hint: Hint,
    command: Option<Command>,
    /// The table whose rows may go on.
    table: Option<Table>,
    /// Whether the latest command's output has begun.
    answered: bool,
    strays: usize,
}

impl Transcript<'_> {
    /// Reads whatever starts on this line, and gives its length in lines.
    fn block(&mut self, line: &Line) -> usize {
        let rest = &self.lines[self.at..];
        let content = line.content();
        let answered = std::mem::replace(&mut self.answered, true);
        if self.table.as_mut().is_some_and(|table| table.read_line(line, self.reading)) {
            return 1;
        }
        if let Some((header, length)) = Header::parse(&line.text) {
            let subject = self.table.take().and_then(Table::waiting_subject);
            let skipped = self.command.as_ref().is_some_and(|command| command.verb == Verb::Foreign);
            self.table = (!skipped).then(|| Table::open(header, subject, self.reading)).flatten();
            match &mut self.table {
                Some(table) if !line.text[length..].trim_ascii().is_empty() => {
                    table.read_collapsed(line, length, self.reading)
                }
                Some(_) => {}
                None => self.reading.unread(line.range.clone()),
            }
            return 1;
        }
        if is_prompt(content) {
            return self.prompt(content);
        }
        let name = self.command.as_ref().and_then(|command| command.name.as_deref());
        if let Some(block) = describe::read(rest, name, self.reading) {
            self.table = block.events.map(|subject| Table::described_events(subject, self.reading));
            self.strays += block.strays;
            return block.length;
        }
        if let Some(length) = embedded::read(rest, self.reading) {
            self.table = None;
            return length;
        }
        if pattern!(r"^(-{3,}[- ]*|std(out|err):|\[?(\.\.\.|…)\]?|<\w*snip\w*>)$").is_match(content) {
            self.answered = answered;
            return 1;
        }
        if let Some(table) = table::without_header(line, name, self.reading) {
            self.table = Some(table);
            return 1;
        }
        if let Some(length) = self.table.as_mut().and_then(|table| table.read_continuation(rest, self.reading)) {
            self.strays += length;
            return length;
        }
        self.other(line, answered);
        1
    }

    fn set_command(&mut self, command: Option<Command>) {
        self.reading.hint = command.as_ref().map_or_else(|| self.file_hint.clone(), |command| command.hint.clone());
        self.command = command;
        self.answered = false;
    }

    fn prompt(&mut self, content: &str) -> usize {
        self.table = None;
        self.set_command(Command::parse(content));
        let Some(Command { verb: Verb::Logs(name), .. }) = &self.command else { return 1 };
        let after = &self.lines[self.at + 1..];
        let ends_log =
            |line: &Line| (is_prompt(line.content()) && !line.content().contains('`')) || line.text == tidy::FENCE;
        let log = &after[..after.iter().position(ends_log).unwrap_or(after.len())];
        let refused = content.contains("failed with") || log.first().is_some_and(|first| is_complaint(first.content()));
        let (Some(first), Some(last), false) = (log.first(), log.last(), refused) else { return 1 };
        let mut tail: Vec<u8> =
            log[log.len().saturating_sub(100)..].iter().flat_map(|line| line.text.bytes().chain([b'\n'])).collect();
        tail.drain(..tail.len().saturating_sub(LOG_TAIL_BYTES));
        self.reading.log(name.clone(), first.range.start..last.range.end + u64::from(!last.unfinished), tail);
        1 + log.len()
    }

    fn other(&mut self, line: &Line, answered: bool) {
        let content = line.content();
        if is_complaint(content) {
            self.answered = answered;
            self.reading.has_kubectl_message = true;
            return self
                .reading
                .note(Some(line.range.start), format!("kubectl said: {}", words::shorten(content, 240)));
        }
        let under_row = self.at.checked_sub(1).is_some_and(|above| !self.lines[above].is_blank());
        if self.table.is_some() && under_row && line.unfinished && !content.ends_with(['.', '?', '!', ':']) {
            self.reading.damage(Some(line.range.start), "The last row is incomplete: the file looks cut short.");
        } else if self.table.is_some() && under_row && content.matches("   ").count() > 1 {
            self.reading.damage(Some(line.range.start), "This row does not fit the table's columns and was left out.");
        } else if answered && self.command.is_some() && !under_row {
            // Prose after a command's output ends what the command tells.
            self.set_command(None);
        }
        self.reading.unread(line.range.clone());
        if pattern!(r#"^"?(data|stringData)"?:"#).is_match(content) {
            let values = self.lines[self.at + 1..]
                .iter()
                .take(10_000)
                .take_while(|below| below.is_blank() || below.indent() > line.indent());
            self.reading.file.sensitive.push(line.range.start..values.last().unwrap_or(line).range.end);
        } else if content.contains("kind") && content.contains("Secret") {
            let from = self.lines[self.at.saturating_sub(200)].range.start;
            self.reading
                .file
                .sensitive
                .push(from..self.lines.get(self.at + 200).map_or(u64::MAX, |line| line.range.start));
        }
    }
}

fn is_complaint(line: &str) -> bool {
    pattern!(r"^(Error from server|error: |No (resources|events) found|Warning: |Unable to connect to the server|The connection to the server)").is_match(line)
}
