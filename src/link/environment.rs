//! The environment of a pod's containers, as far as the dump tells it.

use super::{Dump, Object};
use crate::kinds;
use crate::kinds::pod::Container;
use crate::model::tree::Value;

impl Dump {
    /// Each variable's name and value: those stated, and those that come from a ConfigMap in the dump.
    pub fn environment<'a>(&'a self, object: &'a Object) -> Vec<(&'a str, &'a str)> {
        let mut variables = Vec::new();
        for container in Container::all(object.root()) {
            for variable in container.spec.each("env") {
                let key_reference = variable.at("valueFrom.configMapKeyRef");
                let in_config_map = self.config_data(object, key_reference).get(key_reference.text_at("key"));
                variables.push((variable.text_at("name"), variable.get("value").or(in_config_map).text()));
            }
            for source in container.spec.each("envFrom") {
                for entry in self.config_data(object, source.get("configMapRef")).children() {
                    variables.push((entry.key(), entry.text()));
                }
            }
        }
        variables
    }

    /// The `data` of the ConfigMap that an object's reference names. Missing where the dump lacks it.
    fn config_data(&self, object: &Object, reference: Value) -> Value<'_> {
        let Some(name) = reference.get("name").non_empty() else { return Value::default() };
        let config_map = self.find_named(kinds::CONFIG_MAP, &object.namespace, name);
        config_map.map(|config_map| config_map.at("data")).unwrap_or_default()
    }
}
