//! Identity, clocks and relations.

mod history;
mod incarnations;
mod messages;
mod objects;
mod order;
mod relations;
