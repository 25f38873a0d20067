//! Identity, clocks and relations.

mod relations;
