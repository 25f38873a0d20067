//! What more than one screen is made of.

pub mod cells;
pub mod controls;
pub mod fields;
pub mod finding;
pub mod histogram;
pub mod list;
pub mod messages;
pub mod next_paste;
pub mod scroller;
pub mod stream;
pub mod text;
pub mod times;
