//! Volumes, their claims and their drivers.

use super::vocabulary::*;
use crate::kinds::printed::table::is_placeholder;
use crate::kinds::printed::volume;

pub(super) const FAMILY: &[Description] = &[
    VOLUME,
    CLAIM,
    STORAGE_CLASS,
    VOLUME_ATTACHMENT,
    Description::cluster_wide("storage.k8s.io/v1", "CSINode"),
    Description::cluster_wide("storage.k8s.io/v1", "CSIDriver"),
];

const CAPACITY: Content = Content::MostlyEmpty(|word| word.starts_with(|first: char| first.is_ascii_digit()));
const ACCESS_MODES: Content = Content::MostlyEmpty(|word| word.starts_with('R'));

const CLASS_COLUMN: Column =
    column("STORAGECLASS", Content::MostlyWord(|word| !is_placeholder(word))).fills("spec.storageClassName", text);
const ATTRIBUTES_COLUMN: Column = column("VOLUMEATTRIBUTESCLASS", Content::MostlyWord(|_| true));
const MODE_COLUMN: Column =
    column("VOLUMEMODE", Content::Word(|word| matches!(word, "Filesystem" | "Block") || is_placeholder(word)));

const VOLUME: Description = Description {
    short_names: &["pv", "pvs"],
    references,
    telltale_fields: &[&["spec.persistentVolumeReclaimPolicy"]],
    table: TableForm {
        signatures: &[Signature::including(&["CAPACITY", "RECLAIMPOLICY", "CLAIM"])],
        columns: &[
            column("CAPACITY", CAPACITY).fills("spec.capacity.storage", text),
            column("ACCESSMODES", ACCESS_MODES).fills("spec.accessModes", access_modes),
            column("RECLAIMPOLICY", ANY_WORD).fills("spec.persistentVolumeReclaimPolicy", text),
            column("STATUS", CAPITALIZED).fills("status.phase", text),
            column("CLAIM", Content::MostlyWord(|word| word.contains('/')))
                .fills("spec.claimRef", fields::namespace_and_name),
            CLASS_COLUMN,
            ATTRIBUTES_COLUMN,
            MODE_COLUMN,
        ],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Reclaim Policy"])],
        // The source stands for the whole of `spec`, so the other fields are set after it.
        mapping: &[field("Source", "spec", |entry| volume::source(entry.body))],
        finish: |printout, volume| apply(VOLUME_ENTRIES, printout.entries, volume),
        ..DescribedForm::PLAIN
    },
    ..Description::cluster_wide("v1", "PersistentVolume")
};

const VOLUME_ENTRIES: Mapping = &[
    field("StorageClass", "spec.storageClassName", TEXT),
    field("Status", "status.phase", FIRST_WORD),
    field("Claim", "spec.claimRef", |entry| fields::namespace_and_name(entry.value)),
    field("Reclaim Policy", "spec.persistentVolumeReclaimPolicy", TEXT),
    field("Access Modes", "spec.accessModes", |entry| access_modes(entry.value)),
    field("VolumeMode", "spec.volumeMode", TEXT),
    field("Capacity", "spec.capacity.storage", TEXT),
    field("Node Affinity", "spec.nodeAffinity.required.nodeSelectorTerms", affinity_terms),
];

fn affinity_terms(affinity: Entry) -> Json {
    let term = |term: Entry| json!({ "matchExpressions": term.lines().filter_map(node_requirement).collect::<Json>() });
    let terms: Vec<Json> = affinity.body.section("Required Terms").entries().map(term).collect();
    (!terms.is_empty()).then_some(terms).into()
}

/// `zone in [a, b]`, or `ssd exists`.
fn node_requirement(line: &str) -> Option<Json> {
    const OPERATORS: [&str; 6] = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
    let [key, operator, values] = groups(pattern!(r"^(\S+) (\w+)(?: \[(.*)\])?"), line)?;
    let operator = OPERATORS.into_iter().find(|known| known.eq_ignore_ascii_case(operator))?;
    let mut requirement = json!({ "key": key, "operator": operator });
    set(&mut requirement, "values", (!values.is_empty()).then(|| values.split(", ").collect::<Json>()));
    Some(requirement)
}

