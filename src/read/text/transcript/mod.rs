//! Goes through tidied lines, and hands each block of them to the reader of its format.

mod pieces;

use std::ops::Range;

use super::command::{Invocation, Verb, is_complaint, is_prompt};
use super::line::{self, Line, is_elision};
use super::paste::{self, Leftover};
use super::{embedded, secret_output};
use crate::model::pattern::pattern;
use crate::model::words;
use crate::read::file::{LOG_TAIL_BYTES, Log, LogName};
use crate::read::table::{self, Header, Table};
use crate::read::{Hint, Reading, causes, describe};

/// kubectl puts at least three spaces between a table's columns.
const COLUMN_GAP: &str = "   ";

/// Gives the number of lines that were taken for the continuation of another.
pub fn read(lines: &[Line], reading: &mut Reading) -> usize {
    reading.is_paste = reading.is_paste && !paste::is_source_code(&reading.file.path, lines);
    let mut transcript = Transcript {
        lines,
        at: 0,
        file_hint: reading.hint.clone(),
        reading,
        invocation: None,
        has_output: false,
        table: None,
        continuations: 0,
        hidden_until: 0,
        leftovers: Vec::new(),
        named_logs: Vec::new(),
        is_table_prefixed: false,
        no_object_until: 0,
        no_fragment_until: 0,
        has_rows: false,
    };
    while let Some(line) = lines.get(transcript.at) {
        transcript.at += if line.is_blank() { 1 } else { transcript.read_block(line).max(1) };
    }
    transcript.reading.hint = transcript.file_hint;
    if transcript.reading.is_paste {
        paste::read_leftovers(lines, transcript.leftovers, &transcript.named_logs, transcript.reading);
    }
    transcript.continuations
}

struct Transcript<'a> {
    lines: &'a [Line<'a>],
    /// The line that is being read.
    at: usize,
    reading: &'a mut Reading,
    /// What holds wherever no command tells more.
    file_hint: Hint,
    /// The command whose output is being read.
    invocation: Option<Invocation>,
    /// Whether that output has begun.
    has_output: bool,
    /// The table whose rows may go on.
    table: Option<Table>,
    continuations: usize,
    /// The first line after the latest block of a Secret's values.
    hidden_until: usize,
    /// Whether the command has printed a table of objects.
    has_rows: bool,
    /// These are kept for a paste alone.
    leftovers: Vec<Leftover>,
    named_logs: Vec<Range<usize>>,
    /// Whether the table's header stood behind a prefix, as its rows then may.
    is_table_prefixed: bool,
    /// The first line after those that were searched in vain.
    no_object_until: usize,
    no_fragment_until: usize,
}

