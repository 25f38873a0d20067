//! What became of a dump in its clean copy.

/// The titles over [`CleanSummary::counts`].
pub const CLEAN_COUNT_TITLES: [&str; 3] = ["Replaced", "Different", "Places"];

plain_data! {
    pub struct CleanSummary {
        /// The name to save the copy under, which tells nothing of the dump.
        pub file_name: String,
        pub headline: String,
        /// A row for each category.
        pub counts: Vec<[String; 3]>,
        /// Each path with a sentence on what of it is not in the copy.
        pub left_out: Vec<(String, String)>,
        /// The limits that were reached.
        pub notes: Vec<String>,
    }
}
