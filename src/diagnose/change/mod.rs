//! What changed in a workload just before it failed.

use crate::link::ObjectId;

/// One field, as text.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub object: ObjectId,
    pub path: String,
    /// `None` where the field was not set.
    pub before: Option<String>,
    pub after: Option<String>,
}
