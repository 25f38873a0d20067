//! Native tests, in one binary so that the crate is linked once.
#![cfg(not(target_arch = "wasm32"))]

mod architecture;
mod cases;
mod clean;
mod cluster;
mod compatibility;
mod corpus;
mod diagnosis;
mod harness;
mod linking;
mod logs;
mod output;
mod printed;
mod reading;
mod screens;
mod serve;
mod snapshots;
mod sources;
