//! The archives of the OpenShift Insights operator.

use crate::bundle::capture::{Stamp, Zone};
use crate::bundle::collector::{Collector, LogPath};
use crate::model::pattern::pattern;
use crate::read::file::Topic;

pub const COLLECTOR: Collector = Collector {
    marks: &["config/pod/*/*.json", "config/clusteroperator/*.json", "insights-operator/gathers.json"],
    logs: &[
        LogPath::previous("config/pod/{ns}/logs/{pod}/{container}_previous.log"),
        LogPath::current("config/pod/{ns}/logs/{pod}/{container}_current.log"),
        LogPath::current("config/pod/{ns}/logs/{pod}/*.log"),
        LogPath::previous("conditional/namespaces/{ns}/pods/{pod}/containers/{container}/logs-previous/*"),
        LogPath::current("conditional/namespaces/{ns}/pods/{pod}/containers/{container}/logs/*"),
    ],
    likely_logs: &[
        LogPath::previous("namespaces/{ns}/pods/{pod}/{container}/previous.log"),
        LogPath::current("namespaces/{ns}/pods/{pod}/{container}/current.log"),
    ],
    host_logs: &["config/node/logs/{node}.log"],
    kinds: &["config/{kind}/*/*.json", "config/{kind}/*.json"],
    answers: &[("config/alerts.json", Topic::Alerts), ("config/silenced_alerts.json", Topic::Alerts)],
    stamp_in_name,
    ..Collector::named("OpenShift Insights")
};

/// `insights-2026-12-25-120005`, or without the hyphens in the date.
fn stamp_in_name(name: &str) -> Option<Stamp> {
    let dated = pattern!(r"insights-(\d{4})-?(\d\d)-?(\d\d)[T-]?(\d\d)[_:-]?(\d\d)[_:-]?(\d\d)");
    Stamp::in_name(name, dated, Zone::Unknown)
}
