//! The core of dumpscope, shared by its page, its worker and its command line. These exports are not a public API.
//!
//! Data moves one way: a module imports only from those before it in the order of `docs/architecture.md`.

#![doc(hidden)]

pub mod api;
pub mod bundle;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod cluster;
pub mod diagnose;
pub mod engine;
pub mod kinds;
pub mod link;
pub mod logs;
pub mod model;
pub mod privacy;
pub mod query;
pub mod read;
pub mod report;
pub mod screens;
pub mod source;
#[cfg(feature = "web")]
pub mod ui;
#[cfg(feature = "worker")]
pub mod worker;
