//! YAML, JSON, collapsed text, and text as people save it.

mod collapsed;
pub mod properties;
mod saved;
