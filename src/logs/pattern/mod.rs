//! Groups records that say the same thing.
//!
//! A record's pattern is its message with ids, numbers, names and addresses masked. It follows from the record
//! alone, so it can stand in a link or a filter. A name that is an ordinary word shows only beside other patterns, so
//! a list of them is [`widen`]ed at the end. Neither step depends on the order of records.

mod mask;
mod tally;
mod widen;
mod word;

pub use mask::Masker;
pub use tally::{Counted, Patterns, Tally};
pub use widen::{covers, widen};

/// Stands in a pattern for what varies.
pub const MASK: &str = "<*>";
