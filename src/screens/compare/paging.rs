//! Long lists come a page at a time, and end in a button for the rest.

use crate::api::view::{ComparedPart, PartName};
use crate::model::words;

/// The most rows that one press adds.
const LATER_PAGE: usize = 300;
/// A button is not worth fewer rows than these.
const LEAST_REST: usize = 3;

/// The rows from `offset`, and a part that offers those after them. At first, `first_page` of them show.
pub fn page<T>(rows: &[T], id: String, offset: usize, first_page: usize) -> (&[T], ComparedPart) {
    let rest = rows.get(offset..).unwrap_or_default();
    let length = if offset == 0 { first_page } else { LATER_PAGE };
    if rest.len() < length + LEAST_REST {
        return (rest, ComparedPart::default());
    }
    let all = words::grouped(rows.len() as u64);
    let label = if rest.len() - length < LATER_PAGE + LEAST_REST {
        format!("Show all {all}")
    } else {
        format!("Show {LATER_PAGE} more of {all}")
    };
    (
        &rest[..length],
        ComparedPart { more: Some((label, PartName { id, offset: offset + length })), ..ComparedPart::default() },
    )
}
