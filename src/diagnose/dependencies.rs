//! Who depends on whom, by their configuration and by their logs.

use rustc_hash::FxHashSet;

use super::addresses::Directory;
use super::complaints::Complaints;
use crate::kinds;
use crate::link::{Dump, Object, ObjectId};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Witness {
    /// Its environment, its command or a mounted ConfigMap names the service.
    Configuration,
    /// Its log says at capture that it cannot use the service.
    Log,
}

#[derive(Clone, Copy, Debug)]
pub struct Dependency {
    /// A workload, or a pod without one.
    pub client: ObjectId,
    pub service: ObjectId,
    pub witness: Witness,
}

/// One for each client and service.
pub fn dependencies(dump: &Dump) -> Vec<Dependency> {
    let directory = Directory::new(dump);
    let complaints = Complaints::gather(dump, &directory);
    let mut all = Vec::new();
    for pod in &complaints.pods {
        for service in complaints.of(pod).iter().filter_map(|complaint| complaint.failure.and(complaint.service)) {
            all.push(Dependency { client: dump.workload(pod).id, service: service.id, witness: Witness::Log });
        }
    }
    all.extend(configured(dump, &directory, &|_| true));
    let mut known = FxHashSet::default();
    all.retain(|dependency| known.insert((dependency.client, dependency.service)));
    all
}

pub(super) fn configured<'a>(
    dump: &'a Dump,
    directory: &Directory<'a>,
    wanted: &dyn Fn(&Object) -> bool,
) -> Vec<Dependency> {
    let mut templates = FxHashSet::default();
    let mut all = Vec::new();
    for pod in dump.stated(kinds::POD).filter(|pod| wanted(pod)) {
        if templates.insert(pod.owner().filter(|owner| dump[*owner].kind.is_workload()).unwrap_or(pod.id)) {
            for endpoint in directory.configured(pod) {
                all.push(Dependency {
                    client: dump.workload(pod).id,
                    service: endpoint.service.id,
                    witness: Witness::Configuration,
                });
            }
        }
    }
    all
}
