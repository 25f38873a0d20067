//! What the one-page report says.

use serde::{Deserialize, Serialize};

use crate::report::finding::Finding;

/// The faults that fit on the page. The others are counted.
pub const LEADING_FAULTS: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct Brief {
    pub title: String,
    pub verdict: String,
    pub facts: Vec<(String, String)>,
    pub notes: String,
    pub faults: Vec<Finding>,
    /// Counts the findings that are not among them, in words.
    pub others: String,
    /// In the order of time.
    pub pins: Vec<BriefPin>,
}

#[derive(Serialize, Deserialize)]
pub struct BriefPin {
    pub time: String,
    pub title: String,
    pub quote: String,
    pub file: Option<String>,
    pub lines: Option<String>,
    pub remark: String,
    pub note: String,
}
