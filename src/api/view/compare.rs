//! The comparison of two dumps. It has no cap, so the page asks for a part when that is opened.

use super::{Cell, Place, Scope};
use crate::api::choices::Noise;
use crate::api::protocol::Side;
use crate::model::sentence::Sentence;
use crate::model::time::Time;

/// Stands before the file's name in a [`Place`] of the dump that is only compared with.
pub const COMPARED_FILE: &str = "compared:";

plain_data! {
    pub struct ComparisonQuery {
        pub noise: Noise,
        pub earlier: Side,
        pub scope: Scope,
    }

    pub struct Comparison {
        /// Of the earlier dump and of the later one.
        pub titles: (String, String),
        /// That the clusters differ, where they do.
        pub warning: String,
        pub verdict: String,
        /// How much the filter hides, or what is wrong with it.
        pub hint: String,
        pub sections: Vec<ComparedSection>,
    }

    pub struct ComparedSection {
        pub title: String,
        pub remark: String,
        pub content: ComparedPart,
    }

    /// What a section or an opened fold holds, in the order in which it is shown.
    pub struct ComparedPart {
        pub prose: Vec<Sentence>,
        pub fields: Vec<MarkedField>,
        pub lines: Vec<ComparedLine>,
        pub folds: Vec<ComparedFold>,
        /// The finding that it tells of, by its dump and its rank there.
        pub finding: Option<(Side, usize)>,
        /// The label of a button, and the part that it adds.
        pub more: Option<(String, PartName)>,
        /// What the times in its sentences count back from.
        pub capture: Option<Time>,
    }

    pub struct PartName {
        /// It stands in links, among the folds that were toggled.
        pub id: String,
        /// The number of its rows that are shown already.
        pub offset: usize,
    }

    /// One row that opens.
    pub struct ComparedFold {
        pub id: String,
        pub label: Cell,
        pub name: String,
        pub text: Sentence,
        /// Only a fold that starts open comes with it.
        pub content: Option<ComparedPart>,
    }

    pub struct ComparedLine {
        pub label: Cell,
        pub link: ComparedLink,
        pub remark: String,
    }

    /// Words that open an object of the open dump, or a stretch of either dump's text, or nothing.
    pub struct ComparedLink {
        pub text: String,
        pub key: Option<String>,
        pub place: Option<Place>,
    }

    pub struct MarkedField {
        pub name: ComparedLink,
        pub before: Vec<Stretch>,
        pub after: Vec<Stretch>,
    }

    /// A part of a value, which the other dump's value has too or lacks.
    pub struct Stretch {
        pub text: String,
        pub differs: bool,
    }
}
