//! Types with which a kind declares how kubectl prints it, and which field each printed value fills.
//! Finding rows, cells and descriptions in text is left to `read`.

pub(super) mod container;
pub mod described;
pub mod entries;
pub mod fields;
pub mod outline;
pub(super) mod pod;
pub mod table;
pub mod verdict;
pub(super) mod volume;
