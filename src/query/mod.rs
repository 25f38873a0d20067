//! Questions about a diagnosed dump: lists, details, the timeline, the map, searches, comparisons and reports.
//! Answers are the plain data of [`view`]. Nothing here knows the DOM.

mod analysis;
pub mod axis;
pub mod compare;
pub mod detail;
pub mod export;
mod facts;
pub mod filter;
pub mod jump;
pub mod list;
pub mod log_line;
pub mod map;
pub mod mask;
pub mod overview;
pub mod prose;
pub mod redact;
pub mod report;
pub mod text;
pub mod timeline;
pub mod view;
mod yaml;

pub use analysis::{Analysis, Item};
