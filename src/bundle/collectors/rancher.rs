//! Rancher's log collector, for RKE2, k3s, kubeadm and RKE.

use crate::bundle::collector::{Collector, LogPath, without_last};

/// The folder that it makes for each distribution. That of RKE is `k8s`.
const DISTRIBUTIONS: &[&str] = &["rke2/", "k3s/", "kubeadm/", "k8s/"];

pub const COLLECTOR: Collector = Collector {
    marks: &["rke2/kubectl/*", "k3s/kubectl/*", "kubeadm/kubectl/*", "k8s/kubectl/nodesdescribe"],
    logs: &[
        // Copied from `/var/log`, on an agent or where the API server does not answer.
        LogPath::current("podlogs/{ns}_{pod}_{uid}/{container}/{attempt}.log"),
        LogPath::rotated("podlogs/{ns}_{pod}_{uid}/{container}/{attempt}.log.*"),
        LogPath::current("containers-varlogs/{pod}_{ns}_{container-id}.log"),
        // RKE's are named as Docker names a pod's containers.
        LogPath::current("podlogs/k8s_{container}_{pod}_{ns}_{uid}_{attempt}"),
        // From `kubectl logs --all-containers`.
        LogPath::previous("podlogs/{ns-pod}-previous"),
        LogPath::current("podlogs/{ns-pod}"),
    ],
    root_above_logs: |folders| without_last(folders, DISTRIBUTIONS),
    host_logs: &["journald/*", "systemlogs/*"],
    kinds: &["kubectl/{kind}"],
    clocks: &["systeminfo/date"],
    ..Collector::named("Rancher")
};
