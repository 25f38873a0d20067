//! The questions of the page, their answers, and the links that name what the page shows.

pub mod axis;
pub mod choices;
pub mod names;
pub mod protocol;
pub mod questions;
pub mod route;
pub mod view;
pub mod widths;
