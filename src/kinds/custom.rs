//! Widespread custom kinds. They have no description: we know only their spelling, their short names, and the columns
//! that give them away.

use std::rc::Rc;

use super::Kind;

struct CustomKind {
    /// With its group, where a built-in kind has the same name.
    name: &'static str,
    short_names: &'static [&'static str],
    /// Columns that together belong to it alone.
    columns: &'static [&'static str],
}

const fn kind(
    name: &'static str,
    short_names: &'static [&'static str],
    columns: &'static [&'static str],
) -> CustomKind {
    CustomKind { name, short_names, columns }
}

const KINDS: &[CustomKind] = &[
    // Flux
    kind("HelmRelease", &["hr"], &[]),
    kind("Kustomization", &["ks"], &[]),
    kind("GitRepository", &["gitrepo"], &[]),
    kind("HelmRepository", &["helmrepo"], &[]),
    kind("HelmChart", &["hc"], &[]),
    kind("OCIRepository", &["ocirepo"], &[]),
    kind("ImageRepository", &[], &[]),
    kind("ImagePolicy", &[], &[]),
    kind("ImageUpdateAutomation", &[], &[]),
    // Argo, as kubectl and as `argocd app list` print it
    kind("Application", &["app", "apps"], &["SYNCSTATUS", "HEALTHSTATUS"]),
    kind("Application", &[], &["PROJECT", "HEALTH", "SYNCPOLICY"]),
    kind("ApplicationSet", &["appset", "appsets"], &[]),
    kind("Rollout", &["ro"], &[]),
    kind("Workflow", &["wf"], &[]),
    // cert-manager
    kind("Certificate", &["cert", "certs"], &["READY", "SECRET"]),
    kind("CertificateRequest", &["cr", "crs"], &["APPROVED", "DENIED", "ISSUER"]),
    kind("ClusterIssuer", &["ciss"], &[]),
    kind("Issuer", &["iss"], &[]),
    kind("Challenge", &[], &["STATE", "DOMAIN"]),
    // Knative and KServe
    kind("Service.serving.knative.dev", &["ksvc", "kservice"], &["LATESTCREATED", "LATESTREADY"]),
    kind("Revision", &["rev"], &["CONFIGNAME", "GENERATION"]),
    kind("InferenceService", &["isvc"], &["PREVROLLEDOUTREVISION", "LATESTREADYREVISION"]),
    // Tekton
    kind("PipelineRun", &["pr", "prs"], &[]),
    kind("TaskRun", &["tr", "trs"], &[]),
    // KubeVirt
    kind("VirtualMachine", &["vm", "vms"], &[]),
    kind("VirtualMachineInstance", &["vmi", "vmis"], &[]),
    kind("DataVolume", &["dv", "dvs"], &["PHASE", "PROGRESS", "RESTARTS"]),
    // External Secrets, KEDA, Karpenter and the CSI snapshotter
    kind("ExternalSecret", &["es"], &["STORE", "REFRESHINTERVAL"]),
    kind("SecretStore", &["ss"], &[]),
    kind("ClusterSecretStore", &["css"], &[]),
    kind("ScaledObject", &["so"], &["SCALETARGETKIND", "SCALETARGETNAME"]),
    kind("NodeClaim", &[], &[]),
    kind("NodePool", &[], &[]),
    kind("VolumeSnapshot", &["vs"], &["READYTOUSE", "SOURCEPVC"]),
    // Cluster API, Metal3 and the OpenStack operators
    kind("MachineDeployment", &["md"], &[]),
    kind("KubeadmControlPlane", &["kcp"], &[]),
    kind("BareMetalHost", &["bmh"], &["STATE", "CONSUMER", "ONLINE"]),
    kind("OpenStackControlPlane", &["osctlplane", "oscp"], &[]),
    kind("OpenStackDataPlaneDeployment", &["osdpd"], &["NODESETS", "STATUS", "MESSAGE"]),
    kind("OpenStackDataPlaneNodeSet", &["osdpns"], &[]),
];

/// A name in any letter case, as its makers spell it.
pub fn spelling(name: &str) -> Option<&'static str> {
    KINDS.iter().map(|custom| custom.name).find(|known| known.eq_ignore_ascii_case(name))
}

pub fn by_short_name(word: &str) -> Option<Rc<Kind>> {
    KINDS.iter().find(|custom| custom.short_names.contains(&word)).map(|custom| Kind::from_any_word(custom.name))
}

pub fn by_columns(columns: &[&str]) -> Option<Rc<Kind>> {
    let fits =
        |custom: &&CustomKind| !custom.columns.is_empty() && custom.columns.iter().all(|own| columns.contains(own));
    KINDS.iter().find(fits).map(|custom| Kind::from_any_word(custom.name))
}
