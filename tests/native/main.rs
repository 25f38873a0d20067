//! Native tests, in one binary so that the crate is linked once.
#![cfg(not(target_arch = "wasm32"))]

mod architecture;
mod archives;
mod bundles;
mod cli;
mod collapsed;
mod compare;
mod compatibility;
mod corpus;
mod harness;
mod limits;
mod linking;
mod pastes;
mod privacy;
mod properties;
mod queries;
mod rules;
mod saved;
mod snapshots;
