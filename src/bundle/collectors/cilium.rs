//! `cilium sysdump`.

use crate::bundle::capture::{Stamp, Zone};
use crate::bundle::collector::{Collector, LogPath};
use crate::model::pattern::pattern;

pub const COLLECTOR: Collector = Collector {
    marks: &["k8s-pods-2*.yaml", "k8s-nodes-2*.yaml"],
    // `logs-POD-CONTAINER-TIME[-prev].log`. Only the pods of the dump tell where each name ends.
    likely_logs: &[LogPath::previous("logs-*-prev.log"), LogPath::current("logs-*-2*.log")],
    stamp_in_name,
    ..Collector::named("cilium sysdump")
};

/// `cilium-sysdump-20261225-120005`, by the clock of whoever ran it.
fn stamp_in_name(name: &str) -> Option<Stamp> {
    Stamp::in_name(name, pattern!(r"cilium-sysdump-(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)"), Zone::Unknown)
}
