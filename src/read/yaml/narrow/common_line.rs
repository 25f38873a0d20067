//! The usual line of kubectl's YAML: a key, and a plain or quoted ASCII value that ends with the line.

use crate::model::tree::Tag;
use crate::read::scan::{printable, spaces};
use crate::read::yaml::scalar;

#[derive(PartialEq)]
pub enum Shortcut {
    Taken,
    NotTaken,
}

pub struct CommonLine<'a> {
    pub key: &'a [u8],
    pub tag: Tag,
    /// The rest of the document, which lets a short value be copied in one piece of fixed size.
    pub from_value: &'a [u8],
    pub value_length: usize,
    pub from_next_line: &'a [u8],
    pub next_column: usize,
}

impl<'a> CommonLine<'a> {
    /// `text` starts at the key, which stands in `column`.
    #[inline(always)]
    pub fn read(text: &'a [u8], column: usize) -> Option<Self> {
        const COLON: u8 = b':';
        let key_length = printable(text, COLON, COLON);
        let (key, after_key) = text.split_at_checked(key_length)?;
        let (tag, from_value, value_length, from_next_line) = match after_key.strip_prefix(b": ")? {
            [b'"', from_value @ ..] => {
                let length = printable(from_value, b'"', b'\\');
                (Tag::String, from_value, length, from_value.get(length..)?.strip_prefix(b"\"\n")?)
            }
            from_value => {
                let (value, after) = from_value.split_at_checked(printable(from_value, COLON, b'#'))?;
                (scalar::obvious_tag(value)?, from_value, value.len(), after.strip_prefix(b"\n")?)
            }
        };
        let next_column = spaces(from_next_line);
        let is_next_line_blank = *from_next_line.get(next_column)? <= b' ';
        let may_go_on = next_column > column || is_next_line_blank;
        (!may_go_on).then_some(Self { key, tag, from_value, value_length, from_next_line, next_column })
    }
}
