//! The environment of a pod's containers, as far as the dump tells it.

use super::{Dump, Object};
use crate::kinds;
use crate::kinds::pod::Container;
use crate::model::tree::Value;

impl Dump {
    /// Each variable's name and value: those stated, and those that come from a ConfigMap in the dump.
    pub fn environment<'a>(&'a self, object: &'a Object) -> Vec<(&'a str, &'a str)> {
        let data = |reference: Value| {
            let map = reference
                .get("name")
                .non_empty()
                .and_then(|name| self.find_named(kinds::CONFIG_MAP, &object.namespace, name));
            map.map(|map| map.at("data")).unwrap_or_default()
        };
        let mut variables = Vec::new();
        for container in Container::all(object.root()) {
            for variable in container.spec.each("env") {
                let source = variable.at("valueFrom.configMapKeyRef");
                let value = variable.get("value").or(data(source).get(source.text_at("key")));
                variables.push((variable.text_at("name"), value.text()));
            }
            let whole = container.spec.each("envFrom").flat_map(|source| data(source.get("configMapRef")).children());
            variables.extend(whole.map(|entry| (entry.key(), entry.text())));
        }
        variables
    }
}
