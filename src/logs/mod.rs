//! What logs mean: a line's time, level and message, records of several lines, patterns, and a digest of each log.
//!
//! Bytes are [`split`] into lines, each [`line`] is read by itself, and a [`scanner`] joins lines into [`record`]s.
//! A [`digest`] sums the records up, and a [`store`] keeps the text where it can be read again.
//!
//! Everything on that path runs for each line of a dump while it opens, so it scans bytes by hand and reuses its buffers.

pub mod ansible;
pub mod colour;
pub mod date;
pub mod digest;
pub mod election;
pub mod histogram;
pub mod index;
pub mod level;
pub mod line;
pub mod mention;
pub mod pattern;
pub mod record;
pub mod scanner;
pub mod split;
pub mod stamp;
pub mod store;
mod trace;
