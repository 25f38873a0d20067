//! A certificate signing request as OpenShift Insights keeps it: in Go's field names, with its content anonymised.

use serde_json::json;

use super::{Reading, json};
use crate::kinds::{self, Kind};
use crate::model::form::Form;
use crate::model::limits;
use crate::model::pattern::pattern;
use crate::model::tree::Tree;
use crate::source::window::Window;

/// False for any other file, which is left unread.
pub fn read(window: &mut Window, head: &str, reading: &mut Reading) -> bool {
    if !head.contains("TypeMeta") || !pattern!(r#"^\s*\{\s*"TypeMeta"\s*:"#).is_match(head) {
        return false;
    }
    let Ok((tree, length)) = json::parse_start(window.fill(limits::OBJECT_BYTES)) else { return false };
    let root = tree.root();
    if !root.at("ObjectMeta.name").exists() || !root.at("Spec.Usages").exists() {
        return false;
    }
    let request = json!({
        "metadata": root.get("ObjectMeta").to_json(),
        "spec": { "username": root.at("Spec.Username").to_json(), "usages": root.at("Spec.Usages").to_json() },
        "status": { "conditions": root.at("Status.Conditions").to_json() },
    });
    reading.format("json");
    reading.start_listing();
    let kind = Kind::of(kinds::CERTIFICATE_SIGNING_REQUEST);
    reading.record(kind, Tree::from_json(&request), Form::Described, 0..length as u64);
    window.advance(length);
    true
}
