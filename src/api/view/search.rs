//! What a search for an object finds.

use super::Cell;

plain_data! {
    pub struct Suggestion {
        pub object: Cell,
        pub kind: String,
        /// The field by which it was found, or else its namespace.
        pub context: String,
    }
}
