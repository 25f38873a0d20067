//! Cleans the text of a whole dump. Unlike a redacted report, the result must still parse, link and diagnose, so each
//! stand-in has the form of its original, and the signs around it stay.
//!
//! A [`Survey`] of all the text comes first, since a name may be used long before anything tells what it is. The
//! [`Cleaner`] that it gives then marks what must go, with the finders of [`super::redact`]. Those are regular
//! expressions, far too slow for gigabytes, so they run only on words not met before and at a few cues.

mod addresses;
mod certificate;
mod clusters;
mod columns;
mod encoded;
mod learned;
mod literals;
mod mark;
mod names;
mod networks;
mod pem;
mod quotes;
mod scan;
mod secret_text;
mod stand_ins;
mod stretches;
mod survey;
mod values;
mod words;

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;

use self::certificate::Certificates;
use self::encoded::Decoded;
pub use self::mark::Category;
use self::mark::{Edit, Mark, What};
pub use self::networks::is_private;
use self::scan::Scanner;
pub use self::stand_ins::{Pair, StandIns};
pub use self::stretches::{Stretch, stretches};
pub use self::survey::Survey;
use super::redact::escapes::{self, Unescaped};

/// Base64 inside base64 is looked into this deep, and then replaced unseen.
const DEEPEST_ENCODING: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Free,
    /// It has tables, whose columns must stay in line.
    Columns,
}

/// A part of a file.
pub struct Chunk<'a> {
    pub bytes: &'a [u8],
    pub offset: u64,
    /// Those of the whole file.
    pub stretches: &'a [Stretch],
    pub layout: Layout,
}

pub struct Cleaner {
    scanner: Scanner,
    pub stand_ins: StandIns,
    certificates: Certificates,
    /// How many encodings lie around the text that is being cleaned.
    depth: usize,
}

impl Cleaner {
    pub fn chunk<'a>(&mut self, chunk: &Chunk<'a>) -> Cow<'a, [u8]> {
        let text = words::as_text(chunk.bytes);
        let mut edits = self.edits(&text, stretches::marks(&text, chunk.offset, chunk.stretches));
        if edits.is_empty() {
            return Cow::Borrowed(chunk.bytes);
        }
        if chunk.layout == Layout::Columns {
            columns::keep_in_line(&text, &mut edits);
        }
        Cow::Owned(mark::apply(chunk.bytes, &edits))
    }

    pub fn text(&mut self, text: &str) -> String {
        let edits = self.edits(text, Vec::new());
        String::from_utf8_lossy(&mark::apply(text.as_bytes(), &edits)).into_owned()
    }

    /// A name at a time, so that no stand-in takes a slash along or brings one in.
    pub fn path(&mut self, path: &str) -> String {
        path.split('/').map(|name| self.text(name).replace(['/', '\0'], "_")).join("/")
    }

    /// How many certificates and requests for one have been left out so far, because they carry a name.
    pub fn certificates_left_out(&self) -> usize {
        self.certificates.left_out
    }

    /// In order, and apart from one another.
    fn edits(&mut self, text: &str, mut marks: Vec<Mark>) -> Vec<Edit> {
        marks.append(&mut self.marks(text));
        mark::sort(&mut marks);
        let mut edits = Vec::new();
        let mut done = 0;
        for Mark { range, what } in marks {
            if range.end <= done || range.is_empty() {
                continue;
            }
            // What is left of a mark that another overlaps has lost its form.
            let what = if range.start < done { What::Secret(Category::Credential) } else { what };
            let range = range.start.max(done)..range.end;
            let Some(stand_in) = self.stand_in(what, &text[range.clone()], &text[range.end..]) else { continue };
            done = range.end;
            if stand_in != text[range.clone()] {
                edits.push(Edit { range, text: stand_in });
            }
        }
        edits
    }

    fn marks(&mut self, text: &str) -> Vec<Mark> {
        let unescaped = Unescaped::of(text);
        let plain = unescaped.as_ref().map_or(text, Unescaped::text);
        let mut marks = self.armoured_marks(plain);
        self.scanner.scan(plain, &mut marks);
        if let Some(unescaped) = &unescaped {
            for mark in &mut marks {
                mark.range = unescaped.original_range(&mark.range);
                if matches!(mark.what, What::Secret(_)) {
                    mark.range.end = values::end_of_parameter(text, &mark.range);
                }
            }
        }
        marks
    }

    /// `None` where the mark turns out to claim nothing, so that those inside it count.
    fn stand_in(&mut self, what: What, original: &str, after: &str) -> Option<String> {
        let plain = escapes::undone(original);
        Some(match what {
            What::Secret(category) => self.stand_ins.secret(category, &plain),
            What::SecretData => self.secret_data(&plain),
            What::Name(category) => self.stand_ins.name(category, &plain),
            What::Address => self.stand_ins.address(&plain, addresses::prefix_length(after))?,
            What::Encoded(decoded) => return self.encoded(&decoded, original),
            What::Overwritten(text) => text,
            What::Harmless => original.into(),
        })
    }

    /// A value under a Secret's `data`. Of certificates the dates stay, since a diagnosis may rest on them.
    fn secret_data(&mut self, digits: &str) -> String {
        let decoded = encoded::decode(digits).and_then(|bytes| String::from_utf8(bytes).ok());
        let value = decoded.as_deref().unwrap_or(digits);
        let stand_in = self.stand_ins.plain_secret(Category::Secret, value);
        STANDARD.encode(self.certificates_alone(value).unwrap_or(stand_in))
    }

    fn encoded(&mut self, decoded: &Decoded, original: &str) -> Option<String> {
        if self.depth >= DEEPEST_ENCODING {
            return Some(STANDARD.encode(self.stand_ins.plain_secret(Category::Credential, original)));
        }
        self.depth += 1;
        let cleaned = self.text(&decoded.text);
        self.depth -= 1;
        if cleaned != decoded.text {
            return Some(decoded.encode_alike(&cleaned));
        }
        // A short word may decode by chance.
        (original.len() >= encoded::SURE_DIGITS).then(|| original.into())
    }
}
