//! The artifacts of an OpenShift CI job.

use crate::bundle::collector::{Collector, LogPath};

pub const COLLECTOR: Collector = Collector {
    marks: &["oc_cmds/*"],
    logs: &[
        LogPath::previous("pods/{ns}_{pod}_{container}_previous.log"),
        LogPath::current("pods/{ns}_{pod}_{container}.log"),
    ],
    kinds: &["oc_cmds/{kind}"],
    ..Collector::named("OpenShift CI artifacts")
};
