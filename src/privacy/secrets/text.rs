//! Which bytes of the user's own text are hidden. Within a Secret, only the words that are known to be harmless show,
//! since its text may hold values that its tree lacks: in a comment, under a repeated key, or in another spelling.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Holder, data_fields};
use crate::model::form::Form;
use crate::model::{field, ranges};
use crate::read::file::File;
use crate::read::record::Record;

/// Gives the bytes of a range of the file; fewer where they cannot be read.
type ReadText<'a> = &'a dyn Fn(Range<u64>) -> Vec<u8>;

/// The signs of YAML and JSON, and the words of `describe` and of `managedFields`, which a tree does not keep.
const SYNTAX_WORDS: &str = "- --- | |- |+ > >- . null <none> bytes Data v1 Secret f FieldsV1 Update Apply";

/// How far above a Secret all comments are hidden. Further up, the readers mark those that hold an entry.
const NOTE_BYTES: u64 = 4096;

/// The parts of a stretch of a file that must not be shown, in order.
pub fn hidden_ranges(file: &File, within: &Range<u64>, read: ReadText) -> Vec<Range<u64>> {
    let overlaps = |range: &Range<u64>| range.start < within.end && within.start < range.end;
    let mut hidden: Vec<Range<u64>> = file.sensitive.iter().filter(|range| overlaps(range)).cloned().collect();
    for record in &file.records {
        // A table's row has no values.
        let may_hold_values = record.secret.is_some() || (record.is_secret() && record.form != Form::Row);
        if may_hold_values && overlaps(&record.origin.range()) {
            hidden.extend(hidden_in_record(record, read));
            hidden.extend(comments_above(record.origin.start, read));
        }
    }
    hidden.sort_by_key(|range| range.start);
    ranges::join(&mut hidden, 0);
    hidden
}

/// A record begins at its first key, and people note a password above it.
fn comments_above(start: u64, read: ReadText) -> Vec<Range<u64>> {
    let from = start.saturating_sub(NOTE_BYTES);
    let text = read(from..start);
    let mut comments = Vec::new();
    let mut end = from + text.len() as u64;
    for line in text.split_inclusive(|byte| *byte == b'\n').rev() {
        let line_start = end - line.len() as u64;
        match line.trim_ascii() {
            [] | b"-" => {}
            [b'#', ..] => comments.push(line_start..end),
            _ => break,
        }
        end = line_start;
    }
    comments
}

fn hidden_in_record(record: &Record, read: ReadText) -> Vec<Range<u64>> {
    let whole = record.origin.range();
    let text = read(whole.clone());
    // In text that lost its line breaks, a part of a value may have been taken for a key.
    let is_readable = record.form != Form::Rebuilt && text.len() as u64 == whole.end - whole.start;
    let Some(vocabulary) = Vocabulary::of(record).filter(|_| is_readable) else { return vec![whole] };

    let mut hidden: Vec<Range<usize>> = Vec::new();
    let mut follows_hidden = false;
    for word in words(&text) {
        if vocabulary.allows(&text, &word) {
            follows_hidden = false;
            continue;
        }
        let padding = text[word.end..].iter().take_while(|byte| **byte == b'=').count();
        match hidden.last_mut() {
            // The signs between two hidden words are a part of the value.
            Some(last) if follows_hidden && !text[last.end..word.start].contains(&b'\n') => {
                last.end = word.end + padding
            }
            _ => hidden.push(word.start..word.end + padding),
        }
        follows_hidden = true;
    }
    hidden.into_iter().map(|range| whole.start + range.start as u64..whole.start + range.end as u64).collect()
}

/// The words that a record's text may show.
struct Vocabulary<'a> {
    /// Those of its tree, from which the values were taken out.
    harmless: FxHashSet<&'a [u8]>,
    /// Those of its values, which may be harmless words too.
    secret: FxHashSet<&'a [u8]>,
}

impl<'a> Vocabulary<'a> {
    /// `None` where a value is all signs, and so cannot be told from the syntax around it.
    fn of(record: &'a Record) -> Option<Self> {
        let words_of = |text: &'a str| words(text.as_bytes()).map(|word| &text.as_bytes()[word]);
        let mut harmless: FxHashSet<&[u8]> = words_of(SYNTAX_WORDS).collect();
        for field in record.root().descendants() {
            harmless.extend(words_of(field.key()).chain(words_of(field.text())));
        }
        let mut secret = FxHashSet::default();
        for value in record.secret.iter().flat_map(|tree| data_fields(tree.root(), Holder::of(record))) {
            words_of(value.text()).next()?;
            secret.extend(words_of(value.text()));
        }
        Some(Self { harmless, secret })
    }

    fn allows(&self, text: &[u8], word: &Range<usize>) -> bool {
        let bytes = &text[word.clone()];
        if self.secret.contains(bytes) {
            return false;
        }
        let is_key = matches!(text[word.end..], [b':', ..] | [b'"', b':', ..]);
        let is_field = |name: &str| is_key && field::like(name).is_some();
        self.harmless.contains(bytes) || str::from_utf8(bytes).is_ok_and(is_field)
    }
}

/// The runs between white space and the signs of YAML, JSON and `describe`.
fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_sign = |byte: &u8| byte.is_ascii_whitespace() || b"\"',:{}[]#=\\".contains(byte);
    let mut start = 0;
    text.split(is_sign).filter_map(move |word| {
        let range = start..start + word.len();
        start = range.end + 1;
        (!word.is_empty()).then_some(range)
    })
}

/// Blanks the hidden bytes of a line that starts at `offset`.
pub fn blank(line: &mut [u8], offset: u64, hidden: &[Range<u64>]) {
    let end = offset + line.len() as u64;
    let first = hidden.partition_point(|range| range.end <= offset);
    for range in hidden[first..].iter().take_while(|range| range.start < end) {
        let from = range.start.saturating_sub(offset) as usize;
        let to = (range.end.min(end) - offset) as usize;
        line[from..to].fill(b'*');
    }
}