impl Transcript<'_> {
    /// Reads whatever starts on this line, and gives its length in lines.
    fn read_block(&mut self, line: &Line) -> usize {
        let rest = &self.lines[self.at..];
        let content = line.content();
        let had_output = std::mem::replace(&mut self.has_output, true);
        if self.table.as_mut().is_some_and(|table| table.read_line(line, self.reading)) || self.open_table(line) {
            self.has_rows |= self.table.as_ref().is_some_and(|table| !table.holds_events());
            return 1;
        }
        if is_prompt(content) {
            return self.read_command(line);
        }
        if let Some(length) = self.read_object() {
            return length;
        }
        if is_filler(content) {
            self.has_output = had_output;
            return 1;
        }
        if self.read_stray_row(line) {
            return 1;
        }
        if let Some(length) = self.table.as_mut().and_then(|table| table.read_continuation(rest, self.reading)) {
            self.continuations += length;
            return length;
        }
        self.has_output = had_output;
        if is_complaint(content) {
            self.note_complaint(line);
        } else {
            self.pass_unknown(line);
        }
        if self.reading.is_paste {
            self.leftovers.push(Leftover { index: self.at, invocation: self.invocation.clone() });
        }
        1
    }

    /// Reads a description, YAML or JSON, or in a paste a fragment of one of them. Gives its length in lines.
    fn read_object(&mut self) -> Option<usize> {
        let rest = &self.lines[self.at..];
        let earlier_records = self.reading.file.records.len();
        let is_events = rest.first().is_some_and(|line| line.content().starts_with("Events:"));
        let described = if is_events {
            self.as_subject(|name, reading| describe::read(rest, name, reading))
        } else {
            describe::read(
                rest,
                self.invocation.as_ref().and_then(|invocation| invocation.name.as_deref()),
                self.reading,
            )
        };
        let length = match described {
            Some(block) => {
                self.table = block.events.map(|subject| Table::described_events(subject, self.reading));
                self.continuations += block.strays;
                block.length
            }
            None if self.reading.is_paste => self.read_object_or_fragment()?,
            None => self.read_embedded()?,
        };
        if self.reading.is_paste {
            self.mend_shortened(length, earlier_records);
        }
        Some(length)
    }

    fn read_embedded(&mut self) -> Option<usize> {
        let length = embedded::read(&self.lines[self.at..], self.reading)?;
        self.table = None;
        Some(length)
    }

    /// False where the line is no row that lost its header.
    fn read_stray_row(&mut self, line: &Line) -> bool {
        if let Some(table) = self.as_subject(|name, reading| table::without_header(line, name, reading)) {
            self.table = Some(table);
            return true;
        }
        self.reading.is_paste && self.read_dressed_row(line)
    }

    /// Calls a reader with what the command tells of the object that events are about. A `get` that has printed its
    /// table tells nothing: events below that come from a command that was not pasted.
    fn as_subject<T>(&mut self, read: impl FnOnce(Option<&str>, &mut Reading) -> T) -> T {
        let Some(invocation) = &self.invocation else { return read(None, self.reading) };
        if invocation.verb == Verb::Describe || (invocation.verb == Verb::Show && !self.has_rows) {
            return read(invocation.name.as_deref(), self.reading);
        }
        let kind = self.reading.hint.kind.take();
        let result = read(None, self.reading);
        self.reading.hint.kind = kind;
        result
    }

    /// False where the line is no table's header.
    fn open_table(&mut self, line: &Line) -> bool {
        let Some((header, header_length)) = Header::parse(&line.text) else { return false };
        let waiting = self.table.take().and_then(Table::waiting_subject);
        // Only `describe` prints a FROM column, so the heading above it was left out.
        let asked = || self.as_subject(|name, reading| table::Subject::of_command(&reading.hint, name));
        let subject = waiting.or(header.has("FROM").then(asked));
        self.is_table_prefixed = false;
        if self.invocation.as_ref().is_none_or(|invocation| invocation.verb != Verb::Foreign) {
            self.table = Table::open(header, subject, self.reading);
        }
        let has_rows_on_its_line = !line.text[header_length..].trim_ascii().is_empty();
        match &mut self.table {
            Some(table) if has_rows_on_its_line => table.read_collapsed(line, header_length, self.reading),
            Some(_) => {}
            None => self.reading.unread(line.range.clone()),
        }
        true
    }

    fn set_invocation(&mut self, invocation: Option<Invocation>) {
        self.reading.hint = match &invocation {
            Some(invocation) => invocation.hint.clone(),
            None => self.file_hint.clone(),
        };
        self.invocation = invocation;
        self.has_output = false;
        self.has_rows = false;
    }

    /// Reads a command, with its output where that is no kubectl format, and gives their length in lines.
    fn read_command(&mut self, prompt: &Line) -> usize {
        self.table = None;
        self.set_invocation(Invocation::parse(prompt.content()));
        if let Some(length) = secret_output::hide(&self.lines[self.at..], self.reading) {
            return length;
        }
        match &self.invocation {
            // Test runners print a command again when it fails, followed by its error.
            Some(Invocation { verb: Verb::Logs(name), .. }) if !prompt.content().contains("failed with") => {
                1 + self.read_log(name.clone())
            }
            _ => 1,
        }
    }

    /// Reads the log below the current line, and gives its length in lines.
    fn read_log(&mut self, name: LogName) -> usize {
        // A log may quote a command in its advice.
        let is_end = |line: &Line| line.is_fence() || (is_prompt(line.content()) && !line.content().contains('`'));
        let mut below = &self.lines[self.at + 1..];
        // A ticket may give the command a block of its own, or none, and then open one for its output.
        let gap = line::until(below, |line| !line.is_blank()).len();
        let fences_above = || self.lines[..self.at + 1 + gap].iter().filter(|line| line.is_fence()).count();
        let skipped = if self.reading.is_paste && below[..gap].iter().any(Line::is_fence) && fences_above() % 2 == 1 {
            gap
        } else {
            0
        };
        below = &below[skipped..];
        let is_other_output = |line: &Line| self.reading.is_paste && line.content() == "Events:";
        let log = line::until(below, |line| is_end(line) || is_other_output(line));
        // kubectl may first say which container it chose.
        let mut answer =
            log.iter().filter(|line| !line.is_blank() && !line.content().starts_with("Defaulted container"));
        if answer.next().is_some_and(|first| is_complaint(first.content())) {
            return 0;
        }
        let workload = self.invocation.as_ref().and_then(|invocation| invocation.name.clone());
        if let Some(added) = add_log(name, log, self.reading) {
            added.clues.workload = workload.unwrap_or_default();
        }
        if self.reading.is_paste {
            let own = self.at + 1 + skipped..self.at + 1 + skipped + log.len();
            self.leftovers.extend(own.clone().map(|index| Leftover { index, invocation: None }));
            self.named_logs.push(own);
        }
        skipped + log.len()
    }

    fn note_complaint(&mut self, line: &Line) {
        self.reading.has_kubectl_message = true;
        let message = words::shorten(line.content(), causes::QUOTED_CHARACTERS);
        self.reading.note(Some(line.range.start), format!("kubectl said: {message}"));
    }

    /// Accounts for a line that no reader took.
    fn pass_unknown(&mut self, line: &Line) {
        let content = line.content();
        let at = Some(line.range.start);
        let follows_text = self.lines[..self.at].last().is_some_and(|above| !above.is_blank());
        let follows_row = follows_text && self.table.is_some();
        if follows_row && line.unfinished && !content.ends_with(['.', '?', '!', ':']) {
            self.reading.damage(at, "The last row is incomplete: the file looks cut short.");
        } else if follows_row && content.matches(COLUMN_GAP).count() > 1 {
            self.reading.damage(at, "This row does not fit the table's columns and was left out.");
        }
        if self.has_output && self.invocation.is_some() && !follows_text {
            // Prose after a command's output ends what the command tells.
            self.set_invocation(None);
        } else {
            self.has_output = true;
        }
        self.reading.unread(line.range.clone());
        if self.at >= self.hidden_until {
            self.hidden_until = self.at + secret_output::hide_fragment(self.lines, self.at, self.reading);
        }
    }
}

