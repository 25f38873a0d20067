//! What leaves the product as a file: reports, comparisons and exports.

pub mod case;
pub mod cluster;
pub mod compare;
pub mod escape;
pub mod export;
pub mod facts;
pub mod finding;
pub mod json;
pub mod prose;
pub mod sources;
pub mod verdict;
pub mod yaml;
mod yaml_path;
