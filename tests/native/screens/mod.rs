//! The data of each screen.

mod caps;
mod cluster;
mod columns;
mod filters;
mod former;
mod links;
mod lists;
mod map;
mod overview;
mod pods;
mod queries;
mod services;
mod timeline;
mod widths;
