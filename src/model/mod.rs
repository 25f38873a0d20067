//! Plain data: objects, references, times and origins. Nothing here knows a format.

pub mod field;
pub mod file;
pub mod health;
pub mod kind;
pub mod limits;
pub mod pattern;
pub mod pod;
pub mod quantity;
pub mod ranges;
pub mod record;
pub mod reference;
pub mod schema;
pub mod selector;
pub mod time;
pub mod tree;
pub mod words;
