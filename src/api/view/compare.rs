//! The comparison of two dumps.

use super::FindingView;

plain_data! {
    /// An object that was added, removed or changed.
    pub struct Change {
        pub what: String,
        pub reference: String,
        /// The path of each changed field, its value before and its value after.
        pub fields: Vec<(String, String, String)>,
    }

    /// The changes of one workload with its pods and services, or of one other object.
    pub struct ChangeGroup {
        pub title: String,
        pub headline: String,
        pub changes: Vec<Change>,
    }

    pub struct Comparison {
        /// Of the earlier dump and of the later one.
        pub titles: (String, String),
        /// New, resolved and persisting.
        pub findings: [Vec<FindingView>; 3],
        /// Of the earlier dump and of the later one.
        pub unconfirmed: [Vec<FindingView>; 2],
        /// The first of `group_count` groups.
        pub groups: Vec<ChangeGroup>,
        pub group_count: usize,
        /// What could not be compared.
        pub note: String,
    }
}

/// The headings of [`Comparison::unconfirmed`].
pub const UNCONFIRMED: [&str; 2] =
    ["Only before, and the later dump cannot tell", "Only after, and the earlier dump cannot tell"];
