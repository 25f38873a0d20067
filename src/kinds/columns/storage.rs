//! The columns of volumes, claims and what provides them.

use itertools::Itertools;

use super::Content;
use super::printer::*;
use crate::kinds::pod::is_deleted;

const STORAGE: &str = "storage.k8s.io";

pub(super) const FAMILY: Family = &[
    (kinds::PERSISTENT_VOLUME, VOLUME),
    (kinds::PERSISTENT_VOLUME_CLAIM, CLAIM),
    (kinds::STORAGE_CLASS, STORAGE_CLASS),
    (kinds::VOLUME_ATTACHMENT, ATTACHMENT),
    (kinds::CSI_NODE, &[NAME, count("Drivers", &["spec.drivers"]).undescribed(), AGE]),
    (kinds::CSI_DRIVER, DRIVER),
    (KindId::of(STORAGE, "CSIStorageCapacity"), CAPACITY),
    (KindId::of(STORAGE, "VolumeAttributesClass"), &[NAME, text("DriverName", "driverName", "").undescribed(), AGE]),
];

const ACCESS_MODES: [(&str, &str); 4] =
    [("ReadWriteOnce", "RWO"), ("ReadOnlyMany", "ROX"), ("ReadWriteMany", "RWX"), ("ReadWriteOncePod", "RWOP")];
const DEFAULT_CLASS_ANNOTATIONS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];

const STATUS: Printer = computed("Status", |object| match is_deleted(object.root) {
    true => Cell::Text("Terminating".into()),
    false => field(object.at("status.phase"), ""),
});
const CLASS: Printer = computed("StorageClass", |object| {
    let annotated = object.at("metadata.annotations").get("volume.beta.kubernetes.io/storage-class");
    field(annotated.or(object.at("spec.storageClassName")), "")
});
const ATTRIBUTES: Printer = text("VolumeAttributesClass", "spec.volumeAttributesClassName", UNSET).undescribed();
const MODE: Printer = text("VolumeMode", "spec.volumeMode", UNSET).wide().undescribed();

const VOLUME: &[Printer] = &[
    NAME,
    text("Capacity", "spec.capacity.storage", "0"),
    computed("Access Modes", |volume| access_modes(volume.at("spec.accessModes"))),
    text("Reclaim Policy", "spec.persistentVolumeReclaimPolicy", ""),
    STATUS,
    computed("Claim", |volume| slashed(volume.at("spec.claimRef"), ["namespace", "name"], "")),
    CLASS,
    ATTRIBUTES,
    text("Reason", "status.reason", ""),
    AGE,
    MODE,
];

const CLAIM: &[Printer] = &[
    NAME,
    STATUS,
    text("Volume", "spec.volumeName", ""),
    computed("Capacity", |claim| {
        field(claim.at("status.capacity.storage"), if claim.at("spec.volumeName").exists() { "0" } else { "" })
    }),
    computed("Access Modes", |claim| access_modes(claim.at("status.accessModes"))),
    CLASS,
    ATTRIBUTES,
    AGE,
    MODE,
];

fn access_modes(modes: Value) -> Cell<'static> {
    let held = ACCESS_MODES.iter().filter(|(name, _)| modes.children().any(|mode| mode.text() == *name));
    or_unset(held.map(|(_, short)| short).join(","), "")
}

const STORAGE_CLASS: &[Printer] = &[
    class_name(),
    text("Provisioner", "provisioner", ""),
    text("ReclaimPolicy", "reclaimPolicy", "Delete"),
    text("VolumeBindingMode", "volumeBindingMode", "Immediate"),
    text("AllowVolumeExpansion", "allowVolumeExpansion", "false"),
    AGE,
];

/// `standard (default)`.
const fn class_name() -> Printer {
    let mut name = computed("Name", |class| {
        let annotations = class.at("metadata.annotations");
        let is_default = DEFAULT_CLASS_ANNOTATIONS.iter().any(|key| annotations.get(key).is_true());
        let mark = if is_default || class.printed("default").is_true() { " (default)" } else { "" };
        owned(format!("{}{mark}", class.at("metadata.name").text()))
    });
    name.content = Content::Name;
    name
}

const ATTACHMENT: &[Printer] = &[
    NAME,
    text("Attacher", "spec.attacher", "").undescribed(),
    text("PV", "spec.source.persistentVolumeName", "").undescribed(),
    text("Node", "spec.nodeName", "").undescribed(),
    text("Attached", "status.attached", "false").undescribed(),
    AGE,
];

const DRIVER: &[Printer] = &[
    NAME,
    text("AttachRequired", "spec.attachRequired", "true").undescribed(),
    text("PodInfoOnMount", "spec.podInfoOnMount", "false").undescribed(),
    text("StorageCapacity", "spec.storageCapacity", "false").undescribed(),
    computed("TokenRequests", |driver| or_unset(joined(driver.at("spec.tokenRequests"), "audience"), UNSET))
        .undescribed(),
    text("RequiresRepublish", "spec.requiresRepublish", "false").undescribed(),
    computed("Modes", |driver| or_unset(texts(driver.at("spec.volumeLifecycleModes")), NONE)).undescribed(),
    AGE,
];

const CAPACITY: &[Printer] = &[
    NAME,
    text("StorageClassName", "storageClassName", "").undescribed(),
    text("Capacity", "capacity", UNSET).undescribed(),
];
