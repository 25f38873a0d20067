//! Links that an object's fields state. An object that is named but not in the dump is added as inferred.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::object::is_masked;
use super::{Dump, Link, Linker, ObjectId, Relation};
use crate::kinds;
use crate::kinds::{Kind, KindId};

pub fn link(linker: &mut Linker) {
    let mut named_kinds = FxHashMap::<KindId, Rc<Kind>>::default();
    for id in linker.object_ids() {
        let object = &linker[id];
        // A workload's template stands for those of its replica sets and jobs.
        if object.kind.is_workload() && object.owner().is_some_and(|owner| linker[owner].kind.is_workload()) {
            continue;
        }
        let (tree, own_namespace, file) = (object.tree.clone(), object.namespace.clone(), object.file);
        for reference in object.kind.references(tree.root()) {
            if is_masked(reference.name) {
                continue;
            }
            let kind = named_kinds.entry(reference.kind).or_insert_with(|| Kind::of(reference.kind));
            let namespace = if reference.namespace.is_empty() { &own_namespace } else { reference.namespace };
            let other = linker.resolve(kind, namespace, reference.name, "", file);
            linker.connect(id, Link::stated(reference.relation, other));
        }
        if linker[id].is(kinds::LEASE)
            && let Some(holder) = find_holder(linker, id, tree.root().text_at("spec.holderIdentity"))
        {
            linker.connect(id, Link::stated(Relation::HeldBy, holder));
        }
    }
}

/// A holder's identity is a pod's or a node's name, often with `_` and a random part. Neither is inferred from it.
pub fn find_holder(dump: &Dump, lease: ObjectId, identity: &str) -> Option<ObjectId> {
    let name = identity.split_once('_').map_or(identity, |(name, _)| name);
    let places = [(kinds::POD, &*dump[lease].namespace), (kinds::POD, ""), (kinds::NODE, "")];
    places.into_iter().find_map(|(kind, namespace)| dump.find_named(kind, namespace, name)).map(|holder| holder.id)
}
