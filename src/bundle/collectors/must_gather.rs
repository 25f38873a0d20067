//! `oc adm must-gather` and `oc adm inspect`.

use crate::bundle::collector::{Collector, LogPath};
use crate::read::file::Topic;

pub const COLLECTOR: Collector = Collector {
    marks: &["namespaces/*/core/*.yaml", "cluster-scoped-resources/*/*/*.yaml"],
    logs: &[
        LogPath::previous("namespaces/{ns}/pods/{pod}/{container}/*/logs/previous.*"),
        LogPath::current("namespaces/{ns}/pods/{pod}/{container}/*/logs/current.*"),
        LogPath::rotated("namespaces/{ns}/pods/{pod}/{container}/*/logs/rotated/*"),
    ],
    host_logs: &[
        "host_service_logs/*/*",
        "audit_logs/*/*",
        "nodes/{node}/*_logs_*",
        "nodes/{node}/dmesg",
        "nodes/{node}/sysinfo.log",
        "static-pods/*/{node}-termination.log",
    ],
    answers: &[
        ("etcd_info/member_list.json", Topic::EtcdMembers),
        ("etcd_info/endpoint_status.json", Topic::EtcdStatus),
        ("etcd_info/endpoint_health.json", Topic::EtcdHealth),
        ("etcd_info/alarm_list.json", Topic::EtcdAlarms),
        ("monitoring/alerts.json", Topic::Alerts),
        ("monitoring/prometheus/rules.json", Topic::Alerts),
    ],
    texts: &[
        "api_priority_and_fairness/*",
        "event-filter.html",
        // There the gather prints its own pod, which is no part of what it gathered.
        "nodes/debug",
        "nodes/*/*_affinities.json",
        "nodes/*/ethtool_*",
        "monitoring/prometheus/*/active-targets.json",
        "monitoring/prometheus/status/config.json",
    ],
    clocks: &["timestamp"],
    ..Collector::named("must-gather")
};
