//! How a service's port fits the ports that a pod declares.

use super::Object;
use crate::kinds::pod::{Container, protocol};
use crate::model::tree::Value;

/// How a service port's target fits a pod.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum PortFit {
    Declared(i64),
    /// No container declares the number, which is legal.
    Undeclared(i64),
    OtherProtocol(i64),
    UnknownName,
    /// The form carries no ports, or not their names.
    Unknown,
}

pub fn port_fit(port: Value, pod: &Object) -> PortFit {
    let target = port.get("targetPort");
    if target.non_empty().is_none() || !pod.at("spec.containers").exists() {
        return PortFit::Unknown;
    }
    let declared = || Container::all(pod.root()).flat_map(|container| container.spec.each("ports"));
    let is_target = |own: &Value| match target.integer() {
        Some(number) => own.get("containerPort").integer() == Some(number),
        None => own.text_at("name") == target.text(),
    };
    let has_same_protocol = |own: &Value| protocol(*own) == protocol(port);
    if let Some(own) = declared().filter(is_target).max_by_key(has_same_protocol) {
        let number = own.get("containerPort").integer().unwrap_or(0);
        return if has_same_protocol(&own) { PortFit::Declared(number) } else { PortFit::OtherProtocol(number) };
    }
    if let Some(number) = target.integer() {
        return PortFit::Undeclared(number);
    }
    // kubectl before 1.34 described ports without their names.
    let are_names_known = pod.form.is_complete() || declared().any(|own| own.get("name").exists());
    if are_names_known || declared().next().is_none() { PortFit::UnknownName } else { PortFit::Unknown }
}
