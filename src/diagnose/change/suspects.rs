//! Which fields of a pod template can bring about each sort of trouble.

use super::templates::{FieldChange, POD_SPEC};
use crate::diagnose::signs::{Lapse, Sign};

/// Each field is given by the keys that its path holds. The likeliest come first.
#[derive(Clone, Copy)]
pub struct Suspects(&'static [&'static str]);

/// Stands for any field of the pod's spec.
const ANY: &str = "";

const OF_PULL: Suspects = Suspects(&["image", "imagePullSecrets", "imagePullPolicy", "serviceAccountName"]);
const OF_MEMORY: Suspects = Suspects(&["limits.memory", "limits", "resources", "env", "args", "command", "image", ANY]);
const OF_READINESS: Suspects = Suspects(&["readinessProbe", "ports", "env", "args", "command", "image", ANY]);
const OF_KILLS: Suspects =
    Suspects(&["startupProbe", "livenessProbe", "ports", "env", "args", "command", "image", ANY]);
const OF_RUNNING: Suspects = Suspects(&["command", "args", "env", "envFrom", "image", "securityContext", ANY]);
const OF_SET_UP: Suspects = Suspects(&["env", "envFrom", "securityContext", "command", "volumeMounts", "image"]);
const OF_MOUNTS: Suspects = Suspects(&["volumes"]);
const OF_QUOTA: Suspects = Suspects(&["resources", "priorityClassName"]);
const OF_ADMISSION: Suspects = Suspects(&["securityContext", "resources", "serviceAccountName", "image", ANY]);
const OF_SCHEDULING: Suspects = Suspects(&[
    "nodeSelector",
    "affinity",
    "tolerations",
    "requests",
    "resources",
    "topologySpreadConstraints",
    "hostPort",
    "persistentVolumeClaim",
    "schedulerName",
    "runtimeClassName",
]);

impl Suspects {
    /// For pods that the dump does not show.
    pub const OF_UNKNOWN_TROUBLE: Self = OF_RUNNING;

    /// `None` where no template brings the sign about, as with a node that has run out of addresses.
    pub fn of(sign: &Sign) -> Option<Self> {
        let is_pull = sign.is(&["ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"])
            || sign.says(&["pull image", "pulling image"]);
        match sign.reason {
            _ if is_pull => Some(OF_PULL),
            _ if sign.is_death_for_memory() => Some(OF_MEMORY),
            _ if sign.shows(Lapse::Unready) || sign.says(&["Readiness probe"]) => Some(OF_READINESS),
            _ if sign.is_probe_failure() => Some(OF_KILLS),
            _ if sign.is_death() => Some(OF_RUNNING),
            "CreateContainerConfigError" | "CreateContainerError" | "RunContainerError" | "Failed" => Some(OF_SET_UP),
            "FailedMount" | "FailedAttachVolume" => Some(OF_MOUNTS),
            "FailedScheduling" => Some(OF_SCHEDULING),
            "FailedCreate" if sign.message.is_empty() || sign.says(&["failed calling"]) => None,
            "FailedCreate" if sign.says(&[" quota"]) => Some(OF_QUOTA),
            "FailedCreate" => Some(OF_ADMISSION),
            _ => None,
        }
    }

    /// Lower for a likelier field, and `None` for one that is no suspect.
    pub fn rank(self, change: &FieldChange) -> Option<usize> {
        let is_in_spec = change.path.starts_with(&POD_SPEC);
        let fits = |field: &&str| *field == ANY || field.split('.').all(|key| change.path.has_key(key));
        self.0.iter().position(fits).filter(|_| is_in_spec)
    }

    /// Whether the trouble comes from the program itself, and so from anything that it reads.
    pub fn are_open(self) -> bool {
        self.0.contains(&ANY)
    }
}