/// A rule, a wrapper's heading, a mark for what was left out, or the last words of `kubectl cluster-info dump`.
fn is_filler(content: &str) -> bool {
    let filler = pattern!(r"^(-{3,}[- ]*|std(out|err):|Cluster info dumped to .+)$");
    filler.is_match(content) || is_elision(content)
}

pub fn add_log<'r>(name: LogName, log: &[Line], reading: &'r mut Reading) -> Option<&'r mut Log> {
    let (first, last) = log.first().zip(log.last())?;
    let end = last.range.end + u64::from(!last.unfinished);
    reading.log(name, first.range.start..end, tail_of(log));
    let added = reading.file.logs.last_mut()?;
    added.clues.shows_failure = reading.is_paste && paste::shows_failure(log);
    Some(added)
}

fn tail_of(log: &[Line]) -> Vec<u8> {
    let mut first = log.len();
    let mut length = 0;
    while first > 0 && length < LOG_TAIL_BYTES {
        first -= 1;
        length += log[first].text.len() + 1;
    }
    let mut tail = Vec::with_capacity(length);
    for line in &log[first..] {
        tail.extend_from_slice(line.text.as_bytes());
        tail.push(b'\n');
    }
    tail.split_off(length.saturating_sub(LOG_TAIL_BYTES))
}
