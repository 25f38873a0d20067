//! The Overview, and the frame around every screen.

use super::{Bin, FindingView, List};
use crate::api::axis::Axis;
use crate::model::health::Health;

/// What to ask for where a paste tells nothing.
pub const FIRST_COMMAND: &str = "kubectl get pods,events -A";

plain_data! {
    /// What the frame shows.
    pub struct Summary {
        /// The length of each list that has a screen.
        pub counts: Vec<(List, usize)>,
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

    pub struct Overview {
        pub verdict: String,
        pub health: Health,
        /// Names and values, such as the capture time.
        pub facts: Vec<(String, String)>,
        /// Active warnings and worse; active notes; what is over. Each has its first findings and its full number.
        pub groups: [(Vec<FindingView>, usize); 3],
        pub axis: Axis,
        pub histogram: Vec<Bin>,
        /// Each namespace with its number of pods of each health, worst first.
        pub namespaces: Vec<(String, Vec<(Health, usize)>)>,
        pub more_namespaces: usize,
        /// What is wrong with the filter.
        pub hint: String,
    }
}
