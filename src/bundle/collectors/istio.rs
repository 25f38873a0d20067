//! `istioctl bug-report`.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::bundle::collector::{Collector, LogPath};

/// Where a container has restarted, its file holds the current log, this line, and the previous log.
static PREVIOUS_MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("========= Previous log =========").expect("a literal pattern compiles"));

pub const COLLECTOR: Collector = Collector {
    marks: &["cluster/k8s-resources"],
    logs: &[
        LogPath::current("proxies/{ns}/{pod}/istio-proxy.log").of("istio-proxy"),
        LogPath::current("istio/{ns}/{pod}/discovery.log").of("discovery"),
    ],
    likely_logs: &[
        LogPath::current("operator/{ns}/{pod}/operator.log").of("istio-operator"),
        LogPath::current("cni/{ns}/{pod}/cni.log").of("install-cni"),
        LogPath::current("proxies/{ns}/{pod}/{container}.log"),
        LogPath::current("istio/{ns}/{pod}/{container}.log"),
    ],
    previous_marker: Some(&PREVIOUS_MARKER),
    ..Collector::named("istioctl bug-report")
};
