//! The data of each screen: no more than it shows.

pub mod cluster;
pub mod compare;
pub mod detail;
pub mod finding;
pub mod jump;
pub mod list;
pub mod logs;
pub mod map;
mod node_load;
pub mod overview;
mod service_path;
mod sources;
pub mod text;
pub mod timeline;
