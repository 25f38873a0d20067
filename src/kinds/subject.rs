//! What an event or a condition is about, where the text around it does not say. Whatever is not listed here stays
//! unknown: a subject is never invented.

use super::{Kind, pod};
use crate::model::pattern::{between, groups, pattern};

/// Components that report on one kind alone.
const SOURCES: &[(&str, &[&str])] = &[
    ("Pod", &["default-scheduler", "scheduler", "attachdetach-controller", "multus", "taint-eviction-controller"]),
    ("ReplicaSet", &["replicaset-controller", "replicaset"]),
    ("ReplicationController", &["replication-controller"]),
    ("Deployment", &["deployment-controller"]),
    ("StatefulSet", &["statefulset-controller", "statefulset"]),
    ("DaemonSet", &["daemonset-controller", "daemon-set"]),
    ("Job", &["job-controller"]),
    ("CronJob", &["cronjob-controller"]),
    ("HorizontalPodAutoscaler", &["horizontal-pod-autoscaler"]),
    ("Service", &["service-controller", "metallb-controller", "metallb-speaker", "service"]),
    ("Ingress", &["nginx-ingress-controller", "loadbalancer-controller", "ingress"]),
    ("Node", &["kube-proxy", "kernel-monitor"]),
    ("HelmRelease", &["helm-controller"]),
    ("Kustomization", &["kustomize-controller"]),
];

/// Components that report on several kinds.
const OTHER_SOURCES: [&str; 4] = ["kubelet", "persistentvolume-controller", "node-controller", "cluster-autoscaler"];

/// The reasons that Kubernetes gives to events of one kind alone: its warnings, and then its Normal ones.
const REASONS: &[(&str, &[&str], &[&str])] = &[
    (
        "Pod",
        &[
            "FailedScheduling",
            "BackOff",
            // As Kubernetes 1.1 spelt it.
            "Backoff",
            "Unhealthy",
            "FailedMount",
            "FailedMapVolume",
            "FailedAttachVolume",
            "FailedCreatePodSandBox",
            "FailedCreatePodContainer",
            "FailedKillPod",
            "FailedPostStartHook",
            "FailedPreStopHook",
            "FailedToRetrieveImagePullSecret",
            "NetworkNotReady",
            "InspectFailed",
            "ErrImageNeverPull",
            "Evicted",
        ],
        &[
            "Scheduled",
            "Pulling",
            "Pulled",
            "Started",
            "Killing",
            "SandboxChanged",
            "AddedInterface",
            "NotTriggerScaleUp",
        ],
    ),
    (
        "PersistentVolumeClaim",
        &["ProvisioningFailed", "VolumeMismatch", "ClaimLost"],
        &["FailedBinding", "ExternalProvisioning", "Provisioning", "ProvisioningSucceeded", "WaitForFirstConsumer"],
    ),
    (
        "Node",
        &[
            "EvictionThresholdMet",
            "SystemOOM",
            "Rebooted",
            "ImageGCFailed",
            "FreeDiskSpaceFailed",
            "InvalidDiskCapacity",
        ],
        &[
            "NodeReady",
            "RegisteredNode",
            "NodeAllocatableEnforced",
            "NodeHasSufficientMemory",
            "NodeHasInsufficientMemory",
            "NodeHasNoDiskPressure",
            "NodeHasDiskPressure",
            "NodeHasSufficientPID",
            "NodeHasInsufficientPID",
        ],
    ),
    (
        "Service",
        &["SyncLoadBalancerFailed", "CreatingLoadBalancerFailed", "AllocationFailed"],
        &["EnsuringLoadBalancer", "EnsuredLoadBalancer"],
    ),
    (
        "HorizontalPodAutoscaler",
        &["FailedGetResourceMetric", "FailedGetExternalMetric", "FailedGetPodsMetric", "FailedComputeMetricsReplicas"],
        &["SuccessfulRescale"],
    ),
    ("Job", &["BackoffLimitExceeded"], &[]),
    ("Deployment", &[], &["ScalingReplicaSet"]),
];

