//! Links that an object's fields state. An object that is named but not in the dump is added as inferred.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Dump, ObjectId, Relation};
use crate::kinds::Kind;
use crate::kinds::reference::{backends, needs};

pub fn link(dump: &mut Dump) {
    let mut kinds = FxHashMap::<&'static str, Rc<Kind>>::default();
    for id in (0..dump.objects.len() as u32).map(ObjectId) {
        let object = &dump[id];
        let (tree, own, file, kind) = (object.tree.clone(), object.namespace.clone(), object.file, object.kind.clone());
        // A workload's template stands for its replica sets and jobs.
        let has_template = kind.is_workload() && object.owner().is_none_or(|owner| !dump[owner].kind.is_workload());
        let root = tree.root();
        let mut refer = |relation: Relation, kind: &'static str, namespace: &str, name: &str| {
            if !name.is_empty() && !name.contains("***") {
                let kind = kinds.entry(kind).or_insert_with(|| Kind::named(kind));
                let other = dump.resolve(kind, if namespace.is_empty() { &own } else { namespace }, name, "", file);
                dump.connect(id, relation, other, false);
            }
        };
        if has_template || kind.well_known() == "Pod" {
            refer(Relation::RunsOn, "Node", "", root.text_at("spec.nodeName"));
            needs(root).iter().for_each(|need| refer(Relation::Uses, need.kind, "", need.name));
        }
        backends(kind.well_known(), root)
            .iter()
            .for_each(|backend| refer(Relation::RoutesTo, "Service", backend.namespace, backend.service));
        match kind.well_known() {
            "PersistentVolumeClaim" | "PersistentVolume" => {
                refer(Relation::BoundTo, "PersistentVolume", "", root.text_at("spec.volumeName"));
                refer(Relation::OfClass, "StorageClass", "", root.text_at("spec.storageClassName"));
            }
            "Ingress" => {
                root.each("spec.tls").for_each(|tls| refer(Relation::Uses, "Secret", "", tls.text_at("secretName")))
            }
            "HorizontalPodAutoscaler" => {
                let target = root.at("spec.scaleTargetRef");
                if let Some(scaled) = Kind::from_word(target.text_at("kind")) {
                    refer(Relation::Scales, scaled.well_known(), "", target.text_at("name"));
                }
            }
            "ClusterServiceVersion" if root.text_at("status.reason") != "Copied" => {
                root.each("spec.install.spec.deployments")
                    .for_each(|deployment| refer(Relation::Installs, "Deployment", "", deployment.text_at("name")));
            }
            "Lease" => link_holder(dump, id, root.at("spec.holderIdentity").text(), false),
            _ if kind.group() == "operators.coreos.com" => {
                refer(Relation::Installs, "ClusterServiceVersion", "", root.text_at("status.installedCSV"))
            }
            _ => {}
        }
    }
}

/// A holder's identity is a pod's or a node's name, often with `_` and a random part. Neither is inferred from it.
pub fn link_holder(dump: &mut Dump, lease: ObjectId, identity: &str, inferred: bool) {
    let name = identity.split('_').next().unwrap_or("");
    let holder = dump
        .find_named("Pod", &dump[lease].namespace, name)
        .or_else(|| dump.find_named("Pod", "", name))
        .or_else(|| dump.find_named("Node", "", name));
    if let Some(holder) = holder.map(|holder| holder.id) {
        dump.connect(lease, Relation::HeldBy, holder, inferred);
    }
}
