//! Goes through tidied lines, and hands each block of them to the reader of its format.

use super::command::{Invocation, Verb, is_complaint, is_prompt};
use super::line::{self, Line};
use super::{embedded, secret_output};
use crate::model::pattern::pattern;
use crate::model::words;
use crate::read::file::{LOG_TAIL_BYTES, LogName};
use crate::read::table::{self, Header, Table};
use crate::read::{Hint, Reading, causes, describe};

/// kubectl puts at least three spaces between a table's columns.
const COLUMN_GAP: &str = "   ";

/// Gives the number of lines that were taken for the continuation of another.
pub fn read(lines: &[Line], reading: &mut Reading) -> usize {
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
    };
    while let Some(line) = lines.get(transcript.at) {
        transcript.at += if line.is_blank() { 1 } else { transcript.read_block(line).max(1) };
    }
    transcript.reading.hint = transcript.file_hint;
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
}

impl Transcript<'_> {
    /// Reads whatever starts on this line, and gives its length in lines.
    fn read_block(&mut self, line: &Line) -> usize {
        let rest = &self.lines[self.at..];
        let content = line.content();
        let had_output = std::mem::replace(&mut self.has_output, true);
        if self.table.as_mut().is_some_and(|table| table.read_line(line, self.reading)) || self.open_table(line) {
            return 1;
        }
        if is_prompt(content) {
            return self.read_command(line);
        }
        let name = self.invocation.as_ref().and_then(|invocation| invocation.name.as_deref());
        if let Some(block) = describe::read(rest, name, self.reading) {
            self.table = block.events.map(|subject| Table::described_events(subject, self.reading));
            self.continuations += block.strays;
            return block.length;
        }
        if let Some(length) = embedded::read(rest, self.reading) {
            self.table = None;
            return length;
        }
        if is_filler(content) {
            self.has_output = had_output;
            return 1;
        }
        if let Some(table) = table::without_header(line, name, self.reading) {
            self.table = Some(table);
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
        1
    }

    /// False where the line is no table's header.
    fn open_table(&mut self, line: &Line) -> bool {
        let Some((header, header_length)) = Header::parse(&line.text) else { return false };
        let subject = self.table.take().and_then(Table::waiting_subject);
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
        let log = line::until(&self.lines[self.at + 1..], is_end);
        let (Some(first), Some(last)) = (log.first(), log.last()) else { return 0 };
        if is_complaint(first.content()) {
            return 0;
        }
        let end = last.range.end + u64::from(!last.unfinished);
        self.reading.log(name, first.range.start..end, tail_of(log));
        log.len()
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
    let filler = pattern!(r"^(-{3,}[- ]*|std(out|err):|\[?(\.\.\.|…)\]?|<\w*snip\w*>|Cluster info dumped to .+)$");
    filler.is_match(content)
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
