//! Archives, collectors and limits.

mod archives;
mod bundles;
mod limits;
