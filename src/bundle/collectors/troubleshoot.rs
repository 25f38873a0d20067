//! troubleshoot.sh's support bundles.

use crate::bundle::capture::{Stamp, Zone};
use crate::bundle::collector::{Collector, LogPath};
use crate::model::pattern::pattern;

pub const COLLECTOR: Collector = Collector {
    marks: &["cluster-resources/*.json"],
    complaints: &["cluster-resources/pods/logs/*/*/*-logs-errors.log", "cluster-resources/pods/logs/*/*/*-errors.json"],
    logs: &[
        LogPath::previous("cluster-resources/pods/logs/{ns}/{pod}/{container}-previous.log"),
        LogPath::current("cluster-resources/pods/logs/{ns}/{pod}/{container}.log"),
    ],
    kinds: &["cluster-resources/{kind}/*.json", "cluster-resources/{kind}.json"],
    stamp_in_name,
    versions: &["cluster-info/cluster_version.json"],
    ..Collector::named("troubleshoot.sh")
};

/// `support-bundle-2026-12-25T13_00_05`, by the clock of whoever ran it.
fn stamp_in_name(name: &str) -> Option<Stamp> {
    let dated = pattern!(r"support-bundle-(\d{4})-?(\d\d)-?(\d\d)[T-]?(\d\d)[_:-]?(\d\d)[_:-]?(\d\d)");
    Stamp::in_name(name, dated, Zone::Unknown)
}
