//! The command line, reports, comparisons and privacy.

mod cli;
pub mod compare;
mod privacy;
