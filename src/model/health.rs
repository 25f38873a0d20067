//! How well something is doing.

use serde::{Deserialize, Serialize};

/// Worst last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default, Serialize, Deserialize)]
pub enum Health {
    #[default]
    Unknown,
    Done,
    Healthy,
    /// It had trouble that is over.
    Recovered,
    Degraded,
    Broken,
}

impl Health {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Done => "done",
            Self::Healthy => "healthy",
            Self::Recovered => "recovered",
            Self::Degraded => "degraded",
            Self::Broken => "broken",
        }
    }

    pub fn is_good(self) -> bool {
        matches!(self, Self::Done | Self::Healthy)
    }

    pub fn is_bad(self) -> bool {
        self >= Self::Degraded
    }
}
