//! What a search for an object, or through the logs, finds.

use super::{Cell, Place, Span};

plain_data! {
    pub struct Suggestion {
        pub object: Cell,
        pub kind: String,
        /// The field by which it was found, or else its namespace.
        pub context: String,
    }

    pub struct LogHit {
        pub place: Place,
        /// Counted from the log's first line.
        pub line: u64,
        /// The part of the line around the match.
        pub spans: Vec<Span>,
    }
}
