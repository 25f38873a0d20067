//! The Overview, and the frame around every screen.

use super::{Cell, FindingView, List, Tiles};
use crate::api::axis::Axis;
use crate::model::health::Health;
use crate::model::sentence::Sentence;
use crate::model::time::Time;

/// What to ask for where a paste tells nothing.
pub const FIRST_COMMAND: &str = "kubectl get pods,events -A";

plain_data! {
    /// What the frame shows.
    pub struct Summary {
        /// For each list that has a screen, the number of its stated items and of its inferred ones.
        pub counts: Vec<(List, usize, usize)>,
        /// The names of the screens that the dump cannot fill.
        pub empty_screens: Vec<String>,
        /// The newest capture, or 0 where the dump has no date.
        pub captured: Time,
        pub namespaces: Vec<String>,
        pub title: String,
        pub logs: usize,
        /// The number of active faults.
        pub active: usize,
        pub health: Health,
        pub anything_read: bool,
        /// Whether it is made of pastes alone, so that more may be wanted.
        pub is_pasted: bool,
        /// What to paste next, where no fault was found and the pastes cannot rule one out.
        pub wanted: Option<String>,
        /// The path of each file that was not read whole, with the cause.
        pub problems: Vec<(String, String)>,
    }

    /// What happened at one place of the strip.
    pub struct Beginning {
        /// From 0 to 1.
        pub at: f32,
        pub time: Time,
        pub health: Health,
        /// What is written beside the mark.
        pub label: String,
        /// A line for each of the first things that it stands for.
        pub text: String,
        /// The index of the finding that it opens.
        pub finding: Option<usize>,
        /// The key of its object.
        pub key: String,
    }

    /// Counts in slices of equal width, and the part of each that still counts at capture.
    pub struct Rate {
        pub title: String,
        pub total: u64,
        pub all: Vec<u32>,
        pub active: Vec<u32>,
    }

    /// The incident along one axis of time.
    pub struct Strip {
        pub axis: Axis,
        /// Each row of marks, with its title.
        pub beginnings: Vec<(String, Vec<Beginning>)>,
        /// Warnings, or all events where none is one.
        pub events: Rate,
        pub log_errors: Rate,
    }

    /// What one file of a small dump shows.
    pub struct FileStory {
        pub name: Cell,
        pub sentences: Vec<Sentence>,
        pub objects: Tiles,
    }

    pub struct Overview {
        pub verdict: String,
        pub health: Health,
        /// What an all-clear could not check.
        pub caveat: String,
        /// The cluster's health, in a few words for each of its parts.
        pub cluster: Vec<Cell>,
        pub strip: Strip,
        /// Active warnings and worse; active notes; what is over. Each has its first findings and its full number.
        pub groups: [(Vec<FindingView>, usize); 3],
        /// The number of findings that the filter and the namespace leave out.
        pub hidden: usize,
        pub files: Vec<FileStory>,
        /// Names and values, such as the capture time.
        pub facts: Vec<(String, Sentence)>,
        /// Each namespace with its number of pods of each health, worst first.
        pub namespaces: Vec<(String, Vec<(Health, usize)>)>,
        pub more_namespaces: usize,
        /// What is wrong with the filter.
        pub hint: String,
    }
}
