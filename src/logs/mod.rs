//! What the lines of a log mean.

pub mod line;
