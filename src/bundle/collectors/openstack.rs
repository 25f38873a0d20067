//! openstack-must-gather, in its older layout. Its newer one is that of must-gather.

use crate::bundle::collector::{Collector, LogPath};

pub const COLLECTOR: Collector = Collector {
    marks: &["namespaces/*/pods/*/*-describe", "namespaces/*/all_resources.log"],
    logs: &[
        LogPath::previous("namespaces/{ns}/pods/{pod}/logs/{container}-previous.log"),
        LogPath::current("namespaces/{ns}/pods/{pod}/logs/{container}.log"),
    ],
    kinds: &["namespaces/{ns}/{kind}.log"],
    ..Collector::named("openstack-must-gather")
};
