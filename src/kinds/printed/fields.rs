//! Builds Kubernetes-shaped objects from the pieces that `describe` and tables print.

use serde_json::{Value as Json, json};

use crate::kinds::Kind;
use crate::model::form::PRINTED;
use crate::model::pattern::{groups, pattern};

/// As the first key of a path, it stands for [`PRINTED`].
const PRINTED_MARK: &str = "^";

pub fn object(kind: &Kind, namespace: Option<&str>, name: &str) -> Json {
    let mut object = json!({ "kind": &*kind.name, "metadata": {} });
    // One without a name may yet be joined to an object that has one.
    set_text(&mut object, "metadata.name", name);
    if kind.is_exact() {
        set(&mut object, "apiVersion", &*kind.api_version);
    }
    if !kind.is_cluster_scoped() {
        set(&mut object, "metadata.namespace", namespace);
    }
    object
}

/// The place at a dotted path, made where it is missing.
fn place<'a>(object: &'a mut Json, path: &str) -> &'a mut Json {
    let mut parent = object;
    for key in path.split('.') {
        if !parent.is_object() {
            *parent = json!({});
        }
        parent = &mut parent[if key == PRINTED_MARK { PRINTED } else { key }];
    }
    parent
}

/// Sets a field unless the value is null, which stands for "not printed". A path that starts with `^.` is among the
/// printed values that are no fields of the object.
pub fn set(object: &mut Json, path: &str, value: impl Into<Json>) {
    let value = value.into();
    if !value.is_null() {
        *place(object, path) = value;
    }
}

/// Sets a field unless the text is empty.
pub fn set_text(object: &mut Json, path: &str, text: &str) {
    if !text.is_empty() {
        set(object, path, text);
    }
}

pub fn push(object: &mut Json, path: &str, item: Json) {
    match place(object, path) {
        Json::Array(items) => items.push(item),
        other => *other = json!([item]),
    }
}

pub fn text(text: &str) -> Json {
    text.into()
}

pub fn number(text: &str) -> Json {
    text.parse::<i64>().map_or(Json::Null, Into::into)
}

pub fn number_or_name(text: &str) -> Json {
    text.parse::<i64>().map_or_else(|_| text.into(), Into::into)
}

pub fn flag(text: &str) -> Json {
    matches!(text, "true" | "True" | "Yes").into()
}

pub fn first_word(text: &str) -> &str {
    text.split_once(' ').map_or(text, |(first, _)| first)
}

/// `a=b,c=d`. `<none>` gives an empty map, which tells that there are none.
pub fn pairs(text: &str) -> Json {
    text.split([',', '\n']).filter_map(|pair| pair.trim().split_once('=')).collect()
}

/// `app=web,tier in (a,b),!legacy` as `matchLabels` and `matchExpressions`. Null where the text is no selector.
pub fn label_selector(text: &str) -> Json {
    let mut selector = json!({});
    let mut rest = text;
    let syntax = pattern!(r"^(!?)([\w./-]+)(?:(!?=)([^,]*)| +(in|notin) *\(([^)]*)\))?(?:,|$)(.*)");
    while !rest.is_empty() {
        let Some([negation, key, comparison, value, set_operator, members, after]) = groups(syntax, rest) else {
            return Json::Null;
        };
        let members: Vec<&str> = members.split(',').map(str::trim).collect();
        let expression = match (negation, comparison, set_operator) {
            (_, "=", _) => None,
            (_, "!=", _) => Some(json!({ "key": key, "operator": "NotIn", "values": [value] })),
            (_, _, "in") => Some(json!({ "key": key, "operator": "In", "values": members })),
            (_, _, "notin") => Some(json!({ "key": key, "operator": "NotIn", "values": members })),
            ("!", ..) => Some(json!({ "key": key, "operator": "DoesNotExist" })),
            _ => Some(json!({ "key": key, "operator": "Exists" })),
        };
        match expression {
            Some(expression) => push(&mut selector, "matchExpressions", expression),
            None => selector["matchLabels"][key] = value.into(),
        }
        rest = after;
    }
    if text.is_empty() { Json::Null } else { selector }
}

/// `Kind/name`.
pub fn kind_and_name(text: &str) -> Json {
    text.split_once('/').map_or(Json::Null, |(kind, name)| json!({ "kind": kind, "name": name }))
}

/// `namespace/name`.
pub fn namespace_and_name(text: &str) -> Json {
    text.split_once('/').map_or(Json::Null, |(namespace, name)| json!({ "namespace": namespace, "name": name }))
}

pub fn add_condition(object: &mut Json, name: &str, status: &str) {
    push(object, "status.conditions", json!({ "type": name, "status": status }));
}
