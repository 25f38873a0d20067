//! The parts of a file in which the readers found Secrets, or text that may hold their values.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::mark::{Category, Mark, What};
use super::{secret_text, words};
use crate::model::form::Form;
use crate::model::pattern::pattern;
use crate::model::{field, ranges};
use crate::privacy::secrets::{self, Holder};
use crate::read::file::File;
use crate::read::record::Record;

/// A longer value of a whole object is surely found by the syntax around it, and need not be held.
const LONGEST_HELD_VALUE: usize = 4096;
/// Words that keep a command or a fragment readable.
const HARMLESS_WORDS: &str = "true false null kubectl oc create get patch extract secret secrets generic tls \
    docker-registry token echo printf base64 config view whoami v1 opaque";

pub struct Stretch {
    pub range: Range<u64>,
    content: Content,
}

enum Content {
    /// An object with Secret values. They are listed by key, for text that lost its lines or has a prefix on each.
    Object(FxHashMap<String, Vec<(String, What)>>),
    /// Such as the output of `base64 -d`, or a comment in a Secret.
    Doubtful,
}

/// In the order of their starts.
pub fn stretches(file: &File) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = file.records.iter().filter_map(of_record).collect();
    if !file.sensitive.is_empty() {
        let mut objects: Vec<Range<u64>> = file.records.iter().map(|record| record.origin.range()).collect();
        objects.sort_by_key(|range| range.start);
        let mut doubtful = file.sensitive.clone();
        doubtful.sort_by_key(|range| range.start);
        ranges::join(&mut doubtful, 0);
        let pieces = doubtful.into_iter().flat_map(|range| outside(range, &objects));
        stretches.extend(pieces.map(|range| Stretch { range, content: Content::Doubtful }));
    }
    stretches.sort_by_key(|stretch| stretch.range.start);
    stretches
}

fn of_record(record: &Record) -> Option<Stretch> {
    let root = record.secret.as_ref()?.root();
    let mut values = FxHashMap::<String, Vec<(String, What)>>::default();
    for value in secrets::data_fields(root, Holder::of(record)) {
        // A key such as `name` may have the same value in the metadata.
        let is_left_to_syntax = value.text().len() > LONGEST_HELD_VALUE || field::like(value.key()).is_some();
        let is_size = record.form == Form::Described && value.text().ends_with(" bytes");
        if (is_left_to_syntax && record.form == Form::Whole) || is_size {
            continue;
        }
        let is_encoded =
            record.form != Form::Described && root.get("data").exists() && root.get("data").encloses(value);
        let what = if is_encoded { What::SecretData } else { What::Secret(Category::Secret) };
        values.entry(value.key().into()).or_default().push((value.text().into(), what));
    }
    Some(Stretch { range: record.origin.range(), content: Content::Object(values) })
}

/// The parts of a range that no object begins in. `objects` are in order.
fn outside(range: Range<u64>, objects: &[Range<u64>]) -> Vec<Range<u64>> {
    let first = objects.partition_point(|object| object.start < range.start);
    let mut pieces = Vec::new();
    let mut start = range.start;
    for object in objects[first..].iter().take_while(|object| object.start < range.end) {
        pieces.push(start..object.start);
        start = start.max(object.end);
    }
    pieces.push(start..range.end);
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// For a text that starts at `offset` in its file.
pub fn marks(text: &str, offset: u64, stretches: &[Stretch]) -> Vec<Mark> {
    let place = |at: u64| text.floor_char_boundary(at.saturating_sub(offset).min(text.len() as u64) as usize);
    let mut marks = Vec::new();
    for stretch in stretches {
        let within = place(stretch.range.start)..place(stretch.range.end);
        if within.is_empty() {
            continue;
        }
        let has_data = secret_text::find_values(text, within.clone(), &mut marks);
        match &stretch.content {
            Content::Object(values) => find_by_key(text, within, values, &mut marks),
            Content::Doubtful if has_data || is_other_kind(&text[within.clone()]) => {}
            Content::Doubtful => find_all_words(text, within, &mut marks),
        }
    }
    marks
}

fn find_by_key(
    text: &str,
    within: Range<usize>,
    values: &FxHashMap<String, Vec<(String, What)>>,
    marks: &mut Vec<Mark>,
) {
    let text = &text[..within.end];
    let mut from = within.start;
    while let Some(key) = words::next_word(text.as_bytes(), from) {
        from = key.end;
        let Some(candidates) = values.get(&text[key]) else { continue };
        let Some(sign) = pattern!(r#"^["']?:\s*(?:[|>][-+]?\s+)?["']?"#).find(&text[from..]) else { continue };
        let start = from + sign.end();
        for (value, what) in candidates {
            marks.extend(
                length_of(value, &text[start..])
                    .map(|length| Mark { range: start..start + length, what: what.clone() }),
            );
        }
    }
}

/// How much of a text's start is the value, whatever became of its white space and however its quotes are escaped.
fn length_of(value: &str, text: &str) -> Option<usize> {
    let is_told = |letter: char| !letter.is_whitespace() && !matches!(letter, '\\' | '\'');
    let mut letters = text.char_indices().filter(|(_, letter)| is_told(*letter));
    let mut length = None;
    for wanted in value.chars().filter(|letter| is_told(*letter)) {
        let (at, letter) = letters.next().filter(|(_, letter)| *letter == wanted)?;
        length = Some(at + letter.len_utf8());
    }
    length
}

/// A damaged object that only mentions a Secret.
fn is_other_kind(text: &str) -> bool {
    let mut kinds = pattern!(r#"(?-u)\bkind"?: *"?\w+"#).find_iter(text).peekable();
    kinds.peek().is_some() && kinds.all(|kind| !kind.as_str().contains("Secret"))
}

/// Keys, flags and signs stay.
fn find_all_words(text: &str, within: Range<usize>, marks: &mut Vec<Mark>) {
    for found in pattern!(r#"\\(?:u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2}|.)|[|>][-+0-9]*\r?\n|[^\s"',{}\[\]\\]+"#)
        .find_iter(&text[within.clone()])
    {
        let (start, end) = (within.start + found.start(), within.start + found.end());
        let word = match found.as_str() {
            flag if flag.starts_with('-') => flag.split_once('=').map_or("", |(_, value)| value),
            word => word.trim_start_matches(['#', ':']),
        };
        let is_key = word.ends_with(':') || text[end..].trim_start_matches('\\').starts_with("\":");
        let is_sign = text[start..].starts_with('\\') || found.as_str().ends_with('\n');
        if !is_key && !is_sign && word.contains(char::is_alphanumeric) && !words::is_listed(HARMLESS_WORDS, word) {
            marks.push(Mark { range: end - word.len()..end, what: What::Secret(Category::Secret) });
        }
    }
}
