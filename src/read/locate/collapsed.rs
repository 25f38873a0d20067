//! Finds a field in YAML that lost its line breaks: the text has its keys in the order of the tree.

use memchr::memmem;

use crate::model::path::Segment;
use crate::model::tree::Value;

pub fn find(text: &[u8], root: Value, segments: &[Segment]) -> Option<usize> {
    let mut value = root;
    let mut keyed = None;
    for segment in segments {
        value = segment.follow(value);
        if value.exists() && matches!(segment, Segment::Key(_)) {
            keyed = Some(value);
        }
    }
    let field = keyed?;
    let earlier =
        root.descendants().take_while(|other| !other.is_same(field)).filter(|other| other.key() == field.key());
    // A key of `managedFields` follows `f:`, and not a space.
    let is_key = |at: &usize| at.checked_sub(1).is_none_or(|before| text[before].is_ascii_whitespace());
    memmem::find_iter(text, &format!("{}:", field.key())).filter(is_key).nth(earlier.count())
}
