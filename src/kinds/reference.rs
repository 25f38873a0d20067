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
    /// An operator says that this node is why it fails.
    Blames,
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
            Self::Blames => ("Blames", "Blamed by"),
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

impl<'a> Need<'a> {
    /// `source` is the mapping that may mark it as optional.
    fn new(kind: KindId, name: Value<'a>, source: Value<'a>) -> Self {
        Self { kind, name: name.text(), key: "", optional: source.get("optional").is_true() }
    }

    fn of_source(kind: KindId, source: Value<'a>) -> Self {
        Self::new(kind, source.get("secretName").or(source.get("name")), source)
    }

    fn of_volume_source(source: Value<'a>) -> Option<Self> {
        match source.key() {
            "configMap" => Some(Self::of_source(CONFIG_MAP, source)),
            "secret" => Some(Self::of_source(SECRET, source)),
            "persistentVolumeClaim" => Some(Self::new(PERSISTENT_VOLUME_CLAIM, source.get("claimName"), source)),
            _ => None,
        }
    }
}

/// What a pod, or a workload's template, needs.
pub fn needs(object: Value) -> Vec<Need> {
    let spec = pod::spec(object);
    let mut needs = Vec::new();
    for volume in spec.each("volumes") {
        for source in volume.each("projected.sources").chain([volume]) {
            needs.extend(source.children().filter_map(Need::of_volume_source));
        }
    }
    needs.push(Need::new(SERVICE_ACCOUNT, spec.get("serviceAccountName"), spec));
    let containers: Vec<Container> = Container::all(object).collect();
    for source in containers.iter().flat_map(|container| container.spec.each("envFrom")) {
        needs.push(Need::of_source(CONFIG_MAP, source.get("configMapRef")));
        needs.push(Need::of_source(SECRET, source.get("secretRef")));
    }
    for secret in spec.each("imagePullSecrets") {
        // The kubelet pulls without a pull secret that it cannot find.
        needs.push(Need { optional: true, ..Need::of_source(SECRET, secret) });
    }
    for variable in containers.iter().flat_map(|container| container.spec.each("env")) {
        for source in variable.each("valueFrom") {
            let kind = match source.key() {
                "configMapKeyRef" => CONFIG_MAP,
                "secretKeyRef" => SECRET,
                _ => continue,
            };
            needs.push(Need { key: source.text_at("key"), ..Need::of_source(kind, source) });
        }
    }
    needs.retain(|need| !need.name.is_empty());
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
