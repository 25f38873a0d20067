//! Volumes, their claims and their drivers.

use crate::kinds::description::Description;
use crate::kinds::reference::{Reference, Relation};
use crate::kinds::{PERSISTENT_VOLUME, STORAGE_CLASS};
use crate::model::tree::Value;

pub const FAMILY: &[Description] = &[
    Description {
        short_names: &["pv", "pvs"],
        references: of_volume,
        ..Description::cluster_wide("v1", "PersistentVolume")
    },
    Description {
        short_names: &["pvc", "pvcs"],
        references: of_volume,
        ..Description::namespaced("v1", "PersistentVolumeClaim")
    },
    Description { short_names: &["sc"], ..Description::cluster_wide("storage.k8s.io/v1", "StorageClass") },
    Description::cluster_wide("storage.k8s.io/v1", "CSINode"),
    Description::cluster_wide("storage.k8s.io/v1", "CSIDriver"),
    Description::cluster_wide("storage.k8s.io/v1", "VolumeAttachment"),
];

fn of_volume(volume: Value<'_>) -> Vec<Reference<'_>> {
    vec![
        Reference::new(Relation::BoundTo, PERSISTENT_VOLUME, volume.text_at("spec.volumeName")),
        Reference::new(Relation::OfClass, STORAGE_CLASS, volume.text_at("spec.storageClassName")),
    ]
}
