//! The data of each screen.

mod caps;
mod cluster;
mod former;
mod links;
mod lists;
mod map;
mod queries;
mod timeline;
