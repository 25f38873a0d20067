//! The words of a message, and whether one looks like an id, a number, a name or an address.

use crate::logs::date::is_month_or_weekday;
use crate::logs::line::split_while;
use crate::logs::trace::is_exception_name;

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

fn class_of(byte: u8) -> u8 {
    CLASSES[usize::from(byte)]
}

pub struct Word<'a> {
    pub text: &'a [u8],
    /// The classes of its bytes, together.
    classes: u8,
}

impl<'a> Word<'a> {
    /// The word that `text` starts with. It is never empty.
    pub fn read(text: &'a [u8]) -> Option<Self> {
        let lead = match text {
            // A number's sign, nginx's connection, a Go pointer, and the start of an IPv6 address.
            [b'-' | b'+' | b'*', b'0'..=b'9', ..] | [b'*', b'a'..=b'z', ..] => 1,
            [b':', b':', b'0'..=b'9' | b'a'..=b'f', ..] => 2,
            [first, ..] if class_of(*first) & STARTS_WORD != 0 => 0,
            _ => return None,
        };
        let mut word = Self::run(&text[lead..]);
        let mut length = lead + word.text.len();
        match &text[length..] {
            // A query belongs to its address.
            [b'?', ..] if word.classes & PATH != 0 => {
                let is_query = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\'' | b'\\');
                length += split_while(&text[length..], is_query).0.len();
            }
            rest if word.classes & DIGIT != 0 && rest.starts_with("µs".as_bytes()) => length += "µs".len(),
            _ => {}
        }
        if lead > 0 && word.classes & JOINER != 0 {
            word.classes |= PATH;
        }
        Some(Self { text: &text[..length], ..word })
    }

    /// The bytes that belong together, up to the last that is no joiner.
    fn run(text: &'a [u8]) -> Self {
        let (mut length, mut classes, mut seen) = (0, 0, 0);
        for (at, byte) in text.iter().enumerate() {
            let class = class_of(*byte);
            // Scripts that put no blanks between words still have numbers among them.
            if class == 0 || (seen | class) & (NOT_ASCII | DIGIT) == NOT_ASCII | DIGIT {
                break;
            }
            seen |= class;
            if class != JOINER {
                length = at + 1;
                classes = seen;
            }
        }
        Self { text: &text[..length], classes }
    }

    pub fn varies(&self) -> bool {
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
