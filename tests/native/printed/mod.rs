//! `describe` text, tables and kinds.

mod pastes;
