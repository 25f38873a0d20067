//! The questions of the page, and their answers.

pub mod axis;
pub mod choices;
pub mod protocol;
pub mod view;
