//! The alerts of a dump, each once, with the object that its labels name.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Linker, ObjectId};
use crate::kinds::{self, Kind, KindId};
use crate::model::origin::Origin;
use crate::model::time::Time;
use crate::model::tree::{Tree, Value};
use crate::read::file::Topic;

/// Most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum AlertState {
    Firing,
    Pending,
    /// Someone silenced it, or another alert inhibits it.
    Suppressed,
    Resolved,
}

impl AlertState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Firing => "firing",
            Self::Pending => "pending",
            Self::Suppressed => "suppressed",
            Self::Resolved => "resolved",
        }
    }
}

#[derive(Debug)]
pub struct Alert {
    tree: Tree,
    pub origin: Origin,
    /// One that is firing and critical always has an object: if need be, an inferred one that stands for itself.
    pub about: Option<ObjectId>,
}

/// The labels in which kube-state-metrics and OpenShift name an object. The first that is set counts, since `pod`
/// and `service` are otherwise those of the exporter.
const NAMING_LABELS: [(&str, KindId); 15] = [
    ("persistentvolumeclaim", kinds::PERSISTENT_VOLUME_CLAIM),
    ("persistentvolume", kinds::PERSISTENT_VOLUME),
    ("poddisruptionbudget", kinds::POD_DISRUPTION_BUDGET),
    ("horizontalpodautoscaler", kinds::HORIZONTAL_POD_AUTOSCALER),
    ("resourcequota", kinds::RESOURCE_QUOTA),
    ("deployment", kinds::DEPLOYMENT),
    ("statefulset", kinds::STATEFUL_SET),
    ("daemonset", kinds::DAEMON_SET),
    ("job_name", kinds::JOB),
    ("cronjob", kinds::CRON_JOB),
    ("exported_pod", kinds::POD),
    ("exported_node", kinds::NODE),
    ("pod", kinds::POD),
    ("node", kinds::NODE),
    ("service", kinds::SERVICE),
];

/// The starts of alerts' names, and the label that names their object ahead of all those.
const SPECIAL_LABELS: [(&str, &str, KindId); 10] = [
    ("ClusterOperator", "name", kinds::CLUSTER_OPERATOR),
    ("Csv", "name", kinds::CLUSTER_SERVICE_VERSION),
    ("KubeAggregatedAPI", "name", kinds::API_SERVICE),
    ("KubeNode", "node", kinds::NODE),
    ("Kubelet", "node", kinds::NODE),
    ("MCD", "node", kinds::NODE),
    ("MCCDrain", "exported_node", kinds::NODE),
    ("MCC", "pool", kinds::MACHINE_CONFIG_POOL),
    ("Node", "node", kinds::NODE),
    ("Node", "instance", kinds::NODE),
];

/// Labels that are added on an alert's way out of Prometheus, so that two copies of it differ in them.
const TRANSIT_LABELS: [&str; 5] =
    ["__name__", "alertstate", "prometheus", "prometheus_replica", "openshift_io_alert_source"];

/// The kind of the inferred object that stands for an alert which names none.
const OWN_KIND: &str = "Alert";

impl Alert {
    pub fn labels(&self) -> Value<'_> {
        let root = self.tree.root();
        root.get("labels").or(root.get("metric"))
    }

    pub fn name(&self) -> &str {
        self.labels().text_at("alertname")
    }

    pub fn severity(&self) -> Option<&str> {
        self.labels().get("severity").non_empty()
    }

    pub fn is_critical(&self) -> bool {
        self.severity().is_some_and(|severity| severity.eq_ignore_ascii_case("critical"))
    }

    pub fn state(&self) -> AlertState {
        let root = self.tree.root();
        let stated = root.get("state").or(root.at("status.state")).or(root.get("status"));
        match stated.or(self.labels().get("alertstate")).text() {
            "pending" => AlertState::Pending,
            "suppressed" => AlertState::Suppressed,
            "resolved" | "inactive" => AlertState::Resolved,
            _ => AlertState::Firing,
        }
    }

    pub fn since(&self) -> Option<Time> {
        let root = self.tree.root();
        root.get("activeAt").or(root.get("startsAt")).time()
    }

    pub fn message(&self) -> &str {
        let annotations = self.tree.root().get("annotations");
        ["description", "message", "summary"].iter().find_map(|key| annotations.get(key).non_empty()).unwrap_or("")
    }

    pub fn namespace(&self) -> &str {
        self.labels().get("exported_namespace").or(self.labels().get("namespace")).text()
    }

    fn named_object(&self) -> Option<(KindId, &str)> {
        let special = SPECIAL_LABELS.iter().filter(|(start, ..)| self.name().starts_with(start));
        let mut labels = special.map(|(_, label, kind)| (*label, *kind)).chain(NAMING_LABELS);
        labels.find_map(|(label, kind)| {
            let name = self.labels().get(label).non_empty()?;
            // An `instance` may be an address, and the exporter's service is no object of the alert.
            (!name.contains(':') && !name.ends_with("kube-state-metrics")).then_some((kind, name))
        })
    }

    fn identity(&self) -> Vec<String> {
        let own = self.labels().children().filter(|label| !TRANSIT_LABELS.contains(&label.key()));
        let mut labels: Vec<String> = own
            .filter(|label| !label.text().is_empty())
            .map(|label| format!("{}={}", label.key(), label.text()))
            .collect();
        labels.sort();
        labels
    }
}

pub fn link(linker: &mut Linker) {
    let mut alerts = Vec::new();
    for file in linker.file_order().into_iter().filter(|file| !linker.is_history(*file)) {
        let answer = linker.files[file].answer.iter().filter(|answer| answer.topic == Topic::Alerts);
        for entry in answer.flat_map(|answer| answer.entries.iter().flatten()) {
            let origin = Origin { file, start: entry.range.start, end: entry.range.end };
            alerts.push(Alert { tree: entry.tree.clone(), origin, about: None });
        }
    }
    // Of two copies, only Alertmanager's knows of a silence, and a bare series tells the least.
    alerts.sort_by_key(|alert| (alert.state() != AlertState::Suppressed, alert.since().is_none()));
    let mut seen = FxHashSet::default();
    alerts.retain(|alert| seen.insert((alert.identity(), linker.sources.of_file(alert.origin.file))));
    alerts.sort_by_cached_key(|alert| (alert.state(), !alert.is_critical(), alert.name().to_owned(), alert.identity()));
    for alert in &mut alerts {
        alert.about = object_of(linker, alert);
    }
    linker.alerts = alerts;
}

fn object_of(linker: &mut Linker, alert: &Alert) -> Option<ObjectId> {
    let named = alert.named_object();
    if alert.state() != AlertState::Firing || !alert.is_critical() {
        let (kind, name) = named?;
        return linker.find_named(kind, alert.namespace(), name).map(|object| object.id);
    }
    let (kind, name): (Rc<Kind>, &str) = match named {
        Some((kind, name)) => (Kind::of(kind), name),
        None => (Kind::named(OWN_KIND), alert.name()),
    };
    Some(linker.resolve(&kind, alert.namespace(), name, "", alert.origin.file))
}
