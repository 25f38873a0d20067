//! The data of each screen.

mod caps;
mod cluster;
mod columns;
mod former;
mod links;
mod lists;
mod map;
mod queries;
mod timeline;
