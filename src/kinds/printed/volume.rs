//! The source of a described volume, in a pod or in a PersistentVolume.

use serde_json::{Value as Json, json};

use super::described::{Mapping, field, mapped};
use super::entries::{FLAG, TEXT};
use super::fields::{first_word, number, push};
use super::outline::Section;
use crate::model;

const SOURCE: Mapping = &[
    field("SecretName", "secretName", TEXT),
    field("Name", "name", TEXT),
    field("Optional", "optional", FLAG),
    field("ClaimName", "claimName", TEXT),
    field("ReadOnly", "readOnly", FLAG),
    field("Path", "path", TEXT),
    field("Server", "server", TEXT),
    field("Medium", "medium", TEXT),
    field("SizeLimit", "sizeLimit", TEXT),
    field("Driver", "driver", TEXT),
    field("VolumeHandle", "volumeHandle", TEXT),
    field("Reference", "reference", TEXT),
];

pub fn source(section: Section) -> Json {
    let Some(printed_type) = section.value("Type") else { return json!({}) };
    let name = match first_word(printed_type) {
        "Projected" => return json!({ "projected": projected(section) }),
        "EphemeralVolume" => return json!({ "ephemeral": {} }),
        "LocalVolume" => "local",
        other => model::field::like(other).unwrap_or(other),
    };
    json!({ name: mapped(SOURCE, section) })
}

fn projected(section: Section) -> Json {
    let mut projected = json!({});
    let mut entries = section.entries().peekable();
    while let Some(entry) = entries.next() {
        // Older versions print the address of the flag in place of its value.
        let optional = entries
            .peek()
            .is_some_and(|next| next.key.contains("Optional") && !matches!(next.value, "false" | "<nil>"));
        let source = match entry.key {
            "ConfigMapName" => json!({ "configMap": { "name": entry.value, "optional": optional } }),
            "SecretName" => json!({ "secret": { "name": entry.value, "optional": optional } }),
            "TokenExpirationSeconds" => json!({ "serviceAccountToken": { "expirationSeconds": number(entry.value) } }),
            "DownwardAPI" => json!({ "downwardAPI": {} }),
            _ => continue,
        };
        push(&mut projected, "sources", source);
    }
    projected
}
