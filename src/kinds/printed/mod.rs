//! The words in which a family says how kubectl prints its kinds, and which fields the printed values fill.
//! Finding rows, cells and descriptions in text is left to `read`.

pub(super) mod container;
pub mod described;
pub(super) mod entries;
pub mod fields;
pub mod outline;
pub(super) mod pod;
pub mod table;
pub(super) mod volume;
