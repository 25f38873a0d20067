//! One finding, wherever it is shown.

use super::{Cell, Place, When};
use crate::model::health::Health;
use crate::model::sentence::Sentence;

plain_data! {
    pub struct FindingView {
        /// Its rank among the dump's findings.
        pub index: usize,
        /// The rule, with the cause where one is known.
        pub name: String,
        /// One word for state and severity together.
        pub label: String,
        pub health: Health,
        pub active: bool,
        pub headline: Sentence,
        pub details: Vec<Sentence>,
        /// The field that changed just before, with its value before and after.
        pub change: Option<(String, String, String)>,
        /// What the rule looks for.
        pub explanation: String,
        /// The object to fix.
        pub subject: Cell,
        /// From cause to effect.
        pub chain: Vec<String>,
        /// The first of the `affected_count` objects that suffer.
        pub affected: Vec<Cell>,
        pub affected_count: usize,
        /// What each piece of evidence shows, and where it stands.
        pub evidence: Vec<(String, Place)>,
        /// The first of the `consequence_count` findings that were folded into it: each one's subject and headline.
        pub consequences: Vec<(Cell, Sentence)>,
        pub consequence_count: usize,
        /// The objects and the logs to open next.
        pub next_objects: Vec<Cell>,
        pub next_logs: Vec<(String, Place)>,
        /// Commands for what the dump lacks, or for the fix.
        pub next: Vec<String>,
        /// The latest time that it broke.
        pub broke: Option<When>,
    }
}
