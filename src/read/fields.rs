//! Builds Kubernetes-shaped objects from the pieces that `describe` and tables print.

use serde_json::{Value as Json, json};

use crate::kinds::Kind;
use crate::model::form::PRINTED;

pub fn object(kind: &Kind, namespace: Option<&str>, name: &str) -> Json {
    let mut object = json!({ "kind": &*kind.name, "metadata": { "name": name } });
    set(&mut object, "apiVersion", Some(&*kind.api_version).filter(|_| kind.is_exact()));
    set(&mut object, "metadata.namespace", namespace.filter(|_| !kind.is_cluster_scoped()));
    object
}

/// The place at a dotted path, made where it is missing. A path that starts with `^` is among the printed values.
pub fn place<'a>(object: &'a mut Json, path: &str) -> &'a mut Json {
    let keys = path.split('.').map(|key| if key == "^" { PRINTED } else { key });
    keys.fold(object, |parent, key| {
        if !parent.is_object() {
            *parent = json!({});
        }
        &mut parent[key]
    })
}

/// Sets a field unless the value is null, which stands for "not printed".
pub fn set(object: &mut Json, path: &str, value: impl Into<Json>) {
    let value = value.into();
    if !value.is_null() {
        *place(object, path) = value;
    }
}

pub fn push(object: &mut Json, path: &str, item: Json) {
    match place(object, path) {
        Json::Array(items) => items.push(item),
        other => *other = json!([item]),
    }
}

pub fn number(text: &str) -> Json {
    text.parse::<i64>().map_or(Json::Null, Into::into)
}

pub fn number_or_name(text: &str) -> Json {
    text.parse::<i64>().map_or_else(|_| text.into(), Into::into)
}

/// `a=b,c=d`. `<none>` gives an empty map, which tells that there are none.
pub fn pairs(text: &str) -> Json {
    text.split([',', '\n']).filter_map(|pair| pair.trim().split_once('=')).collect()
}

/// A workload's selector, where it has no more than plain labels.
pub fn label_selector(text: &str) -> Json {
    if text.split(',').all(|pair| pair.contains('=') && !pair.contains(['!', '('])) {
        json!({ "matchLabels": pairs(text) })
    } else {
        Json::Null
    }
}

pub fn access_modes(text: &str) -> Json {
    let names =
        [("RWO", "ReadWriteOnce"), ("ROX", "ReadOnlyMany"), ("RWX", "ReadWriteMany"), ("RWOP", "ReadWriteOncePod")];
    let modes = text.split([',', ' ', '[', ']']).filter(|mode| !mode.is_empty());
    modes.map(|mode| names.iter().find(|name| name.0 == mode).map_or(mode, |name| name.1)).collect()
}

/// `namespace/name`.
pub fn claim_reference(text: &str) -> Json {
    text.split_once('/').map_or(Json::Null, |(namespace, name)| json!({ "namespace": namespace, "name": name }))
}

pub fn condition(object: &mut Json, name: &str, status: &str) {
    push(object, "status.conditions", json!({ "type": name, "status": status }));
}
