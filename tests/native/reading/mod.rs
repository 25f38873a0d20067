//! YAML, JSON, collapsed text, and text as people save it.

mod collapsed;
mod damage;
mod field_paths;
mod null_strings;
mod printed_rows;
pub mod properties;
mod saved;
mod sensitive;
