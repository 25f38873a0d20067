//! Stretches of a file.

use std::ops::Range;

/// Joins each range to the one before it where no more than `gap` lies between. They must be in order.
pub fn join(ranges: &mut Vec<Range<u64>>, gap: u64) {
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end.saturating_add(gap);
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
}
