//! Parses JSON straight into a tree. Unlike `serde_json` it can stop at a list's items, pass over `managedFields`
//! without reading them, and take KYAML's bare keys, trailing commas and folded strings.

use std::borrow::Cow;

use crate::model::limits;
use crate::model::pattern::pattern;
use crate::model::tree::{Builder, Tag};
use crate::read::scan::{printable, spaces};
use crate::read::yaml::scalar;

pub enum Stop {
    /// The text ran out.
    Ended,
    /// What was expected instead.
    Invalid(&'static str),
    TooDeep,
}

pub struct Parser<'a> {
    bytes: &'a [u8],
    pub at: usize,
    builder: &'a mut Builder,
    trim: bool,
    pub trimmed: bool,
}

impl<'a> Parser<'a> {
    pub fn new(bytes: &'a [u8], builder: &'a mut Builder, trim: bool) -> Self {
        Self { bytes, at: 0, builder, trim, trimmed: false }
    }

    fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    /// The next byte that is no white space.
    #[inline]
    fn peek(&mut self) -> Result<u8, Stop> {
        loop {
            match *self.bytes.get(self.at).ok_or(Stop::Ended)? {
                b'\n' => self.at += 1 + spaces(&self.bytes[self.at + 1..]),
                b' ' | b'\r' | b'\t' => self.at += 1,
                byte => return Ok(byte),
            }
        }
    }

    /// Reads a top-level object up to its end, or up to the first of its `items`: then the result is true.
    pub fn document_start(&mut self) -> Result<bool, Stop> {
        self.open(Tag::Map)?;
        self.members(true)
    }

    /// Reads the members that follow `items`.
    pub fn document_end(&mut self) -> Result<(), Stop> {
        self.builder.open(Tag::Map);
        self.separator(b'}')?;
        self.members(false).map(drop)
    }

    fn open(&mut self, tag: Tag) -> Result<(), Stop> {
        self.at += 1;
        self.builder.open(tag);
        if self.builder.depth() > limits::NESTING { Err(Stop::TooDeep) } else { Ok(()) }
    }

    fn separator(&mut self, closer: u8) -> Result<(), Stop> {
        match self.peek()? {
            b',' => self.at += 1,
            byte if byte == closer => {}
            _ => return Err(Stop::Invalid("a comma or a closing bracket")),
        }
        Ok(())
    }

    fn members(&mut self, stop_at_items: bool) -> Result<bool, Stop> {
        loop {
            while self.common_member().is_some() {}
            let key = match self.peek()? {
                b'}' => break,
                b'"' => self.string()?,
                _ => self.word("a key")?.into(),
            };
            if self.peek()? != b':' {
                return Err(Stop::Invalid("a colon"));
            }
            self.at += 1;
            let opens_list = self.peek()? == b'[';
            if opens_list && stop_at_items && key == "items" {
                self.at += 1;
                return Ok(true);
            }
            if !(opens_list && self.trim && key == "managedFields" && self.pass_over_list()) {
                self.builder.key(&key);
                self.value()?;
            }
            self.separator(b'}')?;
        }
        self.at += 1;
        self.builder.close();
        Ok(false)
    }

    /// Most members are a field of the schema with an ASCII string. This reads one in a single step with the comma
    /// after it, and leaves any other alone.
    #[inline(always)]
    fn common_member(&mut self) -> Option<()> {
        let rest = self.rest();
        let rest = rest.strip_prefix(b"\n").unwrap_or(rest);
        let key = rest.get(spaces(rest)..)?.strip_prefix(b"\"")?;
        let (key, rest) = key.split_at_checked(printable(key, b'"', b'\\'))?;
        let ([b'"', b':', b' ', b'"', value @ ..] | [b'"', b':', b'"', value @ ..]) = rest else { return None };
        let length = printable(value, b'"', b'\\');
        let after = value.get(length..)?.strip_prefix(b"\",")?;
        self.builder.field(key).then_some(())?;
        self.builder.ascii(Tag::String, value, length);
        self.at = self.bytes.len() - after.len();
        Some(())
    }

    /// `managedFields` holds no list, so its end is the next bracket. Where that looks wrong, it is parsed instead.
    fn pass_over_list(&mut self) -> bool {
        let inside = &self.rest()[1..];
        let Some(end) = memchr::memchr2(b'[', b']', inside) else { return false };
        let (before, after) = (inside[..end].trim_ascii_end(), inside[end + 1..].trim_ascii_start());
        let closes = inside[end] == b']' && before.ends_with(b"}") && matches!(after.first(), Some(b',' | b'}'));
        if closes {
            self.at += end + 2;
            self.trimmed = true;
        }
        closes
    }

    pub fn value(&mut self) -> Result<(), Stop> {
        match self.peek()? {
            b'"' => {
                let text = self.string()?;
                self.builder.scalar(Tag::String, &text);
            }
            b'{' => {
                self.open(Tag::Map)?;
                self.members(false)?;
            }
            b'[' => {
                self.open(Tag::List)?;
                while self.peek()? != b']' {
                    self.value()?;
                    self.separator(b']')?;
                }
                self.at += 1;
                self.builder.close();
            }
            _ => match scalar::plain(self.word("a value")?) {
                (Tag::String, text) if !text.starts_with("***") => return Err(Stop::Invalid("a value")),
                (tag, text) => self.builder.scalar(tag, &text),
            },
        }
        Ok(())
    }

    /// A number, a keyword, a bare key or a collector's mask.
    fn word(&mut self, expected: &'static str) -> Result<&'a str, Stop> {
        let rest = self.rest();
        let length = rest
            .iter()
            .position(|byte| !byte.is_ascii_alphanumeric() && !b"-+._/*".contains(byte))
            .ok_or(Stop::Ended)?;
        self.at += length;
        std::str::from_utf8(&rest[..length]).ok().filter(|word| !word.is_empty()).ok_or(Stop::Invalid(expected))
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Stop> {
        let rest = self.rest();
        let stop = match 1 + printable(&rest[1..], b'"', b'\\') {
            ascii if rest.get(ascii) == Some(&b'"') => ascii,
            _ => 1 + memchr::memchr3(b'"', b'\\', b'\n', &rest[1..]).ok_or(Stop::Ended)?,
        };
        if let (b'"', Ok(text)) = (rest[stop], std::str::from_utf8(&rest[1..stop])) {
            self.at += stop + 1;
            return Ok(text.into());
        }
        if rest[stop] == b'\n' {
            return Err(Stop::Invalid("a closing quote"));
        }
        let length = scalar::quoted_length(rest).ok_or(Stop::Ended)?;
        let quoted = String::from_utf8_lossy(&rest[..length]);
        let text = scalar::unquote(&quoted).map(Cow::into_owned).or_else(|| with_surrogates(&quoted));
        self.at += if text.is_some() { length } else { 0 };
        text.map(Cow::Owned).ok_or(Stop::Invalid("a valid escape"))
    }
}

/// A string with escaped halves of characters. A lone half, as a cut message may end in, becomes U+FFFD.
fn with_surrogates(quoted: &str) -> Option<String> {
    let escapes = pattern!(r"(?i-u)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)");
    let whole =
        |found: &regex::Captures| if found.get(1).is_some() { "\u{fffd}".to_owned() } else { found[0].to_owned() };
    serde_json::from_str(&escapes.replace_all(quoted, whole)).ok()
}
