//! The objects that an object's fields name.

use super::pod::{self, Container};
use super::{CONFIG_MAP, KindId, PERSISTENT_VOLUME_CLAIM, SECRET, SERVICE_ACCOUNT};
use crate::model::tree::Value;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Relation {
    OwnedBy,
    RunsOn,
    /// A config map, secret, claim or service account.
    Uses,
    BoundTo,
    OfClass,
    Selects,
    HasEndpoints,
    RoutesTo,
    Scales,
    HeldBy,
    Installs,
}

impl Relation {
    /// The words for it from each of its ends.
    pub fn phrases(self) -> (&'static str, &'static str) {
        match self {
            Self::OwnedBy => ("Owned by", "Owns"),
            Self::RunsOn => ("Runs on", "Runs"),
            Self::Uses => ("Uses", "Used by"),
            Self::BoundTo => ("Bound to", "Bound to"),
            Self::OfClass => ("Storage class", "Class of"),
            Self::Selects => ("Selects", "Selected by"),
            Self::HasEndpoints => ("Endpoints", "Endpoints of"),
            Self::RoutesTo => ("Routes to", "Reached through"),
            Self::Scales => ("Scales", "Scaled by"),
            Self::HeldBy => ("Held by", "Holds"),
            Self::Installs => ("Installs", "Installed by"),
        }
    }
}

/// An object that a field of another one names.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub relation: Relation,
    pub kind: KindId,
    /// Empty for that of the object which names it.
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> Reference<'a> {
    pub fn new(relation: Relation, kind: KindId, name: &'a str) -> Self {
        Self { relation, kind, namespace: "", name }
    }
}

/// A config map, secret, claim or service account that a pod needs.
#[derive(Clone, Copy)]
pub struct Need<'a> {
    pub kind: KindId,
    pub name: &'a str,
    /// The one key that it reads, if any.
    pub key: &'a str,
    pub optional: bool,
}

/// What a pod, or a workload's template, needs.
pub fn needs(object: Value) -> Vec<Need> {
    let spec = pod::spec(object);
    let mut found = Vec::new();
    let mut add = |kind, holder: Value<'_>, name| {
        found.extend(Value::non_empty(name).map(|name| (kind, name, holder.get("optional").is_true())));
    };
    for source in spec.each("volumes").flat_map(|volume| volume.each("projected.sources").chain([volume])) {
        add(CONFIG_MAP, source.get("configMap"), source.at("configMap.name"));
        add(SECRET, source.get("secret"), source.at("secret.secretName").or(source.at("secret.name")));
        add(PERSISTENT_VOLUME_CLAIM, source, source.at("persistentVolumeClaim.claimName"));
    }
    add(SERVICE_ACCOUNT, spec, spec.get("serviceAccountName"));
    for source in Container::all(object).flat_map(|container| container.spec.each("envFrom")) {
        add(CONFIG_MAP, source.get("configMapRef"), source.at("configMapRef.name"));
        add(SECRET, source.get("secretRef"), source.at("secretRef.name"));
    }
    // The kubelet pulls without a pull secret that it cannot find.
    found.extend(
        spec.each("imagePullSecrets").filter_map(|secret| Some((SECRET, secret.get("name").non_empty()?, true))),
    );
    let mut needs: Vec<Need> =
        found.into_iter().map(|(kind, name, optional)| Need { kind, name, key: "", optional }).collect();
    for source in Container::all(object)
        .flat_map(|container| container.spec.each("env"))
        .flat_map(|variable| variable.each("valueFrom"))
    {
        let kind = match source.key() {
            "configMapKeyRef" => CONFIG_MAP,
            "secretKeyRef" => SECRET,
            _ => continue,
        };
        needs.extend(source.get("name").non_empty().map(|name| Need {
            kind,
            name,
            key: source.text_at("key"),
            optional: source.get("optional").is_true(),
        }));
    }
    needs
}

/// A service that an Ingress, Route or HTTPRoute sends traffic to.
pub struct Backend<'a> {
    /// Empty for the route's own.
    pub namespace: &'a str,
    pub service: &'a str,
    /// A number or a name, or missing.
    pub port: Value<'a>,
}

impl<'a> Backend<'a> {
    /// `None` where no service is named.
    pub fn new(namespace: &'a str, service: Value<'a>, port: Value<'a>) -> Option<Self> {
        Some(Self { namespace, service: service.non_empty()?, port })
    }
}
