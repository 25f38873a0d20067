//! `kubectl cluster-info dump --output-directory`.

use crate::bundle::collector::{Collector, LogPath};

pub const COLLECTOR: Collector = Collector {
    marks: &["*/replication-controllers.json"],
    likely_logs: &[LogPath::current("{ns}/{pod}/logs.txt")],
    ..Collector::named("cluster-info dump")
};
