//! Attaches logs to their pods, each once, and tells which run each is of.

mod copies;
mod naming;
mod runs;
mod stray;

use std::cmp::Reverse;

use super::{Dump, Linker, Object, ObjectId};
use crate::kinds::pod::Container;
use crate::kinds::{self, Kind};
use crate::read::file::{File, Log, LogName, Naming};

/// Names the container that `kubectl logs` shows where none is asked for.
const DEFAULT_CONTAINER: &str = "kubectl.kubernetes.io/default-container";

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct LogId(pub u32);

#[derive(Debug)]
pub struct AttachedLog {
    pub pod: Option<ObjectId>,
    /// Empty where neither the path nor the pod tells it.
    pub container: String,
    /// Whether it is of an earlier run than the container's latest.
    pub previous: bool,
    /// Whether it is an earlier part of a log, which the kubelet has moved aside. It does not hold a run's end.
    pub rotated: bool,
    /// Whether it comes from an older source than the newest of its cluster.
    pub history: bool,
    /// Whether its path shows it to be of the run whose exit the pod's status records. Of a container that waits to be
    /// restarted, that is the latest run and not the previous one.
    pub holds_last_exit: bool,
    file: usize,
    index: usize,
}

impl AttachedLog {
    /// Whether it is what `kubectl logs` would have printed at the newest capture.
    pub fn is_current(&self) -> bool {
        !self.previous && !self.rotated && !self.history
    }

    fn log<'a>(&self, files: &'a [File]) -> &'a Log {
        &files[self.file].logs[self.index]
    }
}

impl Dump {
    pub fn log(&self, id: LogId) -> (&AttachedLog, &Log) {
        let attached = &self.logs[id.0 as usize];
        (attached, attached.log(&self.files))
    }

    pub fn log_ids(&self) -> impl Iterator<Item = LogId> + use<> {
        (0..self.logs.len() as u32).map(LogId)
    }
}

pub fn attach(linker: &mut Linker, files: &[File]) {
    let mut logs = unattached(linker, files);
    // These come first, because the pods that they add are among those that the others' names are matched against.
    let (stated, others): (Vec<_>, Vec<_>) = logs.iter_mut().partition(|attached| states_its_pod(attached.log(files)));
    for attached in stated {
        give_to_pod(linker, attached, attached.log(files).name.clone(), files);
    }
    if !others.is_empty() {
        let namer = naming::Namer::new(linker, files);
        let names: Vec<_> = others.iter().map(|other| namer.name(&files[other.file], other.log(files))).collect();
        for (attached, name) in others.into_iter().zip(names) {
            if let Some(name) = name {
                give_to_pod(linker, attached, name, files);
            }
        }
    }
    stray::adopt(linker, &mut logs, files);
    copies::drop_copies(&mut logs, files);
    runs::tell_runs(&mut logs, linker, files);
    list_best_first(linker, &logs, files);
    stray::add_writers(linker, &logs, files);
    linker.logs = logs;
}

fn unattached(linker: &Linker, files: &[File]) -> Vec<AttachedLog> {
    let mut logs = Vec::new();
    for file in linker.file_order() {
        for (index, log) in files[file].logs.iter().enumerate() {
            let is_guess = matches!(log.clues.naming, Naming::Guessed { .. });
            logs.push(AttachedLog {
                pod: None,
                container: if is_guess { String::new() } else { log.name.container.clone() },
                previous: log.name.previous,
                rotated: log.clues.rotated,
                history: linker.is_history(file),
                holds_last_exit: false,
                file,
                index,
            });
        }
    }
    logs
}

fn states_its_pod(log: &Log) -> bool {
    log.clues.naming == Naming::Stated && !log.name.pod.is_empty()
}

fn give_to_pod(linker: &mut Linker, attached: &mut AttachedLog, name: LogName, files: &[File]) {
    let kind = Kind::of(kinds::POD);
    // A uid that no pod has adds none: in a static pod's path it is the kubelet's own, which the API server never saw.
    let pod = match linker.find(&kind, &name.namespace, &name.pod, &attached.log(files).clues.pod_uid) {
        Some(pod) if linker[pod].namespace.as_ref() == name.namespace => pod,
        _ => linker.resolve(&kind, &name.namespace, &name.pod, "", attached.file),
    };
    attached.pod = Some(pod);
    attached.previous = name.previous;
    attached.container = name.container;
    if attached.container.is_empty() {
        attached.container = only_container(&linker[pod]).unwrap_or_default().into();
    }
}

fn only_container(pod: &Object) -> Option<&str> {
    let mut containers = Container::all(pod.root()).filter(|container| !container.init);
    let first = containers.next()?;
    containers.next().is_none().then_some(first.name)
}

/// Fills [`Object::logs`]. A pod opens on the first, and rules quote the first that suits them.
fn list_best_first(linker: &mut Linker, logs: &[AttachedLog], files: &[File]) {
    let mut owned = Vec::new();
    for (attached, id) in logs.iter().zip(0..) {
        if let Some(pod) = attached.pod {
            owned.push((pod, attached, LogId(id)));
        }
    }
    owned.sort_by_cached_key(|(pod, attached, _)| {
        let log = attached.log(files);
        let freshness = (attached.history, log.origin.range().is_empty(), attached.rotated, attached.previous);
        let latest_first = Reverse((runs::last_time(log), log.clues.attempt));
        (freshness, container_rank(&linker[*pod], &attached.container), latest_first, &files[attached.file].name)
    });
    for (pod, _, id) in owned {
        linker.object_mut(pod).logs.push(id);
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ContainerRank {
    Default,
    /// The pod is named after it, as `etcd-master-0` is after `etcd`.
    Namesake(usize),
    /// With its place in the pod.
    Regular(usize),
    Init(usize),
    Unknown,
}

fn container_rank(pod: &Object, name: &str) -> ContainerRank {
    if pod.at("metadata.annotations").get(DEFAULT_CONTAINER).non_empty() == Some(name) {
        return ContainerRank::Default;
    }
    match Container::all(pod.root()).enumerate().find(|(_, container)| container.name == name) {
        Some((place, container)) if container.init => ContainerRank::Init(place),
        Some((place, _))
            if pod.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-')) =>
        {
            ContainerRank::Namesake(place)
        }
        Some((place, _)) => ContainerRank::Regular(place),
        None => ContainerRank::Unknown,
    }
}
