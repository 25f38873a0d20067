//! The JSON report. Its field names are a public contract: they may be added to, but never changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::facts;
pub use super::finding::Finding;
use crate::kinds;
use crate::link::Dump;
use crate::model::time::{self, Moment, SECOND};
use crate::query::Analysis;
use crate::read::file::Status;
use crate::report::verdict;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub verdict: String,
    /// The collector, the cluster's version and the capture time, in words.
    pub facts: BTreeMap<String, String>,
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
    pub kind: Option<String>,
    pub pods: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Event {
    pub about: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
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

fn known(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

impl Report {
    /// The pods, services, events and logs are left empty until [`Self::add_lists`], since only JSON prints them.
    pub fn new(analysis: &Analysis, findings: Vec<Finding>) -> Self {
        let dump = &analysis.dump;
        let mut counts = BTreeMap::<String, usize>::new();
        for object in dump.objects.iter().filter(|object| !object.is_inferred()) {
            *counts.entry(dump.reference(object).split('/').next().unwrap_or("").into()).or_default() += 1;
        }
        counts.extend((!dump.events.is_empty()).then(|| ("Event".into(), dump.events.len())));
        let files = dump.files.iter().map(|file| File {
            path: file.path.clone(),
            format: file.format(),
            status: file.status,
            objects: file.records.len(),
            notes: file.notes.iter().map(|note| note.text.clone()).collect(),
        });
        Self {
            version: 1,
            verdict: verdict::verdict(analysis).0,
            facts: facts::facts(dump).into_iter().map(|(name, value)| (name.to_lowercase(), value)).collect(),
            files: files.collect(),
            counts,
            pods: Vec::new(),
            services: Vec::new(),
            events: Vec::new(),
            logs: Vec::new(),
            findings,
        }
    }

    pub fn add_lists(&mut self, dump: &Dump) {
        self.pods.extend(dump.all(kinds::POD).filter(|pod| !pod.name.is_empty()).map(|pod| Pod {
            reference: dump.reference(pod),
            uid: known(&pod.uid).or_else(|| known(pod.at("metadata.uid").text())),
            inferred: pod.is_inferred(),
            ready: pod.summary.as_ref().map(|summary| summary.ready_text()),
            status: known(&pod.status),
            restarts: pod.summary.as_ref().map(|summary| summary.restarts),
            node: pod.node().map(|node| dump[node].name.to_string()),
            owners: dump.owners(pod).map(|owner| dump.reference(owner)).collect(),
        }));
        self.pods.sort_by(|one, other| (&one.reference, !one.inferred).cmp(&(&other.reference, !other.inferred)));
        self.services.extend(dump.all(kinds::SERVICE).filter(|service| !service.is_inferred()).map(|service| {
            let mut pods: Option<Vec<String>> =
                dump.selected(service).map(|pods| pods.into_iter().map(|pod| dump.reference(pod)).collect());
            pods.iter_mut().for_each(|pods| pods.sort());
            Service {
                reference: dump.reference(service),
                kind: service.known("spec.type").map(|kind| kind.non_empty().unwrap_or("ClusterIP").into()),
                pods,
            }
        }));
        self.services.sort_by(|one, other| one.reference.cmp(&other.reference));
        let date = |moment: Option<Moment>| {
            moment.filter(|moment| moment.is_dated()).map(|moment| time::format(moment.middle()))
        };
        self.events.extend(dump.chronology.iter().map(|id| &dump[*id]).map(|event| {
            Event {
                about: (!dump[event.about].kind.name.is_empty()).then(|| dump.reference(&dump[event.about])),
                kind: known(event.event_type()),
                reason: known(event.reason()),
                message: event.message().into(),
                count: event.count,
                first: date(event.first),
                last: date(event.last),
                age: [&event.record]
                    .into_iter()
                    .chain(&event.others)
                    .find_map(|id| known(dump.record(*id).printed().text_at("age"))),
                uncertainty_seconds: event
                    .last
                    .filter(|last| last.is_dated() && last.slack > 0)
                    .map(|last| (last.slack / 2 + SECOND) / SECOND),
            }
        }));
        // A bundle's other logs, such as a node's, are among its files.
        let logs = dump
            .log_ids()
            .map(|id| dump.log(id))
            .filter(|(attached, log)| attached.pod.is_some() || dump.clocks[log.origin.file].capture.is_none());
        self.logs.extend(logs.map(|(attached, log)| Log {
            pod: attached.pod.map(|pod| dump.reference(&dump[pod])),
            container: known(&attached.container),
            previous: attached.previous,
            bytes: log.origin.end - log.origin.start,
        }));
    }
}