/// Warnings that events of several kinds share.
const SHARED_WARNINGS: [&str; 4] = ["Failed", "FailedCreate", "FailedSync", "DeadlineExceeded"];

/// Types and reasons of conditions that one kind alone has. The first that fits wins.
const CONDITIONS: &[(&str, &[&str])] = &[
    ("Node", &["MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable", "OutOfDisk"]),
    ("Node", &["KubeletReady", "KubeletNotReady", "NodeStatusUnknown", "NodeStatusNeverUpdated"]),
    ("Pod", &["PodScheduled", "ContainersReady", "PodReadyToStartContainers", "ContainersNotReady", "Evicted"]),
    (
        "Deployment",
        &["NewReplicaSetAvailable", "ReplicaSetUpdated", "NewReplicaSetCreated", "ProgressDeadlineExceeded"],
    ),
    ("Deployment", &["MinimumReplicasAvailable", "MinimumReplicasUnavailable"]),
    ("Job", &["BackoffLimitExceeded", "FailureTarget"]),
    ("HorizontalPodAutoscaler", &["AbleToScale", "ScalingActive", "ScalingLimited"]),
    ("Namespace", &["NamespaceDeletionDiscoveryFailure", "NamespaceDeletionContentFailure"]),
    ("Namespace", &["NamespaceContentRemaining", "NamespaceFinalizersRemaining"]),
    ("APIService", &["FailedDiscoveryCheck", "MissingEndpoints", "EndpointsNotFound"]),
    ("Subscription", &["CatalogSourcesUnhealthy", "ResolutionFailed", "BundleUnpackFailed", "InstallPlanFailed"]),
    ("MachineConfigPool", &["NodeDegraded", "RenderDegraded"]),
    ("ClusterVersion", &["RetrievedUpdates", "ReleaseAccepted", "ImplicitlyEnabledCapabilities"]),
    ("ClusterServiceVersion", &["RequirementsNotMet", "InstallCheckFailed", "UnsupportedOperatorGroup"]),
];

pub fn is_known_source(component: &str) -> bool {
    OTHER_SOURCES.contains(&component) || SOURCES.iter().any(|(_, sources)| sources.contains(&component))
}

/// `Warning` or `Normal`, for a reason that Kubernetes itself gives.
pub fn type_of_reason(reason: &str) -> Option<&'static str> {
    if SHARED_WARNINGS.contains(&reason) || REASONS.iter().any(|(_, warnings, _)| warnings.contains(&reason)) {
        return Some("Warning");
    }
    REASONS.iter().any(|(.., others)| others.contains(&reason)).then_some("Normal")
}

/// The name of the kind that an event is about.
pub fn kind_of_event(source: &str, reason: &str, message: &str) -> Option<&'static str> {
    let by_source = SOURCES.iter().find(|(_, sources)| sources.contains(&source)).map(|(kind, _)| *kind);
    let has_reason =
        |(_, warnings, others): &&(_, &[&str], &[&str])| warnings.contains(&reason) || others.contains(&reason);
    by_source.or_else(|| REASONS.iter().find(has_reason).map(|(kind, ..)| *kind)).or_else(|| match reason {
        "Failed" | "Created" | "FailedSync" if source == "kubelet" => Some("Pod"),
        "NodeNotReady" if message.contains(" status is now") => Some("Node"),
        "NodeNotReady" => Some("Pod"),
        "FailedCreate" => kind_of_creator(message),
        _ => None,
    })
}

/// Whose request the API server refused.
fn kind_of_creator(message: &str) -> Option<&'static str> {
    if message.contains(" in StatefulSet ") {
        return Some("StatefulSet");
    }
    let [resource, name] = refused_object(message)?;
    match name.strip_suffix('-') {
        Some(controller) => pod::without_template_hash(controller).map(|_| "ReplicaSet"),
        None if resource == "pods" && is_of_replica_set(name) => Some("ReplicaSet"),
        None => Some(Kind::from_word(resource)?.id().name()),
    }
}

