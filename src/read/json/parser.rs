//! Parses JSON straight into a tree. Unlike `serde_json` it can stop at a list's items, pass over `managedFields`
//! without reading them, and take KYAML's bare keys, trailing commas and folded strings.

use std::borrow::Cow;

use crate::model::limits;
use crate::model::pattern::pattern;
use crate::model::tree::{Builder, Tag};
use crate::read::items::ManagedFieldsUse;
use crate::read::scan::{printable, spaces};
use crate::read::yaml::scalar;

/// How troubleshoot.sh's mask, `***HIDDEN***`, starts. It may stand without quotes.
const MASK_START: &str = "***";

/// Why the parser gave no value.
pub enum Stop {
    /// The text ran out.
    Ended,
    Expected(&'static str),
    TooDeep,
}

/// Where the reading of an object's members ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MembersEnd {
    ClosingBrace,
    /// Just inside the array of a list's `items`.
    Items,
}

pub struct JsonParser<'a> {
    bytes: &'a [u8],
    /// The next byte to read.
    pub at: usize,
    builder: &'a mut Builder,
    managed_fields: ManagedFieldsUse,
    /// Whether any `managedFields` was passed over.
    pub trimmed: bool,
}

impl<'a> JsonParser<'a> {
    pub fn new(bytes: &'a [u8], builder: &'a mut Builder, managed_fields: ManagedFieldsUse) -> Self {
        Self { bytes, at: 0, builder, managed_fields, trimmed: false }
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

    /// Reads a top-level object up to its end, or up to the first of its `items`.
    pub fn document_start(&mut self) -> Result<MembersEnd, Stop> {
        self.open(Tag::Map)?;
        self.members(MembersEnd::Items)
    }

    /// Reads the members that follow `items`.
    pub fn document_end(&mut self) -> Result<MembersEnd, Stop> {
        self.builder.open(Tag::Map);
        self.separator(b'}')?;
        self.members(MembersEnd::ClosingBrace)
    }

    fn open(&mut self, tag: Tag) -> Result<(), Stop> {
        self.at += 1;
        self.builder.open(tag);
        if self.builder.depth() > limits::NESTING { Err(Stop::TooDeep) } else { Ok(()) }
    }

    fn close(&mut self) {
        self.at += 1;
        self.builder.close();
    }

    /// Passes the comma after a value, or stops before the bracket that closes its collection.
    fn separator(&mut self, closer: u8) -> Result<(), Stop> {
        match self.peek()? {
            b',' => self.at += 1,
            byte if byte == closer => {}
            _ => return Err(Stop::Expected("a comma or a closing bracket")),
        }
        Ok(())
    }

    /// Reads up to `earliest_end` where the object has it, else up to the closing brace.
    fn members(&mut self, earliest_end: MembersEnd) -> Result<MembersEnd, Stop> {
        loop {
            while self.common_member().is_some() {}
            let key = match self.peek()? {
                b'}' => break,
                b'"' => self.string()?,
                _ => self.word("a key")?.into(),
            };
            if self.peek()? != b':' {
                return Err(Stop::Expected("a colon"));
            }
            self.at += 1;
            let opens_list = self.peek()? == b'[';
            if opens_list && earliest_end == MembersEnd::Items && key == "items" {
                self.at += 1;
                return Ok(MembersEnd::Items);
            }
            let is_unwanted = opens_list && self.managed_fields == ManagedFieldsUse::PassOver && key == "managedFields";
            if is_unwanted && let Some(length) = flat_list_length(self.rest()) {
                self.at += length;
                self.trimmed = true;
            } else {
                self.builder.key(&key);
                self.value()?;
            }
            self.separator(b'}')?;
        }
        self.close();
        Ok(MembersEnd::ClosingBrace)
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
        if !self.builder.try_schema_key(key) {
            return None;
        }
        self.builder.ascii(Tag::String, value, length);
        self.at = self.bytes.len() - after.len();
        Some(())
    }

    pub fn value(&mut self) -> Result<(), Stop> {
        match self.peek()? {
            b'"' => {
                let text = self.string()?;
                self.builder.scalar(Tag::String, &text);
            }
            b'{' => {
                self.open(Tag::Map)?;
                self.members(MembersEnd::ClosingBrace)?;
            }
            b'[' => {
                self.open(Tag::List)?;
                while self.peek()? != b']' {
                    self.value()?;
                    self.separator(b']')?;
                }
                self.close();
            }
            _ => match scalar::plain(self.word("a value")?) {
                (Tag::String, text) if !text.starts_with(MASK_START) => return Err(Stop::Expected("a value")),
                (tag, text) => self.builder.scalar(tag, &text),
            },
        }
        Ok(())
    }

    /// A number, a keyword, a bare key or a collector's mask.
    fn word(&mut self, expected: &'static str) -> Result<&'a str, Stop> {
        let rest = self.rest();
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"-+._/*".contains(byte);
        let length = rest.iter().position(|byte| !is_in_word(byte)).ok_or(Stop::Ended)?;
        self.at += length;
        match std::str::from_utf8(&rest[..length]) {
            Ok(word) if !word.is_empty() => Ok(word),
            _ => Err(Stop::Expected(expected)),
        }
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Stop> {
        let inside = &self.rest()[1..];
        let mut length = printable(inside, b'"', b'\\');
        if inside.get(length) != Some(&b'"') {
            length = memchr::memchr3(b'"', b'\\', b'\n', inside).ok_or(Stop::Ended)?;
        }
        match (inside[length], std::str::from_utf8(&inside[..length])) {
            (b'"', Ok(text)) => {
                self.at += length + r#""""#.len();
                Ok(text.into())
            }
            (b'\n', _) => Err(Stop::Expected("a closing quote")),
            _ => self.escaped_string().map(Cow::Owned),
        }
    }

    /// A string with escapes or invalid bytes. YAML's escapes take in KYAML's, and nearly all of JSON's.
    fn escaped_string(&mut self) -> Result<String, Stop> {
        let rest = self.rest();
        let length = scalar::quoted_length(rest).ok_or(Stop::Ended)?;
        let quoted = String::from_utf8_lossy(&rest[..length]);
        let text = scalar::unquote(&quoted).map(Cow::into_owned).or_else(|| unquote_surrogates(&quoted));
        let text = text.ok_or(Stop::Expected("a valid escape"))?;
        self.at += length;
        Ok(text)
    }
}

/// The length of the list of objects at the start, on the guess that it holds no other list, as `managedFields` does
/// not. `None` where the next bracket does not look like its end.
fn flat_list_length(text: &[u8]) -> Option<usize> {
    let bracket = 1 + memchr::memchr2(b'[', b']', text.get(1..)?)?;
    let follows_object = text[..bracket].trim_ascii_end().ends_with(b"}");
    let ends_member = matches!(text[bracket + 1..].trim_ascii_start().first(), Some(b',' | b'}'));
    (text[bracket] == b']' && follows_object && ends_member).then_some(bracket + 1)
}

/// A string with escaped halves of characters. A lone half, as a cut message may end in, becomes U+FFFD.
fn unquote_surrogates(quoted: &str) -> Option<String> {
    // An escaped backslash and a whole pair are matched too, so that no part of them is taken for a lone half.
    let escapes = pattern!(r"(?i-u)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(?<lone>\\ud[89a-f]\w\w)");
    let mended = escapes.replace_all(quoted, |escape: &regex::Captures| match escape.name("lone") {
        Some(_) => char::REPLACEMENT_CHARACTER.to_string(),
        None => escape[0].to_owned(),
    });
    serde_json::from_str(&mended).ok()
}
