//! Asking a diagnosed dump: its items by name, filters, sorting and paging.

mod analysis;
pub mod filter;

pub use analysis::{Analysis, Item};
