//! Where a fact stands in the user's files.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A range of bytes in the decoded text of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    pub file: usize,
    pub start: u64,
    pub end: u64,
}

impl Origin {
    pub fn range(self) -> Range<u64> {
        self.start..self.end
    }
}
