//! Rancher's support-bundle-kit, which makes the bundles of Longhorn and Harvester.

use crate::bundle::capture::{Stamp, Zone};
use crate::bundle::collector::{Collector, LogPath};
use crate::model::pattern::pattern;
use crate::read::EmptyValues;

pub const COLLECTOR: Collector = Collector {
    marks: &[
        "bundleGenerationError.log",
        "yamls/namespaced/*/v1/*.yaml",
        "yamls/namespaced/*/*/v*/*.yaml",
        "yamls/namespaced/*/kubernetes/*.yaml",
        "yamls/cluster/v1/*.yaml",
        "yamls/cluster/*/v*/*.yaml",
        "yamls/cluster/kubernetes/*.yaml",
    ],
    empty_values: EmptyValues::NullStrings,
    likely_logs: &[
        // This is no rotated log, though it is named like one.
        LogPath::previous("logs/{ns}/{pod}/{container}.log.1"),
        LogPath::current("logs/{ns}/{pod}/{container}.log"),
    ],
    texts: &["bundleGenerationError.log"],
    stamp_in_name,
    ..Collector::named("support-bundle-kit")
};

/// `supportbundle_UUID_2026-12-25T12-00-05Z`.
fn stamp_in_name(name: &str) -> Option<Stamp> {
    let dated = pattern!(r"support-?bundle_.*_(\d{4})-(\d\d)-(\d\d)T(\d\d)-(\d\d)-(\d\d)Z");
    Stamp::in_name(name, dated, Zone::Known)
}
