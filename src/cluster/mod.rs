//! What a dump tells of the platform itself: its version, update, operators, pools, etcd, alerts and certificates.
//!
//! Rules, reports and the Cluster screen all ask a [`Cluster`]. It judges nothing, and gives `None` for what was not
//! collected.

pub mod capacity;
pub mod certificates;
pub mod etcd;
pub mod history;
pub mod identity;
pub mod installed;
pub mod operators;
pub mod pools;
pub mod update;

use std::cell::OnceCell;
use std::cmp::Reverse;

use itertools::Itertools;

use crate::kinds::{self, KindId};
use crate::link::{Alert, Basis, Dump, Object};
use crate::model::time::Time;
use crate::read::file::{Answer, Topic};

pub struct Cluster<'a> {
    pub dump: &'a Dump,
    /// Its ClusterVersion.
    pub version: Option<&'a Object>,
    members: Members,
    latest_capture: OnceCell<Option<Time>>,
}

/// Which files show a cluster, by the numbers of [`Dump::cluster_of`].
enum Members {
    /// Files that share no object, such as saved lists of nodes and of operators, still count as one cluster.
    AllBut(Vec<usize>),
    Only(usize),
}

impl<'a> Cluster<'a> {
    /// The one that was captured last.
    pub fn main(dump: &'a Dump) -> Self {
        let versions = versions(dump);
        let others = versions.iter().skip(1).map(|version| dump.cluster_of(version.file)).collect();
        Self {
            dump,
            version: versions.first().copied(),
            members: Members::AllBut(others),
            latest_capture: OnceCell::new(),
        }
    }

