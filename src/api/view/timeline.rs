//! The timeline. Positions along it run from 0 to 1 across the view.

use super::{Scope, When};
use crate::api::axis::Axis;
use crate::model::health::Health;
use crate::model::time::Time;

plain_data! {
    pub struct ChartQuery {
        pub scope: Scope,
        /// Whether pods stand under their nodes, and not under their namespaces and workloads.
        pub by_node: bool,
        /// The ids of lanes that are not as open or closed as they start. With `*`, all start closed.
        pub toggled: Vec<String>,
        pub range: Option<(Time, Time)>,
        /// The key of the object to keep to, or empty.
        pub around: String,
        /// The key of the object whose lane is sought, or empty.
        pub lane: String,
        /// In pixels.
        pub width: usize,
    }

    /// The events in one slice of a histogram.
    #[derive(Copy)]
    pub struct Bin {
        pub normal: u32,
        /// Warnings that are over.
        pub over: u32,
        /// Warnings that still count at capture.
        pub active: u32,
    }

    /// The time that something spent in one state.
    pub struct Bar {
        pub from: f32,
        pub to: f32,
        pub state: String,
        pub health: Health,
        /// Whether one of its ends is only roughly known.
        pub uncertain: bool,
        pub start: When,
    }

    /// The events in one slice of a lane, drawn as the worst of them.
    pub struct Mark {
        /// Where a repeated or uncertain event starts.
        pub from: f32,
        pub at: f32,
        pub count: i64,
        pub repeated: bool,
        /// Whether there is room for the count before it.
        pub is_counted: bool,
        pub uncertain: bool,
        pub health: Health,
        /// A line for each of the first events.
        pub text: String,
        pub when: When,
    }

    /// Where a revision of a workload began to roll out.
    pub struct RolloutMark {
        pub at: f32,
        pub revision: i64,
        /// Whether there is room for the revision before it.
        pub is_labelled: bool,
        pub uncertain: bool,
        /// A line for each of the first fields that it changed.
        pub text: String,
        pub when: When,
    }

    /// The errors that a lane's logs have in some minutes.
    pub struct ErrorRate {
        pub from: f32,
        pub to: f32,
        /// From 0 to 1.
        pub height: f32,
        pub text: String,
        pub start: When,
    }

    /// What a lane stands for.
    #[derive(Copy)]
    pub enum LaneOf {
        #[default]
        Other,
        Pod,
        /// Its lane has the key of its pod.
        Container,
    }

    pub struct Lane {
        pub of: LaneOf,
        /// What names it in [`ChartQuery::toggled`].
        pub id: String,
        /// The key of its object. Empty where it has none.
        pub key: String,
        pub kind: String,
        pub name: String,
        /// What its name shares with that of the lane above, and so loses first.
        pub shared_start: String,
        pub depth: usize,
        /// Where it has lanes inside it, whether they are shown.
        pub open: Option<bool>,
        pub health: Health,
        pub inferred: bool,
        /// Whether its object was gone at capture: an earlier incarnation, or one that only an older bundle holds.
        pub former: bool,
        /// The name of its object's finding.
        pub finding: String,
        pub bars: Vec<Bar>,
        pub marks: Vec<Mark>,
        pub rollouts: Vec<RolloutMark>,
        pub errors: Vec<ErrorRate>,
    }

    pub struct Chart {
        pub axis: Axis,
        /// The times at the two edges of the view.
        pub range: (Time, Time),
        pub lanes: Vec<Lane>,
        /// The position of the first of `lanes` among all `length` lanes.
        pub offset: usize,
        pub length: usize,
        /// The position of the lane that was sought.
        pub sought: Option<usize>,
        /// Of the whole axis, whatever the range.
        pub histogram: Vec<Bin>,
        /// What is wrong with the filter.
        pub hint: String,
    }
}
