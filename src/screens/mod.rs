//! The data of each screen: no more than it shows.

pub mod cluster;
pub mod compare;
pub mod detail;
pub mod finding;
pub mod jump;
pub mod list;
pub mod logs;
pub mod map;
pub mod overview;
mod sources;
pub mod text;
pub mod timeline;