    /// The main one, and one more for each further ClusterVersion.
    pub fn all(dump: &'a Dump) -> Vec<Self> {
        let other = |version: &'a Object| {
            let members = Members::Only(dump.cluster_of(version.file));
            Self { dump, version: Some(version), members, latest_capture: OnceCell::new() }
        };
        [Self::main(dump)].into_iter().chain(versions(dump).into_iter().skip(1).map(other)).collect()
    }

    /// The sentence that says so, where the dump holds further clusters.
    pub fn others_note(&self) -> Option<String> {
        let count = versions(self.dump).len();
        (count > 1).then(|| format!("The dump holds {count} clusters. This is the one that was captured last."))
    }

    /// Whether a file shows this cluster as it was at capture.
    pub fn has_file(&self, file: usize) -> bool {
        let number = self.dump.cluster_of(file);
        let is_member = match &self.members {
            Members::AllBut(others) => !others.contains(&number),
            Members::Only(own) => *own == number,
        };
        is_member && !self.dump.is_history(file)
    }

    /// By namespace and name.
    pub fn objects(&self, kind: KindId) -> Vec<&'a Object> {
        let mut objects: Vec<&Object> = self.dump.stated(kind).filter(|object| self.has_file(object.file)).collect();
        objects.sort_by_key(|object| (&object.namespace, &object.name));
        objects
    }

    pub fn holds(&self, kind: KindId) -> bool {
        self.dump.stated(kind).any(|object| self.has_file(object.file))
    }

    /// The capture time of a file. Where only its own dates tell that, any later one of the cluster's counts.
    pub fn now(&self, file: usize) -> Option<Time> {
        match self.dump.clocks.get(file) {
            Some(clock) if clock.basis > Basis::LatestDate => clock.capture.map(|capture| capture.earliest()),
            _ => *self.latest_capture.get_or_init(|| self.find_latest_capture()),
        }
    }

    fn find_latest_capture(&self) -> Option<Time> {
        let clocks = self.dump.clocks.iter().enumerate().filter(|(file, _)| self.has_file(*file));
        let captures = clocks.filter_map(|(_, clock)| clock.capture).filter(|capture| capture.is_dated());
        captures.map(|capture| capture.earliest()).max()
    }

    /// With the number of each one's file, by the file's name.
    fn answers(&self) -> Vec<(usize, &'a Answer)> {
        let files = self.dump.files.iter().enumerate();
        let answers = files.filter_map(|(number, file)| Some((number, file.answer.as_ref()?)));
        let mut answers: Vec<_> = answers.filter(|(file, _)| self.has_file(*file)).collect();
        answers.sort_by_key(|(file, _)| &self.dump.files[*file].name);
        answers
    }

    pub fn is_answered(&self, topic: Topic) -> bool {
        self.answers().iter().any(|(_, answer)| answer.topic == topic && answer.entries.is_some())
    }

    /// What is wrong with each file that should tell of a topic and does not.
    pub fn failed_answers(&self, is_wanted: impl Fn(Topic) -> bool) -> Vec<String> {
        let mut sentences = Vec::new();
        for (file, answer) in self.answers() {
            if is_wanted(answer.topic) && answer.entries.is_none() {
                let file = &self.dump.files[file];
                sentences.push(format!("{}: {}", file.name, file.notes.iter().map(|note| &note.text).join(" ")));
            }
        }
        sentences
    }

    /// Most pressing first.
    pub fn alerts(&self) -> Option<Vec<&'a Alert>> {
        let own = self.dump.alerts.iter().filter(|alert| self.has_file(alert.origin.file));
        self.is_answered(Topic::Alerts).then(|| own.collect())
    }

    /// The certificate signing requests that nobody has approved or denied.
    pub fn pending_requests(&self) -> Option<Vec<&'a Object>> {
        let mut requests = self.objects(kinds::CERTIFICATE_SIGNING_REQUEST);
        if requests.is_empty() {
            return None;
        }
        requests
            .retain(|request| request.at("status.conditions").is_empty() && !request.at("status.certificate").exists());
        Some(requests)
    }

    /// The sentence that says so, where anything was not collected.
    pub fn not_collected_note(&self) -> Option<String> {
        let missing = self.not_collected();
        (!missing.is_empty()).then(|| format!("Not collected, and so not checked: {}.", missing.join(", ")))
    }

    /// The names of what a check of the platform needs, and the dump lacks.
    pub fn not_collected(&self) -> Vec<&'static str> {
        let is_openshift = self.version.is_some() || self.holds(kinds::CLUSTER_OPERATOR);
        let has_logs = self.dump.logs.iter().any(|log| !log.history);
        let parts = [
            ("pods", self.holds(kinds::POD)),
            ("events", !self.dump.events.is_empty()),
            ("logs", has_logs),
            ("nodes", self.holds(kinds::NODE)),
            ("cluster operators", !is_openshift || self.holds(kinds::CLUSTER_OPERATOR)),
            ("machine config pools", !is_openshift || self.holds(kinds::MACHINE_CONFIG_POOL)),
            ("etcd's health", self.is_answered(Topic::EtcdHealth)),
            ("etcd's alarms", self.is_answered(Topic::EtcdAlarms)),
            ("alerts", self.is_answered(Topic::Alerts)),
            ("certificate requests", self.holds(kinds::CERTIFICATE_SIGNING_REQUEST)),
            ("certificates", self.may_hold_certificates()),
        ];
        let mut missing: Vec<&str> =
            parts.into_iter().filter(|(_, is_there)| !is_there).map(|(name, _)| name).collect();
        if let Some(place) = missing.windows(2).position(|pair| pair == ["etcd's health", "etcd's alarms"]) {
            missing.splice(place..place + 2, ["etcd"]);
        }
        missing
    }
}

/// One for each cluster, the last captured first.
fn versions(dump: &Dump) -> Vec<&Object> {
    let mut versions: Vec<&Object> =
        dump.stated(kinds::CLUSTER_VERSION).filter(|version| !dump.is_history(version.file)).collect();
    versions.sort_by_key(|version| Reverse(dump.clocks.get(version.file).and_then(|clock| clock.capture)));
    versions.into_iter().unique_by(|version| dump.cluster_of(version.file)).collect()
}
