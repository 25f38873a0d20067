//! The data of each screen.

mod queries;