fn is_of_replica_set(pod_name: &str) -> bool {
    pod_name.rsplit_once('-').and_then(|(set, _)| pod::without_template_hash(set)) == Some(pod::name_stem(pod_name))
}

/// The resource and the name in the API server's Forbidden. A name that it was to complete ends in a hyphen.
fn refused_object(message: &str) -> Option<[&str; 2]> {
    groups(pattern!(r#"([a-z.]+) "([a-z0-9][a-z0-9.-]*)" is forbidden"#), message)
}

/// An object as a message names it.
#[derive(Clone, Copy, Default)]
pub struct Named<'a> {
    /// Empty where the message gives none.
    pub namespace: &'a str,
    pub name: &'a str,
}

/// The object of this kind, which may be empty, that an event's message says that it is about.
pub fn named_in<'a>(kind: &str, reason: &str, message: &'a str) -> Option<Named<'a>> {
    let local = |name| Named { namespace: "", name };
    match (kind, reason) {
        ("StatefulSet", _) => between(message, " in StatefulSet ", " ").map(local),
        ("Deployment" | "CronJob", "FailedCreate") => None,
        (_, "FailedCreate") => {
            let [resource, name] = refused_object(message)?;
            let is_itself = || Kind::from_word(resource).is_some_and(|refused| &*refused.name == kind);
            let maker =
                name.rsplit_once('-').filter(|_| name.ends_with('-') || (resource == "pods" && !kind.is_empty()));
            if is_itself() { Some(local(name)) } else { maker.map(|(maker, _)| local(maker)) }
        }
        ("Pod", _) => named_pod(reason, message),
        ("Node", _) => {
            groups(pattern!(r"^Node (\S+) (?:status is now|event:|has been)"), message).map(|[name]| local(name))
        }
        ("Deployment", _) => pod::without_template_hash(between(message, "replica set ", " ")?).map(local),
        ("PersistentVolumeClaim", _) => in_namespace(between(message, "volume for claim \"", "\"")?),
        ("Service", _) => in_namespace(between(message, "allocate IP for \"", "\"")?),
        _ => None,
    }
}

fn in_namespace(path: &str) -> Option<Named<'_>> {
    path.split_once('/').map(|(namespace, name)| Named { namespace, name })
}

fn named_pod<'a>(reason: &str, message: &'a str) -> Option<Named<'a>> {
    if reason == "Scheduled" {
        let pod = between(message, "assigned ", " to ")?;
        return in_namespace(pod).or(Some(Named { namespace: "", name: pod }));
    }
    // It names the pods that hold the volume, and not the one that waits.
    if message.contains("Multi-Attach") {
        return None;
    }
    // The kubelet writes `name_namespace(uid)`, the Docker shim `"name_namespace"`, and CRI-O `k8s_name_namespace_uid`.
    let joined = pattern!(r#"(?:pod[:=]? ?\\*"?|sandbox k8s_)([a-z0-9][a-z0-9.-]*)_([a-z0-9][a-z0-9-]*)[("\\_]"#);
    if let Some([name, namespace]) = groups(joined, message) {
        return Some(Named { namespace, name });
    }
    let quoted =
        pattern!(r#"(?:(?:for|in|\)) pod "|pod="|\[)(?:([a-z0-9-]+)/)?([a-z0-9][a-z0-9.-]*)(?:"|/[0-9a-f-]{36}:)"#);
    groups(quoted, message).map(|[namespace, name]| Named { namespace, name })
}

/// The name of the kind that has conditions with these types and reasons.
pub fn kind_of_conditions(words: &[&str]) -> Option<&'static str> {
    let by_word = CONDITIONS.iter().find(|(_, own)| own.iter().any(|word| words.contains(word))).map(|(kind, _)| *kind);
    let is_operator = ["Available", "Progressing", "Degraded", "Upgradeable"].iter().all(|name| words.contains(name));
    by_word.or(is_operator.then_some("ClusterOperator"))
}
