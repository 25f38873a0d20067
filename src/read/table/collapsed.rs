//! Rows that follow one another on one line, because the table lost its line breaks.

use std::ops::Range;

use super::Table;
use super::splitter::Extent;
use super::words::{Word, is_age, words};
use crate::read::Reading;
use crate::read::text::Line;

/// The most words that a row of events has before its message.
const WORDS_BEFORE_MESSAGE: usize = 12;
/// Less than an event's age and its type does not show that a row has begun.
const TELLING_COLUMNS: usize = 2;

const CUT_ROW: &str = "The last row is incomplete: the file looks cut short.";

/// The part of a line that holds the rows.
struct Run<'a> {
    line: &'a Line<'a>,
    /// The byte of the line at which `text` starts.
    offset: usize,
    text: &'a str,
}

impl Run<'_> {
    /// Where words of the run stand in the file.
    fn range_of(&self, words: &[Word]) -> Range<u64> {
        let start = words.first().map_or(0, |word| word.start);
        let end = words.last().map_or(0, |word| word.end);
        self.line.range_of(self.offset + start..self.offset + end)
    }

    /// The dashes under the header of an `Events:` section are no loss.
    fn report_unfit(&self, words: &[Word], reading: &mut Reading) {
        if words.first().is_some_and(|word| !word.text.starts_with("--")) {
            let cause = "Some words here fit no row of the collapsed table and were left out.";
            reading.damage(Some(self.range_of(words).start), cause);
        }
    }
}

impl Table {
    /// Reads the rows that follow one another on one line, from the byte `from`.
    pub fn read_collapsed(&mut self, line: &Line, from: usize, reading: &mut Reading) {
        let run = Run { line, offset: from, text: line.text.get(from..).unwrap_or("") };
        let words = words(run.text);
        if self.holds_events() {
            self.read_collapsed_events(&run, &words, reading);
        } else {
            self.reconsider_kind(|splitter| splitter.by_content(run.text, &words, Extent::Start).is_some());
            self.read_collapsed_objects(&run, &words, reading);
        }
        if self.rows > 0 && !reading.rebuilt {
            reading.rebuilt = true;
            let note = "The table had lost its line breaks. Its rows were told apart by what each column can hold.";
            reading.note(None, note);
        }
    }

    fn read_collapsed_objects(&mut self, run: &Run, mut words: &[Word], reading: &mut Reading) {
        let mut is_among_unfit = false;
        while !words.is_empty() {
            let length = self.read_words(run, words, Extent::Start, reading);
            if length.is_none() && !is_among_unfit {
                run.report_unfit(words, reading);
            }
            is_among_unfit = length.is_none();
            words = words.get(length.unwrap_or(1).max(1)..).unwrap_or_default();
        }
    }

    /// A message may hold anything, so each row runs to where the next one starts.
    fn read_collapsed_events(&mut self, run: &Run, words: &[Word], reading: &mut Reading) {
        let starts = self.event_starts(run.text, words);
        let last_start = starts.last().copied().unwrap_or(0);
        let mut cut = self.start_of_cut_row(run.text, words, last_start);
        // The cut may have fallen inside the object's name, so the row would speak of one that never was.
        if run.line.unfinished && self.lacks_message(run.text, words, last_start) {
            cut = Some(last_start);
        }
        let mut start = 0;
        for end in starts.into_iter().chain([cut.unwrap_or(words.len())]) {
            let row = words.get(start..end).unwrap_or_default();
            if !row.is_empty() && self.read_words(run, row, Extent::All, reading).is_none() {
                run.report_unfit(row, reading);
            }
            start = end;
        }
        if let Some(remains) = cut.and_then(|cut| words.get(cut..)) {
            reading.damage(Some(run.range_of(remains).start), CUT_ROW);
        }
    }

    fn lacks_message(&self, text: &str, words: &[Word], start: usize) -> bool {
        let row = words.get(start..).unwrap_or_default();
        let found = self.splitter.by_content(text, row, Extent::All);
        found.is_some_and(|found| found.cells.printed("MESSAGE") == Some(""))
    }

    /// Reads one row, and gives its length in words.
    fn read_words(&mut self, run: &Run, words: &[Word], extent: Extent, reading: &mut Reading) -> Option<usize> {
        let found = self.splitter.by_content(run.text, words, extent)?;
        let length = found.length;
        let row = self.row(&found.cells, reading)?;
        self.add(row, run.range_of(words.get(..length)?), reading);
        Some(length)
    }

    /// The words at which an event's row starts: its age, type, reason and object must all be there.
    pub(super) fn event_starts(&self, text: &str, words: &[Word]) -> Vec<usize> {
        let before_message = self.splitter.before("MESSAGE");
        let mut starts = Vec::new();
        let mut position = 0;
        while let Some(rest) = words.get(position..).filter(|rest| !rest.is_empty()) {
            match before_message.by_content(text, rest, Extent::Start) {
                Some(found) => {
                    starts.push(position);
                    position += found.length.max(1);
                }
                None => position += 1,
            }
        }
        starts
    }

    /// The word at which the text's last row starts, where that row ends before its message. A cut inside a message
    /// leaves no trace.
    fn start_of_cut_row(&self, text: &str, words: &[Word], last_start: usize) -> Option<usize> {
        let before_message = self.splitter.before("MESSAGE");
        let last_row = words.get(last_start..)?;
        let message_start = last_start + before_message.by_content(text, last_row, Extent::Start)?.length;
        let earliest = words.len().saturating_sub(WORDS_BEFORE_MESSAGE).max(message_start);
        for start in earliest..words.len() {
            let remains = words.get(start..)?;
            for count in TELLING_COLUMNS..=before_message.column_count() {
                let beginning = before_message.first(count);
                let Some(found) = beginning.by_content(text, remains, Extent::Start) else { break };
                let has_age = ["LASTSEEN", "AGE"].iter().any(|column| found.cells.get(column).is_some());
                // The word in which the cut fell need not fit.
                if has_age && found.cells.get("TYPE").is_some() && found.length + 1 >= remains.len() {
                    return Some(start);
                }
            }
        }
        self.start_of_row_cut_in_type(words).filter(|start| *start >= message_start)
    }

    fn start_of_row_cut_in_type(&self, words: &[Word]) -> Option<usize> {
        let [.., age, last] = words else { return None };
        let is_cut_type = ["Normal", "Warning"].iter().any(|whole| whole.starts_with(last.text));
        let cells = self.header.names().position(|name| name == "TYPE")? + 1;
        words.len().checked_sub(cells).filter(|_| is_age(age.text) && is_cut_type)
    }
}
