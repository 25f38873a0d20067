//! A text with its escapes undone, so that `10.0.0.1` is found in `%2F10%2E0%2E0%2E1` and a name behind `\n` or a colour.

use std::borrow::Cow;
use std::ops::Range;

const HEXADECIMAL: u32 = 16;
const ESCAPE: u8 = 0x1b;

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
        let bytes = original.as_bytes();
        let mut unescaped = Self { text: String::new(), shifts: Vec::new() };
        let (mut copied, mut searched) = (0, 0);
        while let Some(distance) = memchr::memchr3(b'%', b'\\', ESCAPE, &bytes[searched..]) {
            let at = searched + distance;
            let escaped = || escape(&bytes[at..]).map(|(meaning, length)| (Some(meaning), length));
            let Some((meaning, length)) = fold(&bytes[at..]).or_else(escaped) else {
                searched = at + backslashes(&bytes[at..]).max(1);
                continue;
            };
            unescaped.text += &original[copied..at];
            let start = unescaped.text.len();
            unescaped.text.extend(meaning);
            unescaped.shifts.push(Shift { unescaped: start..unescaped.text.len(), original: at..at + length });
            copied = at + length;
            searched = copied;
        }
        if unescaped.shifts.is_empty() {
            return None;
        }
        unescaped.text += &original[copied..];
        Some(unescaped)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn original_range(&self, range: &Range<usize>) -> Range<usize> {
        // A fold, which became nothing, belongs to neither end.
        let start = self.original_offset(range.start, |shift| shift.unescaped.end <= range.start);
        start..self.original_offset(range.end, |shift| shift.unescaped.start < range.end).max(start)
    }

    fn original_offset(&self, offset: usize, is_before: impl Fn(&Shift) -> bool) -> usize {
        let passed = self.shifts.partition_point(is_before);
        self.shifts[..passed].last().map_or(offset, |shift| shift.original.end + offset - shift.unescaped.end)
    }
}

/// A text as it reads with its escapes undone.
pub fn undone(text: &str) -> Cow<'_, str> {
    Unescaped::of(text).map_or(Cow::Borrowed(text), |unescaped| Cow::Owned(unescaped.text))
}

/// What the escape at the start means, and its length. A terminal's colour counts as a space, however it is written.
fn escape(rest: &[u8]) -> Option<(char, usize)> {
    let (meaning, length) = match rest.first()? {
        b'%' => percent_escape(rest)?,
        b'\\' => backslash_escape(rest)?,
        _ => (char::from(ESCAPE), 1),
    };
    if meaning != char::from(ESCAPE) {
        return Some((meaning, length));
    }
    let parameters = rest[length..].strip_prefix(b"[")?;
    let count = parameters.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
    (parameters.get(count) == Some(&b'm')).then_some((' ', length + count + "[m".len()))
}

/// A backslash with which YAML or a shell goes on in the next, indented line. YAML escapes a space that follows.
fn fold(rest: &[u8]) -> Option<(Option<char>, usize)> {
    let next_line = rest.strip_prefix(b"\\\n").or_else(|| rest.strip_prefix(b"\\\r\n"))?;
    let margin = next_line.iter().take_while(|byte| **byte == b' ').count();
    let length = rest.len() - next_line.len() + margin;
    (margin > 0).then(|| if rest[length..].starts_with(b"\\ ") { (Some(' '), length + 2) } else { (None, length) })
}

fn percent_escape(rest: &[u8]) -> Option<(char, usize)> {
    let ascii_at = |at: usize| character(rest.get(at..at + 2)?).filter(char::is_ascii);
    let mut at = 1;
    // A URL inside a URL has its `%` encoded again.
    while ascii_at(at) == Some('%') && ascii_at(at + 2).is_some() {
        at += 2;
    }
    Some((ascii_at(at)?, at + 2))
}

/// Those of JSON, YAML, Go and systemd, and the dot of a regular expression.
fn backslash_escape(rest: &[u8]) -> Option<(char, usize)> {
    let count = backslashes(rest);
    let (meaning, length) = match &rest[count..] {
        [b'n' | b'r', ..] => ('\n', 1),
        [b't', ..] => (' ', 1),
        [sign @ (b'/' | b'.'), ..] => (char::from(*sign), 1),
        [b'e', b'[', ..] => (char::from(ESCAPE), 1),
        [b'0', b'3', b'3', b'[', ..] => (char::from(ESCAPE), 3),
        [b'x', digits @ ..] => (character(digits.get(..2)?).filter(char::is_ascii)?, 3),
        [b'u', digits @ ..] => (character(digits.get(..4)?)?, 5),
        _ => return None,
    };
    Some((meaning, count + length))
}

fn backslashes(rest: &[u8]) -> usize {
    rest.iter().take_while(|byte| **byte == b'\\').count()
}

fn character(digits: &[u8]) -> Option<char> {
    let mut code = 0;
    for digit in digits {
        code = code * HEXADECIMAL + char::from(*digit).to_digit(HEXADECIMAL)?;
    }
    Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
}
