//! Divides the files of a load between the reader that keeps the dump and a helper, which takes logs.
//!
//! The two share no memory. Each walks the same inputs and comes to the same division by itself.

use crate::bundle::Role;

/// The helper does not open a smaller input, as opening costs about as much as reading it.
const SMALLEST_SHARED_INPUT: u64 = 32 << 10;
/// To hand over the digest of a smaller log costs more than to make it.
const SMALLEST_SHARED_LOG: u64 = 4 << 10;
/// The helper takes every log until it has this much more to read than the other, who has objects still to come.
const LONGEST_LEAD: u64 = 16 << 20;

/// The bytes that each has been given so far.
#[derive(Default)]
pub struct Division {
    own: u64,
    helpers: u64,
}

impl Division {
    /// Counts the next input, and tells whether its files are divided, by [`Self::assign_to_helper`].
    pub fn begin_input(&mut self, bytes: u64) -> bool {
        let is_shared = bytes >= SMALLEST_SHARED_INPUT;
        if !is_shared {
            self.own += bytes;
        }
        is_shared
    }

    /// Counts the next file of a shared input towards one of the two, and tells whether that is the helper.
    pub fn assign_to_helper(&mut self, estimated_bytes: u64, is_one_log: impl FnOnce() -> bool) -> bool {
        let has_room = self.helpers < self.own.saturating_add(LONGEST_LEAD);
        let is_helpers = has_room && estimated_bytes >= SMALLEST_SHARED_LOG && is_one_log();
        let share = if is_helpers { &mut self.helpers } else { &mut self.own };
        *share = share.saturating_add(estimated_bytes);
        is_helpers
    }
}

/// Whether a file with this role is one log from its start to its end.
pub fn is_one_log(role: &Role) -> bool {
    matches!(role, Role::Log(log) if log.previous_marker.is_none())
}
