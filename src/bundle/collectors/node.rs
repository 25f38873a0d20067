//! A node's own `/var/log`, as `kind export logs` and others copy it.

use crate::bundle::collector::{Collector, LogPath, without_last};

pub const COLLECTOR: Collector = Collector {
    logs: &[
        LogPath::current("pods/{ns}_{pod}_{uid}/{container}/{attempt}.log"),
        LogPath::rotated("pods/{ns}_{pod}_{uid}/{container}/{attempt}.log.*"),
        // On the node these are links to the above, but a copy often follows them.
        LogPath::current("containers/{pod}_{ns}_{container-id}.log"),
    ],
    root_above_logs: |folders| without_last(folders, &["var/log/"]),
    host_logs: &["journal.log", "kubelet.log", "containerd.log"],
    ..Collector::named("node logs")
};
