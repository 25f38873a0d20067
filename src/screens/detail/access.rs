//! What a role allows, and to whom a binding gives which role.

use itertools::Itertools;

use super::section;
use crate::api::view::{Cell, Section};
use crate::kinds::{self, KindId};
use crate::link::Object;
use crate::model::tree::Value;
use crate::query::Analysis;

/// A link where the dump holds it, and else its kind and name.
fn named(analysis: &Analysis, kind: KindId, namespace: &str, name: &str) -> Cell {
    let found = analysis.dump.find_named(kind, namespace, name).filter(|object| !object.is_inferred());
    let text = Cell::of(format!("{} {name}", kind.name()));
    found.map_or(text, |object| Cell { health: None, ..analysis.titled_link(object) })
}

/// The kind, namespace and name of the role that a binding gives.
fn role_of(binding: &Object) -> Option<(KindId, &str, &str)> {
    let name = binding.at("roleRef.name").non_empty()?;
    Some(match binding.at("roleRef.kind").text() {
        "Role" => (kinds::ROLE, &binding.namespace, name),
        _ => (kinds::CLUSTER_ROLE, "", name),
    })
}

pub fn role(analysis: &Analysis, binding: &Object) -> Cell {
    role_of(binding).map(|(kind, namespace, name)| named(analysis, kind, namespace, name)).unwrap_or_default()
}

pub fn subjects(analysis: &Analysis, binding: &Object) -> Section {
    let row = |subject: Value| {
        let (name, namespace) = (subject.text_at("name"), subject.text_at("namespace"));
        let who = match subject.text_at("kind") {
            "ServiceAccount" => named(analysis, kinds::SERVICE_ACCOUNT, namespace, name),
            kind => Cell::of(format!("{kind} {name}")),
        };
        vec![who, Cell::of(namespace)]
    };
    let subjects = binding.root().each("subjects").filter(|_| role_of(binding).is_some());
    section::table("Subjects", &["Subject", "Namespace"], subjects.map(row))
}

/// Those of a role, or of the role that a binding gives.
pub fn rules(analysis: &Analysis, object: &Object) -> Section {
    let bound = role_of(object).and_then(|(kind, namespace, name)| analysis.dump.find_named(kind, namespace, name));
    let role = Some(bound.unwrap_or(object)).filter(|role| role.is(kinds::ROLE) || role.is(kinds::CLUSTER_ROLE));
    let row = |rule: Value| {
        let listed = |key: &str| rule.each(key).map(Value::text).filter(|text| !text.is_empty()).join(", ");
        let mut resources = listed("resources") + &listed("nonResourceURLs");
        if !rule.get("resourceNames").is_empty() {
            resources += &format!(" named {}", listed("resourceNames"));
        }
        [resources, listed("apiGroups"), listed("verbs")].map(Cell::of).into()
    };
    let rules = role.into_iter().flat_map(|role| role.root().each("rules"));
    section::table("Rules", &["Resources", "API groups", "Verbs"], rules.map(row))
}
