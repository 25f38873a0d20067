//! An event's row in any of kubectl's layouts, or what someone kept of one. Its cells are told by what they hold, from
//! the reason outwards, so that whatever stands before the row does no harm.

use super::words::{Word, is_age, possible_widths, words};
use crate::kinds::printed::table::{Cell, Cells, Content, is_name, is_number};
use crate::kinds::{Kind, subject};
use crate::model::pattern::pattern;
use crate::model::time::parse_duration;

/// A row's reason stands among this many first words, a runner's prefix included.
const WORDS_UP_TO_REASON: usize = 32;

pub fn cells(text: &str) -> Option<Cells<'_>> {
    let words = words(text);
    (0..words.len().min(WORDS_UP_TO_REASON)).find_map(|at| around_reason(text, &words, at))
}

struct Row<'a, 'w> {
    text: &'a str,
    before: &'w [Word<'a>],
    after: &'w [Word<'a>],
    cells: Cells<'a>,
}

fn around_reason<'a>(text: &'a str, words: &[Word<'a>], at: usize) -> Option<Cells<'a>> {
    let (before, [reason, after @ ..]) = words.split_at_checked(at)? else { return None };
    let mut row = Row { text, before, after, cells: Cells(Vec::new()) };
    let is_typed = row.take_before("TYPE", |word| matches!(word, "Normal" | "Warning"));
    if !is_typed {
        row.add("TYPE", subject::type_of_reason(reason.text)?);
    } else if !pattern!(r"^[A-Z][A-Za-z0-9]+$").is_match(reason.text) {
        return None;
    }
    row.add("REASON", reason.text);
    row.read_before();
    row.read_after();
    let has = |column| row.cells.printed(column).is_some();
    let source = row.cells.printed("FROM").or(row.cells.printed("SOURCE")).unwrap_or("");
    let has_known_source = source.split([',', ' ', '{', '}']).any(subject::is_known_source);
    let witnesses = [is_typed, has("AGE") || has("LASTSEEN"), has("OBJECT") || has("KIND"), has_known_source];
    (witnesses.into_iter().filter(|holds| *holds).count() >= 2 && has("MESSAGE")).then_some(row.cells)
}

/// The earliest kubectl printed an event's first age before its last.
fn has_older_age_first(words: &[Word]) -> bool {
    let [.., one, other] = words else { return false };
    parse_duration(one.text).zip(parse_duration(other.text)).is_some_and(|(one, other)| one > other)
}

fn is_object(word: &str) -> bool {
    pattern!(r"^[A-Za-z][A-Za-z0-9.]+/[a-z0-9][a-z0-9.:-]*$").is_match(word)
}

/// The name of a controller, which no sentence starts with.
fn is_component(word: &str) -> bool {
    let name = word.trim_matches([',', '{', '}']);
    subject::is_known_source(name) || pattern!(r"^[a-z][a-z0-9]*([._/-][A-Za-z0-9]+)+$").is_match(name)
}

impl<'a> Row<'a, '_> {
    fn add(&mut self, column: &'static str, text: &'a str) {
        self.cells.0.push(Cell { column, text });
    }

    fn take_before(&mut self, column: &'static str, fits: impl Fn(&str) -> bool) -> bool {
        let Some((word, rest)) = self.before.split_last().filter(|(word, _)| fits(word.text)) else { return false };
        self.before = rest;
        self.add(column, word.text);
        true
    }

    fn take_after(&mut self, column: &'static str, width: usize) {
        if let Some((taken, rest)) = self.after.split_at_checked(width)
            && let (Some(first), Some(last)) = (taken.first(), taken.last())
        {
            self.after = rest;
            self.add(column, &self.text[first.start..last.end]);
        }
    }

    /// `[NAMESPACE] LASTSEEN [FIRSTSEEN COUNT NAME KIND [SUBOBJECT]]`, from its end.
    fn read_before(&mut self) {
        self.take_before("SUBOBJECT", |word| word.starts_with("spec."));
        let mut first_column = "LASTSEEN";
        if let [.., _, name, kind] = self.before
            && is_name(name.text)
            && pattern!(r"^[A-Z][A-Za-z]+$").is_match(kind.text)
            && self.before.iter().rev().nth(2).is_some_and(|count| is_number(count.text))
        {
            self.take_before("KIND", |_| true);
            self.take_before("NAME", |_| true);
            self.take_before("COUNT", |_| true);
            if has_older_age_first(self.before) {
                self.take_before("LASTSEEN", is_age);
                first_column = "FIRSTSEEN";
            } else {
                self.take_before("FIRSTSEEN", is_age);
            }
        }
        if !self.take_before(first_column, is_age) {
            return;
        }
        // Only its place tells a namespace from the last word of a prefix: it starts the line, or follows a sign or a time.
        let starts_row = self.before.iter().rev().nth(1).is_none_or(|word| word.text.contains(['|', ']', ':', '>']));
        self.take_before("NAMESPACE", |word| starts_row && pattern!(r"^[a-z][a-z0-9-]*$").is_match(word));
    }

    /// `[AGE] [OBJECT | KIND] [SUBOBJECT] [FROM] MESSAGE`.
    fn read_after(&mut self) {
        let next = |row: &Self| row.after.first().map_or("", |word| word.text);
        let has_age_first = self.cells.printed("LASTSEEN").is_some();
        if !has_age_first && let Some(width) = possible_widths(Content::Age, self.after).first() {
            self.take_after("AGE", *width);
        }
        let has_object = self.cells.printed("KIND").is_some();
        let is_known_object = next(self).split_once('/').is_some_and(|(kind, _)| Kind::from_word(kind).is_some());
        if !has_object && is_object(next(self)) && (has_age_first || is_known_object) {
            self.take_after("OBJECT", 1);
        } else if !has_object && has_age_first && Kind::named(next(self)).is_known() {
            self.take_after("KIND", 1);
        }
        if next(self).starts_with("spec.") && next(self).ends_with('}') {
            self.take_after("SUBOBJECT", 1);
        }
        if (has_object || is_component(next(self)))
            && let Some(width) = possible_widths(Content::Source, self.after).first()
        {
            self.take_after(if self.cells.printed("AGE").is_some() { "FROM" } else { "SOURCE" }, *width);
        }
        self.take_after("MESSAGE", self.after.len());
    }
}
