//! The descriptions of the kinds, a family a file.

mod cluster;
mod configuration;
mod network;
mod platform;
mod policy;
mod storage;
mod workload;

use super::description::Description;

pub const FAMILIES: &[&[Description]] = &[
    cluster::FAMILY,
    configuration::FAMILY,
    network::FAMILY,
    platform::FAMILY,
    policy::FAMILY,
    storage::FAMILY,
    workload::FAMILY,
];
