//! The command line, reports, comparisons and privacy.

mod cli;
pub mod compare;
mod export;
mod privacy;
mod prose;
mod redaction;
mod terminal;
