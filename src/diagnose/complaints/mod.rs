//! The errors that each pod's logs still repeat at capture, and whom they are about.

mod failure;

pub use failure::Failure;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::addresses::Directory;
use super::evidence::Evidence;
use super::logs::{ContainerLog, statement};
use super::outcome::RECENT;
use crate::kinds;
use crate::link::{Dump, Object, ObjectId};
use crate::logs::level::Level;
use crate::logs::record::Record;
use crate::model::health::Health;
use crate::model::time::{MINUTE, Moment, Time};

/// A pod that looks well complains of something only where it has said so this often, and this lately.
const LEAST_REPEATS: u64 = 3;
const LATELY: Time = 5 * MINUTE;

/// The API server's refusal is an error, though scripts print it without a level.
const DENIED: &str = "forbidden: User ";

pub struct Complaint<'a> {
    pub text: String,
    pub failure: Option<Failure>,
    /// The service whose address it names, and the port.
    pub service: Option<&'a Object>,
    pub port: Option<i64>,
    pub evidence: Evidence,
    /// When the log first said so.
    pub since: Option<Moment>,
}

#[derive(Default)]
pub struct Complaints<'a> {
    /// In the order of their ids.
    pub pods: Vec<&'a Object>,
    by_pod: FxHashMap<ObjectId, Vec<Complaint<'a>>>,
}

impl<'a> Complaints<'a> {
    pub fn gather(dump: &'a Dump, directory: &Directory<'a>) -> Self {
        let mut complaints = Self::default();
        for pod in dump.all(kinds::POD).filter(|pod| !pod.logs.is_empty() && !pod.former && pod.health != Health::Done)
        {
            let mut own = Vec::new();
            for log in ContainerLog::all(dump, pod) {
                // The last run of a pod that works again says nothing of now.
                if !log.attached.previous || pod.health.is_bad() {
                    own.extend(of_log(pod, &log, directory));
                }
            }
            if !own.is_empty() {
                complaints.pods.push(pod);
                complaints.by_pod.insert(pod.id, own);
            }
        }
        complaints.pods.sort_by_key(|pod| pod.id);
        complaints
    }

    /// For each log, latest first.
    pub fn of(&self, pod: &Object) -> &[Complaint<'a>] {
        self.by_pod.get(&pod.id).map_or(&[], Vec::as_slice)
    }
}

fn of_log<'a>(pod: &'a Object, log: &ContainerLog, directory: &Directory<'a>) -> Vec<Complaint<'a>> {
    let mut complaints = Vec::new();
    let may_complain = |record: &&Record| record.level.is_none_or(|level| level >= Level::Warning);
    for record in log.latest_records().filter(may_complain).filter(|record| is_current(pod, log, record)) {
        let text = statement(record);
        let failure = Failure::in_text(&text);
        if failure.is_none() && record.level.is_none() && !text.contains(DENIED) {
            continue;
        }
        let (repeats, since) = log.repeats(record);
        if pod.health.is_bad() || repeats >= LEAST_REPEATS {
            let named = directory.named_in_log(pod, &text, failure);
            let (service, port) = (named.map(|endpoint| endpoint.service), named.and_then(|endpoint| endpoint.port));
            complaints.push(Complaint { evidence: log.evidence(record), text, failure, service, port, since });
        }
    }
    let identity = |complaint: &Complaint| match complaint.failure {
        Some(failure) => (Some(failure), complaint.service.map(|service| service.id), String::new()),
        None => (None, None, complaint.text.clone()),
    };
    complaints.into_iter().unique_by(identity).collect()
}

fn is_current(pod: &Object, log: &ContainerLog, record: &Record) -> bool {
    if pod.health.is_bad() {
        return log.before_end(record).is_none_or(|span| span <= RECENT);
    }
    log.before_capture(record).is_some_and(|span| span <= LATELY)
}
