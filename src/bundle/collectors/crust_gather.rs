//! crust-gather.

use crate::bundle::collector::{Collector, LogPath};

pub const COLLECTOR: Collector = Collector {
    marks: &["collected.timestamp"],
    logs: &[
        LogPath::previous("namespaces/{ns}/v1/pod/{pod}/{container}/previous.log"),
        LogPath::current("namespaces/{ns}/v1/pod/{pod}/{container}/current.log"),
    ],
    clocks: &["collected.timestamp"],
    ..Collector::named("crust-gather")
};
