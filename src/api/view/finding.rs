//! One finding, wherever it is shown.

use super::{Cell, Place, When};
use crate::model::health::Health;
use crate::model::sentence::Sentence;
use crate::model::time::Time;

plain_data! {
    /// An object as a box in a drawing.
    pub struct Tile {
        pub kind: String,
        /// With its health and its key.
        pub name: Cell,
        /// How it is doing, in a word or two.
        pub note: String,
    }

    /// Some objects that belong together.
    pub struct Tiles {
        pub shown: Vec<Tile>,
        /// The number of the others.
        pub more: usize,
    }

    /// One piece of evidence, which stands for all that say the same of replicas.
    pub struct Proof {
        /// Whose it is, and what it shows.
        pub title: String,
        /// The log's line, the event's message, or the field with its value.
        pub excerpt: String,
        /// Its file, and how many others are like it.
        pub source: String,
        pub when: Option<When>,
        pub place: Place,
    }

    pub struct FindingView {
        /// Its rank among the dump's findings.
        pub index: usize,
        /// What names it in a link.
        pub id: String,
        /// The rule, with the cause where one is known.
        pub name: String,
        /// One word for state and severity together.
        pub label: String,
        pub health: Health,
        pub active: bool,
        pub headline: Sentence,
        /// The most telling of its details, for while it is closed.
        pub gist: Sentence,
        /// Those that neither the chain nor the proofs show.
        pub details: Vec<Sentence>,
        /// The field that changed just before, with its value before and after.
        pub change: Option<(String, String, String)>,
        /// What the rule looks for.
        pub explanation: String,
        /// The object to fix.
        pub subject: Cell,
        /// How many pods, workloads and services suffer.
        pub spread: String,
        /// From the root to the symptoms. Objects that only failed alike are one step.
        pub chain: Vec<Tiles>,
        pub proofs: Vec<Proof>,
        /// The first of the `consequence_count` findings that were folded into it: each one's subject and headline.
        pub consequences: Vec<(Cell, Sentence)>,
        pub consequence_count: usize,
        /// The objects and the logs to open next.
        pub next_objects: Vec<Cell>,
        pub next_logs: Vec<(String, Place)>,
        /// Commands for what the dump lacks, or for the fix.
        pub next: Vec<String>,
        /// When it began, and the latest time that it broke.
        pub since: Option<When>,
        pub broke: Option<When>,
        /// That of its subject's file.
        pub capture: Option<Time>,
        /// The key of the object whose lane shows it best.
        pub lane: String,
    }
}
