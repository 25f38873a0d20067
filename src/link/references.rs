//! Links that an object's fields state. An object that is named but not in the dump is added as inferred.

use rustc_hash::FxHashMap;

use super::{Dump, ObjectId, Relation};
use crate::kinds;
use crate::kinds::Kind;

pub fn link(dump: &mut Dump) {
    let mut named_kinds = FxHashMap::default();
    for id in (0..dump.objects.len() as u32).map(ObjectId) {
        let object = &dump[id];
        // A workload's template stands for those of its replica sets and jobs.
        if object.kind.is_workload() && object.owner().is_some_and(|owner| dump[owner].kind.is_workload()) {
            continue;
        }
        let (tree, own_namespace, file) = (object.tree.clone(), object.namespace.clone(), object.file);
        for reference in object.kind.references(tree.root()) {
            if reference.name.contains("***") {
                continue;
            }
            let kind = named_kinds.entry(reference.kind).or_insert_with(|| Kind::of(reference.kind));
            let namespace = if reference.namespace.is_empty() { &own_namespace } else { reference.namespace };
            let other = dump.resolve(kind, namespace, reference.name, "", file);
            dump.connect(id, reference.relation, other, false);
        }
        if dump[id].is(kinds::LEASE) {
            link_holder(dump, id, tree.root().text_at("spec.holderIdentity"), false);
        }
    }
}

/// A holder's identity is a pod's or a node's name, often with `_` and a random part. Neither is inferred from it.
pub fn link_holder(dump: &mut Dump, lease: ObjectId, identity: &str, inferred: bool) {
    let name = identity.split('_').next().unwrap_or("");
    let holder = dump
        .find_named(kinds::POD, &dump[lease].namespace, name)
        .or_else(|| dump.find_named(kinds::POD, "", name))
        .or_else(|| dump.find_named(kinds::NODE, "", name));
    if let Some(holder) = holder.map(|holder| holder.id) {
        dump.connect(lease, Relation::HeldBy, holder, inferred);
    }
}
