//! sosreport's `kubernetes` and `openshift` plugins. Each file is named after the command that printed it.

use crate::bundle::collector::{Collector, LogPath};

pub const COLLECTOR: Collector = Collector {
    marks: &["sos_reports/manifest.json", "sos_commands/kubernetes/*"],
    logs: &[
        LogPath::current("*--namespace_{ns}_logs_{pod}_-c_{container}"),
        LogPath::current("*--namespace_{ns}_logs_{pod}"),
        LogPath::previous("*_logs_--namespace_{ns}_{pod}_-p"),
        LogPath::current("*_logs_--namespace_{ns}_{pod}"),
        // A long command is cut to fit a file's name, and then only the folders tell.
        LogPath::current("cluster-info/{ns}/podlogs/{pod}/*"),
    ],
    root_above_logs: above_commands,
    host_logs: &["sos_commands/*/journalctl_*", "sos_commands/kernel/dmesg*"],
    kinds: &["*--namespace_{ns}_{kind}", "*--namespace_{ns}_*_{kind}"],
    clocks: &["sos_reports/manifest.json"],
    ..Collector::named("sosreport")
};

fn above_commands(folders: &str) -> &str {
    match folders.rfind("/sos_commands/") {
        Some(slash) => &folders[..=slash],
        None if folders.starts_with("sos_commands/") => "",
        None => folders,
    }
}
