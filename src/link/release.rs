//! A pod's STATUS is the one that its own cluster printed, where the dump shows a release that printed another.

use rustc_hash::FxHashMap;

use super::Dump;
use crate::kinds::{self, pod::Container};
use crate::model::pattern::{groups, pattern};
use crate::model::version::minor;

/// The last minor release in which a completed container hid a failed one.
const LAST_TO_HIDE_FAILURES: u32 = 34;

/// A pod's health is left as it is: it has failed, whatever was printed.
pub fn print_statuses_as_it_did(dump: &mut Dump) {
    let pods = dump.all(kinds::POD);
    let differing: Vec<_> = pods.filter_map(|pod| Some((pod.id, pod.summary.as_ref()?.status_until_1_34?))).collect();
    if differing.is_empty() {
        return;
    }
    let releases = newest_minor_releases(dump);
    for (id, older_status) in differing {
        if releases.get(&dump.cluster_of(dump[id].file)).is_some_and(|minor| *minor <= LAST_TO_HIDE_FAILURES) {
            dump.objects[id.0 as usize].status = older_status.into();
        }
    }
}

/// For each cluster, that of its kubelets and of the images of Kubernetes' own programs.
fn newest_minor_releases(dump: &Dump) -> FxHashMap<usize, u32> {
    let mut versions = Vec::new();
    for node in dump.stated(kinds::NODE) {
        versions.push((node.file, node.at("status.nodeInfo.kubeletVersion").text()));
    }
    for pod in dump.stated(kinds::POD).filter(|pod| pod.name.starts_with("kube-")) {
        for container in Container::all(pod.root()) {
            let tag = groups(pattern!(r"/kube-(?:apiserver|proxy):(\S+)"), container.image());
            versions.extend(tag.map(|[tag]| (pod.file, tag)));
        }
    }
    let mut newest = FxHashMap::<usize, u32>::default();
    for (file, version) in versions {
        if let Some(minor) = minor(version) {
            let known = newest.entry(dump.cluster_of(file)).or_default();
            *known = minor.max(*known);
        }
    }
    newest
}