const CLAIM: Description = Description {
    short_names: &["pvc", "pvcs"],
    references,
    telltale_fields: &[&["spec.accessModes", "spec.resources.requests.storage"]],
    table: TableForm {
        signatures: &[Signature::including(&["STATUS", "VOLUME", "CAPACITY"])],
        columns: &[
            column("STATUS", CAPITALIZED).fills("status.phase", text),
            column("VOLUME", OPTIONAL_WORD).fills("spec.volumeName", text),
            column("CAPACITY", CAPACITY).fills("status.capacity.storage", text),
            column("ACCESSMODES", ACCESS_MODES).fills("status.accessModes", access_modes),
            CLASS_COLUMN,
            ATTRIBUTES_COLUMN,
            MODE_COLUMN,
        ],
        layouts: &[Layout {
            columns: "NAME STATUS VOLUME CAPACITY ACCESSMODES STORAGECLASS VOLUMEATTRIBUTESCLASS AGE",
            wide: &["VOLUMEMODE"],
            recognition: Recognition::WhenWide,
        }],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["StorageClass", "Volume"])],
        mapping: &[
            field("StorageClass", "spec.storageClassName", TEXT),
            field("Status", "status.phase", FIRST_WORD),
            field("Volume", "spec.volumeName", TEXT),
            field("Capacity", "status.capacity.storage", TEXT),
            field("Access Modes", "status.accessModes", |entry| entry.non_empty().map(access_modes).into()),
            field("VolumeMode", "spec.volumeMode", TEXT),
            field("Conditions", "status.conditions", entries::conditions),
        ],
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("v1", "PersistentVolumeClaim")
};

fn references(volume_or_claim: Value<'_>) -> Vec<Reference<'_>> {
    let spec = volume_or_claim.get("spec");
    vec![
        Reference::new(Relation::BoundTo, kinds::PERSISTENT_VOLUME, spec.text_at("volumeName")),
        Reference::new(Relation::OfClass, kinds::STORAGE_CLASS, spec.text_at("storageClassName")),
    ]
}

fn access_modes(text: &str) -> Json {
    let spelled_out = |mode| match mode {
        "RWO" => "ReadWriteOnce",
        "ROX" => "ReadOnlyMany",
        "RWX" => "ReadWriteMany",
        "RWOP" => "ReadWriteOncePod",
        other => other,
    };
    text.split([',', ' ', '[', ']']).filter(|mode| !mode.is_empty()).map(spelled_out).collect()
}

const STORAGE_CLASS: Description = Description {
    short_names: &["sc"],
    telltale_fields: &[&["provisioner"]],
    table: TableForm {
        signatures: &[Signature::including(&["PROVISIONER"])],
        columns: &[
            column("PROVISIONER", ANY_WORD).fills("provisioner", text),
            column("RECLAIMPOLICY", ANY_WORD).fills("reclaimPolicy", text),
            column("VOLUMEBINDINGMODE", ANY_WORD).fills("volumeBindingMode", text),
            column("ALLOWVOLUMEEXPANSION", ANY_WORD),
        ],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["IsDefaultClass"])],
        mapping: &[
            field("Provisioner", "provisioner", TEXT),
            field("ReclaimPolicy", "reclaimPolicy", TEXT),
            field("VolumeBindingMode", "volumeBindingMode", TEXT),
            field("IsDefaultClass", "^.default", FLAG),
        ],
        ..DescribedForm::PLAIN
    },
    ..Description::cluster_wide("storage.k8s.io/v1", "StorageClass")
};

const VOLUME_ATTACHMENT: Description = Description {
    table: TableForm {
        signatures: &[Signature::including(&["ATTACHER", "PV", "NODE", "ATTACHED"])],
        columns: &[
            column("ATTACHER", ANY_WORD).fills("spec.attacher", text),
            column("PV", Content::MostlyWord(|_| true)).fills("spec.source.persistentVolumeName", text),
            column("NODE", NAME_OR_NONE).fills("spec.nodeName", text),
            column("ATTACHED", ANY_WORD).fills("status.attached", fields::flag),
        ],
        ..TableForm::PLAIN
    },
    ..Description::cluster_wide("storage.k8s.io/v1", "VolumeAttachment")
};
