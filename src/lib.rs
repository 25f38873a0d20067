//! The core of dumpscope, shared by its page, its worker and its command line. These exports are not a public API.
//!
//! Data moves one way: a module imports only from those before it in the order of `docs/architecture.md`.

#![doc(hidden)]

pub mod bundle;
pub mod diagnose;
pub mod engine;
pub mod link;
pub mod model;
pub mod protocol;
pub mod query;
pub mod read;
pub mod source;
#[cfg(feature = "web")]
pub mod ui;
#[cfg(feature = "worker")]
pub mod worker;
