//! A text with its escapes undone, so that `10.0.0.1` is found in `%2F10%2E0%2E0%2E1` and a name behind `\n` or a colour.

use std::ops::Range;

use crate::model::pattern::pattern;

const HEXADECIMAL: u32 = 16;

pub struct Unescaped {
    text: String,
    /// One for each escape, in order.
    shifts: Vec<Shift>,
}

/// The bytes that an escape became, and those that it had.
struct Shift {
    unescaped: Range<usize>,
    original: Range<usize>,
}

impl Unescaped {
    /// `None` where the text has no escapes.
    pub fn of(original: &str) -> Option<Self> {
        memchr::memchr3(b'%', b'\\', b'\x1b', original.as_bytes())?;
        // A URL inside a URL has its `%` encoded again. The last branch is a terminal's colour.
        let escape = pattern!(r"%(?:25)*[0-7][0-9A-Fa-f]|\\+(?:[nrt/]|u00[0-7][0-9A-Fa-f])|\x1b\[[0-9;]*m");
        let mut unescaped = Self { text: String::new(), shifts: Vec::new() };
        let mut copied = 0;
        for found in escape.find_iter(original) {
            unescaped.text += &original[copied..found.start()];
            let start = unescaped.text.len();
            unescaped.text.push(meaning(found.as_str()));
            unescaped.shifts.push(Shift { unescaped: start..unescaped.text.len(), original: found.range() });
            copied = found.end();
        }
        unescaped.text += &original[copied..];
        (!unescaped.shifts.is_empty()).then_some(unescaped)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn original_range(&self, range: &Range<usize>) -> Range<usize> {
        self.original_offset(range.start)..self.original_offset(range.end)
    }

    fn original_offset(&self, offset: usize) -> usize {
        let passed = self.shifts.partition_point(|shift| shift.unescaped.end <= offset);
        self.shifts[..passed].last().map_or(offset, |shift| shift.original.end + offset - shift.unescaped.end)
    }
}

fn meaning(escape: &str) -> char {
    match escape.as_bytes() {
        [b'\x1b', ..] | [.., b'\\', b't'] => ' ',
        [.., b'\\', b'n' | b'r'] => '\n',
        [.., b'\\', b'/'] => '/',
        _ => u8::from_str_radix(&escape[escape.len() - 2..], HEXADECIMAL).map_or(' ', char::from),
    }
}
