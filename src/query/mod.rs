//! Asking a diagnosed dump: its items by name, filters, sorting and paging.

mod analysis;
mod cells;
pub mod filter;
mod keys;
mod places;

pub use analysis::{Analysis, Item};
