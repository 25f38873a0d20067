//! Where each collector puts things.
//!
//! A template matches the end of a path, without any compression suffix. `*` and `{name}` each stand for some
//! characters of one path segment. The first template that fits wins, so the more exact one comes first.

pub struct Layout {
    pub collector: &'static str,
    /// Paths that only this collector writes, beside its logs.
    pub marks: &'static [&'static str],
    /// Container logs, with `{ns}`, `{pod}` and `{container}`. One whose template says `previous` is a previous log.
    /// Without `{pod}`, the file's name is matched against the pods of the dump.
    pub logs: &'static [&'static str],
    /// Objects or tables that may not state their `{kind}` or `{ns}`.
    pub kinds: &'static [&'static str],
    /// Text that holds no objects and need not be searched for any.
    pub texts: &'static [&'static str],
    /// Files whose latest date is the capture time.
    pub clocks: &'static [&'static str],
}

const NOTHING: Layout = Layout { collector: "", marks: &[], logs: &[], kinds: &[], texts: &[], clocks: &[] };

pub const LAYOUTS: &[Layout] = &[
    Layout {
        collector: "must-gather",
        marks: &["namespaces/*/core/*.yaml", "cluster-scoped-resources/*/*/*.yaml"],
        logs: &[
            "namespaces/{ns}/pods/{pod}/{container}/*/logs/previous.*",
            "namespaces/{ns}/pods/{pod}/{container}/*/logs/current.*",
            "namespaces/{ns}/pods/{pod}/{container}/*/logs/rotated/*",
        ],
        texts: &["host_service_logs/*/*", "audit_logs/*/*", "api_priority_and_fairness/*", "event-filter.html"],
        clocks: &["timestamp"],
        ..NOTHING
    },
    Layout {
        collector: "openstack-must-gather",
        marks: &["namespaces/*/pods/*/*-describe", "namespaces/*/all_resources.log"],
        logs: &[
            "namespaces/{ns}/pods/{pod}/logs/{container}-previous.log",
            "namespaces/{ns}/pods/{pod}/logs/{container}.log",
        ],
        kinds: &["namespaces/{ns}/{kind}.log"],
        ..NOTHING
    },
    Layout {
        collector: "troubleshoot.sh",
        marks: &["cluster-resources/*.json"],
        logs: &[
            "cluster-resources/pods/logs/{ns}/{pod}/{container}-previous.log",
            "cluster-resources/pods/logs/{ns}/{pod}/{container}.log",
        ],
        kinds: &["cluster-resources/{kind}/*.json", "cluster-resources/{kind}.json"],
        ..NOTHING
    },
    Layout {
        collector: "OpenShift Insights",
        marks: &["config/pod/*/*.json", "config/clusteroperator/*.json"],
        logs: &[
            "config/pod/{ns}/logs/{pod}/{container}_previous.log",
            "config/pod/{ns}/logs/{pod}/{container}_current.log",
            "config/pod/{ns}/logs/{pod}/*.log",
            "conditional/namespaces/{ns}/pods/{pod}/containers/{container}/logs-previous/*",
            "conditional/namespaces/{ns}/pods/{pod}/containers/{container}/logs/*",
        ],
        kinds: &["config/{kind}/*/*.json", "config/{kind}/*.json"],
        ..NOTHING
    },
    Layout {
        collector: "crust-gather",
        logs: &[
            "namespaces/{ns}/v1/pod/{pod}/{container}/previous.log",
            "namespaces/{ns}/v1/pod/{pod}/{container}/current.log",
        ],
        marks: &["collected.timestamp"],
        clocks: &["collected.timestamp"],
        ..NOTHING
    },
    Layout {
        collector: "node logs",
        logs: &["pods/{ns}_{pod}_*/{container}/*.log", "pods/{ns}_{pod}_*/{container}/*.log.*"],
        ..NOTHING
    },
    Layout {
        collector: "OpenShift CI artifacts",
        marks: &["oc_cmds/*"],
        logs: &["pods/{ns}_{pod}_{container}_previous.log", "pods/{ns}_{pod}_{container}.log"],
        kinds: &["oc_cmds/{kind}"],
        ..NOTHING
    },
    Layout {
        collector: "Rancher",
        marks: &["rke2/kubectl/*", "k3s/kubectl/*"],
        logs: &["podlogs/*"],
        kinds: &["kubectl/{kind}"],
        texts: &["journald/*", "systemlogs/*"],
        clocks: &["systeminfo/date"],
    },
    Layout {
        collector: "sosreport",
        marks: &["sos_reports/manifest.json", "sos_commands/kubernetes/*"],
        logs: &["*--namespace_{ns}_logs_{pod}_-c_{container}", "*--namespace_{ns}_logs_{pod}"],
        kinds: &["*--namespace_{ns}_{kind}", "*--namespace_{ns}_*_{kind}"],
        clocks: &["sos_reports/manifest.json"],
        ..NOTHING
    },
    Layout { collector: "cluster-info dump", marks: &["*/replication-controllers.json"], ..NOTHING },
];

/// Logs that are taken for logs only where their content is nothing else.
pub const LIKELY_LOGS: &[&str] = &["{ns}/{pod}/logs.txt"];

/// Files with a `gitVersion` that is the cluster's.
pub const VERSIONS: &[&str] = &["cluster-info/cluster_version.json"];
