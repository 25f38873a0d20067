//! Asking a diagnosed dump: its items by name, filters, sorting and paging.

mod analysis;
mod cells;
mod circle;
pub mod filter;
mod keys;
mod kubectl;
pub mod list;
pub mod log_stream;
mod places;
pub mod search;

pub use analysis::{Analysis, Item};
