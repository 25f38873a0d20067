//! Plain data: value trees, field paths, times, quantities, selectors and origins. Nothing here knows a format or a kind.

pub mod difference;
pub mod field;
pub mod form;
pub mod health;
pub mod json_path;
pub mod limits;
pub mod origin;
pub mod path;
pub mod pattern;
pub mod quantity;
pub mod ranges;
pub mod schema;
pub mod selector;
pub mod sentence;
pub mod time;
pub mod tree;
pub mod version;
pub mod words;
