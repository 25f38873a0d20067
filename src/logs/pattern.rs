//! A record's pattern: its message, with ids, numbers, names and addresses masked.
//!
//! A pattern follows from the record alone. So it is the same whatever else was read and in whatever order, and it can
//! stand in a link or a filter.

use super::date::is_month_or_weekday;
use super::line::split_while;
use super::record::Record;
use super::trace::is_exception_name;

pub const MASK: &str = "<*>";
/// A longer pattern ends with `…`: messages that agree this far are one.
const PATTERN_BYTES: usize = 300;

/// Terms that look like ids or names.
const TERMS: &[&str] = &[
    "i/o",
    "I/O",
    "x509",
    "read-only",
    "non-zero",
    "net/http",
    "http2",
    "https",
    "ipv4",
    "ipv6",
    "IPv4",
    "IPv6",
    "k8s",
    "s3",
    "S3",
    "oauth2",
    "utf-8",
    "UTF-8",
    "client-side",
    "in-cluster",
    "re-run",
    "oom-killer",
];
/// Names whose value is the very news, and is not masked.
const TELLING_NAMES: &[&str] = &["err", "error", "msg", "message", "reason", "desc", "code"];

/// Makes patterns, in a buffer that is used again.
#[derive(Default)]
pub struct Masker {
    pattern: Vec<u8>,
    /// Where the last mask ends, unless a word has come since.
    mask_end: Option<usize>,
    has_words: bool,
}

impl Masker {
    /// Invalid UTF-8 is masked, so the pattern is text.
    pub fn pattern(&mut self, record: &Record) -> &str {
        self.pattern.clear();
        self.mask_end = None;
        self.has_words = false;
        if record.is_known_by_cause && !record.cause.is_empty() {
            self.add(record.cause.bytes());
        } else {
            self.add(record.message.bytes());
            if !record.error.is_empty() {
                self.add_signs(b": ");
                self.add(record.error.bytes());
            }
        }
        std::str::from_utf8(self.pattern.trim_ascii_end()).unwrap_or(MASK)
    }

    fn add(&mut self, text: &[u8]) {
        let mut rest = text.trim_ascii();
        while let Some((&first, after_first)) = rest.split_first() {
            if self.pattern.len() >= PATTERN_BYTES {
                if !self.pattern.ends_with("…".as_bytes()) {
                    self.pattern.extend_from_slice("…".as_bytes());
                }
                return;
            }
            rest = match first {
                b'{' if self.has_words => self.add_structure(rest),
                b'=' => self.add_value(after_first),
                _ if CLASSES[usize::from(first)] & STARTS_WORD != 0 => self.add_word(rest),
                _ => {
                    self.add_signs(&[first]);
                    after_first
                }
            };
        }
    }

    /// Blanks and control characters become one blank. Backslashes only tell how often text was quoted.
    fn add_signs(&mut self, signs: &[u8]) {
        for sign in signs {
            if sign.is_ascii_graphic() {
                if *sign != b'\\' {
                    self.pattern.push(*sign);
                }
            } else if self.pattern.last().is_some_and(|last| *last != b' ') {
                self.pattern.push(b' ');
            }
        }
    }

    /// A list of masks is one, however long it is.
    fn add_mask(&mut self) {
        if let Some(end) = self.mask_end
            && self.pattern[end..].iter().all(|sign| matches!(sign, b' ' | b',' | b'"' | b'\'' | b'-' | b':' | b'.'))
            && self.pattern[end..].iter().filter(|sign| matches!(sign, b'"' | b'\'')).count() % 2 == 0
        {
            self.pattern.truncate(end);
            return;
        }
        self.pattern.extend_from_slice(MASK.as_bytes());
        self.mask_end = Some(self.pattern.len());
    }

