//! Sonobuoy's results.

use crate::bundle::collector::{Collector, LogPath};

pub const COLLECTOR: Collector = Collector {
    marks: &["meta/query-time.json", "resources/ns/*/core_v1_*.json", "resources/cluster/core_v1_*.json"],
    logs: &[LogPath::current("podlogs/{ns}/{pod}/logs/{container}.txt")],
    kinds: &[
        "resources/ns/{ns}/core_v1_{kind}.json",
        "resources/ns/{ns}/{kind}.json",
        "resources/cluster/core_v1_{kind}.json",
        "resources/cluster/{kind}.json",
    ],
    versions: &["serverversion.json"],
    ..Collector::named("Sonobuoy")
};
