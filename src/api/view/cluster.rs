//! The Cluster screen. Positions in a drawing run from 0 to 1.

use super::{Bar, Cell, Section, When};

plain_data! {
    /// One stretch of time in a chart.
    pub struct Pillar {
        pub from: f32,
        pub to: f32,
        pub height: f32,
        pub start: When,
        pub text: String,
    }

    /// One subject, such as etcd.
    pub struct ClusterPart {
        /// Its title also names it among the toggled ids.
        pub table: Section,
        /// How it is, in a few words.
        pub status: Cell,
        pub remarks: Vec<String>,
        /// The words of the button that shows all its rows, or fewer again. Empty where it has few.
        pub toggle: String,
        /// For each row, if any has them.
        pub bars: Vec<Vec<Bar>>,
        pub chart: Vec<Pillar>,
        /// The times at the edges of the bars or the chart.
        pub span: Option<(When, When)>,
    }

    pub struct ClusterPage {
        pub parts: Vec<ClusterPart>,
        /// What was not collected, and whether the dump holds further clusters.
        pub remarks: Vec<String>,
    }
}