    fn add_word<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        let word = Word::read(text);
        let rest = &text[word.text.len()..];
        let is_quoted = match (self.pattern.last(), rest.strip_prefix(b"\\").unwrap_or(rest)) {
            // A key of JSON.
            (Some(b'"'), [b'"', b':', next, ..]) if *next != b' ' => false,
            (Some(opening @ (b'"' | b'\'' | b'`')), [closing, ..]) => opening == closing,
            _ => false,
        };
        if is_quoted || word.varies() {
            self.add_mask();
        } else {
            self.pattern.extend_from_slice(word.text);
            self.mask_end = None;
            self.has_words = true;
        }
        rest
    }

    /// What follows a `=`.
    fn add_value<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        let is_telling = TELLING_NAMES.iter().any(|name| self.pattern.ends_with(name.as_bytes()));
        self.pattern.push(b'=');
        if is_telling || !text.first().is_some_and(|first| CLASSES[usize::from(*first)] & STARTS_WORD != 0) {
            return text;
        }
        self.add_mask();
        &text[Word::read(text).text.len()..]
    }

    /// An object that was printed into a message is data, whatever its fields.
    fn add_structure<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        self.pattern.push(b'{');
        self.add_mask();
        self.pattern.push(b'}');
        let mut depth = 0_usize;
        for at in memchr::memchr2_iter(b'{', b'}', text) {
            depth = if text[at] == b'{' { depth + 1 } else { depth - 1 };
            if depth == 0 {
                return &text[at + 1..];
            }
        }
        &[]
    }
}

// What a byte is to a word.
const LOWER: u8 = 1;
const UPPER: u8 = 2;
const DIGIT: u8 = 4;
/// A sign of paths and addresses.
const PATH: u8 = 8;
/// `-`, `.` and `:`, which join the parts of a name, but are punctuation at its end.
const JOINER: u8 = 16;
const UNDERSCORE: u8 = 32;
const NOT_ASCII: u8 = 64;
const STARTS_WORD: u8 = LOWER | UPPER | DIGIT | PATH | UNDERSCORE | NOT_ASCII;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' => LOWER,
            b'A'..=b'Z' => UPPER,
            b'0'..=b'9' => DIGIT,
            b'/' | b'@' | b'%' | b'~' => PATH,
            b'-' | b'.' | b':' | b'+' => JOINER,
            b'_' => UNDERSCORE,
            0x80.. => NOT_ASCII,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

struct Word<'a> {
    text: &'a [u8],
    /// The classes of its bytes, together.
    classes: u8,
}

impl<'a> Word<'a> {
    /// `text` starts with a word, so the word is never empty.
    fn read(text: &'a [u8]) -> Self {
        let (mut length, mut classes, mut pending) = (0, 0, 0);
        for (at, byte) in text.iter().enumerate() {
            let class = CLASSES[usize::from(*byte)];
            // Scripts that put no blanks between words still have numbers among them.
            if class == 0
                || (at > 0 && (class == NOT_ASCII) != (classes & NOT_ASCII != 0) && (class | classes) & DIGIT != 0)
            {
                break;
            }
            pending |= class;
            if class != JOINER {
                length = at + 1;
                classes = pending;
            }
        }
        // A query belongs to its address.
        if classes & PATH != 0 && text.get(length) == Some(&b'?') {
            length += split_while(&text[length..], |byte| byte.is_ascii_graphic() && !b"\"'\\".contains(&byte)).0.len();
        }
        Self { text: &text[..length], classes }
    }

    fn varies(&self) -> bool {
        if self.classes & NOT_ASCII != 0 && std::str::from_utf8(self.text).is_err() {
            return true;
        }
        let looks_variable = if self.classes & (DIGIT | PATH) != 0 {
            true
        } else if self.classes & JOINER != 0 {
            // Kubernetes' names and host names have no capitals, and names in code have.
            self.classes & UPPER == 0 || self.text.contains(&b'-')
        } else {
            self.is_random_letters() || is_month_or_weekday(self.text)
        };
        looks_variable && !is_exception_name(self.text) && !TERMS.iter().any(|term| term.as_bytes() == self.text)
    }

    /// An id that happens to have no digit: hexadecimal, or without vowels as Kubernetes makes them.
    fn is_random_letters(&self) -> bool {
        const SHORTEST_ID: usize = 5;
        if self.text.len() < SHORTEST_ID || !matches!(self.classes, LOWER | UPPER) {
            return false;
        }
        let is_vowel = |letter: &u8| matches!(letter, b'a' | b'e' | b'i' | b'o' | b'u' | b'y');
        let is_hexadecimal = self.text.len() > SHORTEST_ID && self.text.iter().all(u8::is_ascii_hexdigit);
        is_hexadecimal || (self.classes == LOWER && !self.text.iter().any(is_vowel))
    }
}
