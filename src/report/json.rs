//! The JSON report. Its field names are a public contract: they may be added to, but never changed.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cluster::Cluster;
use super::finding::Finding;
use super::{facts, verdict};
use crate::kinds;
use crate::link::{self, Dump, Object};
use crate::model::time::{self, Moment, SECOND};
use crate::query::Analysis;
use crate::read::file::{self, Status};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub verdict: String,
    /// The collector, the cluster's version and the capture time, in words.
    pub facts: BTreeMap<String, String>,
    /// The newest source's capture time.
    pub captured: Option<String>,
    pub cluster: Cluster,
    pub files: Vec<File>,
    pub counts: BTreeMap<String, usize>,
    pub pods: Vec<Pod>,
    pub services: Vec<Service>,
    pub events: Vec<Event>,
    pub logs: Vec<Log>,
    pub findings: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
pub struct File {
    pub path: String,
    pub format: String,
    pub status: Status,
    pub objects: usize,
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Pod {
    #[serde(rename = "ref")]
    pub reference: String,
    pub uid: Option<String>,
    pub inferred: bool,
    pub ready: Option<String>,
    pub status: Option<String>,
    pub restarts: Option<i64>,
    pub node: Option<String>,
    pub owners: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Service {
    #[serde(rename = "ref")]
    pub reference: String,
    #[serde(rename = "type")]
    pub service_type: Option<String>,
    pub pods: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Event {
    pub about: Option<String>,
    #[serde(rename = "type")]
    pub event_type: Option<String>,
    pub reason: Option<String>,
    pub message: String,
    pub count: Option<i64>,
    pub first: Option<String>,
    pub last: Option<String>,
    pub age: Option<String>,
    /// How far `last` may be off, where it was worked out from an age.
    pub uncertainty_seconds: Option<i64>,
}

#[derive(Serialize, Deserialize)]
pub struct Log {
    pub pod: Option<String>,
    pub container: Option<String>,
    pub previous: bool,
    pub bytes: u64,
}

impl Report {
    /// The pods, services, events and logs are left empty until [`Self::add_lists`], since only JSON prints them.
    pub fn new(analysis: &Analysis, findings: Vec<Finding>) -> Self {
        let dump = &analysis.dump;
        Self {
            version: VERSION,
            verdict: verdict::verdict(analysis).0,
            facts: facts::facts(dump).into_iter().map(|(name, value)| (name.to_lowercase(), value)).collect(),
            captured: dump.captured().map(time::format),
            cluster: Cluster::new(dump),
            files: dump.files.iter().map(File::new).collect(),
            counts: counts(dump),
            pods: Vec::new(),
            services: Vec::new(),
            events: Vec::new(),
            logs: Vec::new(),
            findings,
        }
    }

    pub fn add_lists(&mut self, dump: &Dump) {
        let named_pods = dump.all(kinds::POD).filter(|pod| !pod.name.is_empty() && !is_bygone(dump, pod));
        self.pods = named_pods.map(|pod| Pod::new(dump, pod)).collect();
        // Of two pods of one name, the one with a record comes last, and so wins in a script's map by name.
        self.pods.sort_by(|one, other| one.reference.cmp(&other.reference).then(other.inferred.cmp(&one.inferred)));

        let services = dump.all(kinds::SERVICE).filter(|service| !service.is_inferred() && !is_bygone(dump, service));
        self.services = services.map(|service| Service::new(dump, service)).collect();
        self.services.sort_by(|one, other| one.reference.cmp(&other.reference));

        self.events = dump.chronology.iter().map(|id| Event::new(dump, &dump[*id])).collect();
        self.logs = logs(dump);
    }
}

/// Whether only an older source holds an object, and it was gone by the newest.
fn is_bygone(dump: &Dump, object: &Object) -> bool {
    object.former && dump.is_history(object.file)
}

fn counts(dump: &Dump) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::<String, usize>::new();
    for object in dump.objects.iter().filter(|object| !object.is_inferred() && !is_bygone(dump, object)) {
        // A reference begins with the kind, which has its group where two groups share it.
        let reference = dump.reference(object);
        let kind = reference.split('/').next().unwrap_or_default();
        *counts.entry(kind.into()).or_default() += 1;
    }
    if !dump.events.is_empty() {
        counts.insert("Event".into(), dump.events.len());
    }
    counts
}

impl File {
    fn new(file: &file::File) -> Self {
        Self {
            path: file.path.clone(),
            format: file.format(),
            status: file.status,
            objects: file.records.len(),
            notes: file.notes.iter().map(|note| note.text.clone()).collect(),
        }
    }
}

impl Pod {
    fn new(dump: &Dump, pod: &Object) -> Self {
        Self {
            reference: dump.reference(pod),
            uid: known(&pod.uid).or_else(|| known(pod.at("metadata.uid").text())),
            inferred: pod.is_inferred(),
            ready: pod.summary.as_ref().map(|summary| summary.ready_text()),
            status: known(&pod.status),
            restarts: pod.summary.as_ref().and_then(|summary| summary.known_restarts()),
            node: pod.node().map(|node| dump[node].name.to_string()),
            owners: dump.owners(pod).map(|owner| dump.reference(owner)).collect(),
        }
    }
}

impl Service {
    fn new(dump: &Dump, service: &Object) -> Self {
        let references = |pods: Vec<&Object>| pods.into_iter().map(|pod| dump.reference(pod)).sorted().collect();
        Self {
            reference: dump.reference(service),
            service_type: service.known("spec.type").map(|stated| stated.non_empty().unwrap_or("ClusterIP").into()),
            pods: dump.selected(service).map(references),
        }
    }
}

impl Event {
    fn new(dump: &Dump, event: &link::Event) -> Self {
        let about = &dump[event.about];
        let mut records = [&event.record].into_iter().chain(&event.others).map(|id| dump.record(*id));
        Self {
            about: (!about.kind.name.is_empty()).then(|| dump.reference(about)),
            event_type: known(event.event_type()),
            reason: known(event.reason()),
            message: event.message().into(),
            count: event.count,
            first: event.first.and_then(date),
            last: event.last.and_then(date),
            age: records.find_map(|record| known(record.printed().text_at("age"))),
            uncertainty_seconds: event.last.and_then(uncertainty_seconds),
        }
    }
}

fn logs(dump: &Dump) -> Vec<Log> {
    let mut logs = Vec::new();
    for id in dump.log_ids() {
        let (attached, log) = dump.log(id);
        // A bundle's other logs, such as a node's or those of an older bundle, are among its files.
        if attached.history || (attached.pod.is_none() && dump.clocks[log.origin.file].capture.is_some()) {
            continue;
        }
        logs.push(Log {
            pod: attached.pod.map(|pod| dump.reference(&dump[pod])),
            container: known(&attached.container),
            previous: attached.previous,
            bytes: log.origin.end - log.origin.start,
        });
    }
    logs
}

fn known(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

fn date(moment: Moment) -> Option<String> {
    moment.is_dated().then(|| time::format(moment.middle()))
}

/// Half the slack, since the date is its middle, and a second more for the rounding.
fn uncertainty_seconds(moment: Moment) -> Option<i64> {
    (moment.is_dated() && moment.slack > 0).then_some((moment.slack / 2 + SECOND) / SECOND)
}
