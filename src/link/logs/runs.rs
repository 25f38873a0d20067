//! Which run a log from a node's disk is of. Its path gives a restart count or a container's id, and never "previous".

use rustc_hash::FxHashMap;

use super::AttachedLog;
use crate::kinds::pod::Container;
use crate::link::{Dump, Object};
use crate::model::time::{self, Time};
use crate::model::tree::Value;
use crate::read::file::{File, Log};

/// On a static pod's mirror, the uid under which the kubelet keeps its logs.
const CONFIG_HASH: &str = "kubernetes.io/config.hash";

pub fn tell_runs(logs: &mut [AttachedLog], dump: &Dump, files: &[File]) {
    let mut by_container = FxHashMap::<_, Vec<&mut AttachedLog>>::default();
    for attached in logs {
        let log = attached.log(files);
        if let Some(pod) = attached.pod.filter(|_| is_from_node(log)) {
            let is_numbered = log.clues.attempt.is_some();
            let key = (pod, attached.container.clone(), attached.history, is_numbered);
            by_container.entry(key).or_default().push(attached);
        }
    }
    for ((pod, container, _, is_numbered), mut own) in by_container {
        let pod = &dump[pod];
        let status = Container::all(pod.root()).find(|other| other.name == container).map(|found| found.status);
        if is_numbered {
            by_attempt(&mut own, pod, status.unwrap_or_default(), files);
        } else {
            by_container_id(&mut own, status.unwrap_or_default(), files);
        }
    }
}

fn is_from_node(log: &Log) -> bool {
    log.clues.attempt.is_some() || !log.clues.container_id.is_empty()
}

/// The time with which the runtime began the last line of a node's log.
pub fn last_time(log: &Log) -> Option<Time> {
    if !is_from_node(log) {
        return None;
    }
    let line = log.tail.trim_ascii_end().rsplit(|byte| *byte == b'\n').next()?;
    time::parse(str::from_utf8(line.split(|byte| *byte == b' ').next()?).ok()?)
}

fn by_attempt(own: &mut [&mut AttachedLog], pod: &Object, status: Value, files: &[File]) {
    let logs: Vec<&Log> = own.iter().map(|attached| attached.log(files)).collect();
    // A pod that was made again under the same name has a new folder, and counts from 0 again.
    let pod_uids = [&*pod.uid, pod.at("metadata.annotations").get(CONFIG_HASH).text()];
    let recency =
        |log: &&&Log| (pod_uids.contains(&log.clues.pod_uid.as_str()), last_time(log), log.clues.pod_uid.clone());
    let Some(live_uid) = logs.iter().max_by_key(recency).map(|log| &log.clues.pod_uid) else { return };
    let highest = logs.iter().filter(|log| log.clues.pod_uid == *live_uid).filter_map(|log| log.clues.attempt).max();
    let restarts = status.get("restartCount").integer().and_then(|count| u32::try_from(count).ok());
    let is_running = status.at("state.running").exists();
    let last_exited = if is_running { restarts.and_then(|count| count.checked_sub(1)) } else { restarts };
    for (attached, log) in own.iter_mut().zip(&logs) {
        let is_live = log.clues.pod_uid == *live_uid;
        attached.previous = !is_live || log.clues.attempt < highest.max(restarts);
        attached.holds_last_exit = is_live && !attached.rotated && log.clues.attempt == last_exited;
    }
}

fn by_container_id(own: &mut [&mut AttachedLog], status: Value, files: &[File]) {
    // The status writes it as `containerd://ID`.
    let has_id = |log: &Log, id: Value| id.text().ends_with(&log.clues.container_id);
    let last_exit = status.at("state.terminated").or(status.at("lastState.terminated"));
    let logs: Vec<&Log> = own.iter().map(|attached| attached.log(files)).collect();
    let recency =
        |log: &&&Log| (has_id(log, status.get("containerID")), last_time(log), log.clues.container_id.clone());
    let Some(latest) = logs.iter().max_by_key(recency) else { return };
    let is_running = status.at("state.running").exists();
    for (attached, log) in own.iter_mut().zip(&logs) {
        attached.holds_last_exit = has_id(log, last_exit.get("containerID"));
        attached.previous =
            log.clues.container_id != latest.clues.container_id || (attached.holds_last_exit && is_running);
    }
}
