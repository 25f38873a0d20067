//! Owner chains from `ownerReferences`, and from the label that a Deployment puts on its pods.

use super::{Dump, ObjectId, Relation};
use crate::kinds;
use crate::kinds::Kind;
use crate::model::form::Form;

pub fn link(dump: &mut Dump) {
    let mut kind = Kind::of(kinds::REPLICA_SET);
    for id in (0..dump.objects.len() as u32).map(ObjectId) {
        let (tree, namespace, file) = (dump[id].tree.clone(), dump[id].namespace.clone(), dump[id].file);
        let references = tree.root().at("metadata.ownerReferences");
        let owner =
            references.children().find(|owner| owner.get("controller").is_true()).unwrap_or_else(|| references.first());
        if let Some((name, kind_name)) = owner.get("name").non_empty().zip(owner.get("kind").non_empty()) {
            if (&*kind.api_version, &*kind.name) != (owner.text_at("apiVersion"), kind_name) {
                kind = Kind::new(owner.text_at("apiVersion"), kind_name);
            }
            let uid = if kind.is(kinds::NODE) { "" } else { owner.text_at("uid") };
            let owner = dump.resolve(&kind, &namespace, name, uid, file);
            dump.connect(id, Relation::OwnedBy, owner, false);
        }
    }
    let pods: Vec<ObjectId> = dump.all(kinds::POD).map(|pod| pod.id).collect();
    for pod in pods {
        infer_from_labels(dump, pod);
    }
}

/// A name alone proves no owner. But a `pod-template-hash` label that is also a part of the name is a second witness.
fn infer_from_labels(dump: &mut Dump, pod: ObjectId) {
    if dump[pod].owner().is_some_and(|owner| dump[owner].owner().is_some() || dump[owner].form > Form::Cut) {
        return;
    }
    let (tree, namespace, file) = (dump[pod].tree.clone(), dump[pod].namespace.clone(), dump[pod].file);
    let labels = tree.root().at("metadata.labels");
    let owners_unknown = dump[pod].owner().is_none() && dump[pod].form < Form::Described;
    let name = dump[pod].name.clone();
    let stem = name.rsplit_once('-').map_or("", |(stem, _)| stem);
    let hash = labels.get("pod-template-hash").non_empty().map(|hash| format!("-{hash}"));
    let mut adopt = |child: ObjectId, kind: &str, name: &str| {
        let owner = dump.resolve(&Kind::named(kind), &namespace, name, "", file);
        dump.connect(child, Relation::OwnedBy, owner, true);
    };
    if owners_unknown && hash.as_ref().is_some_and(|hash| stem.ends_with(hash)) {
        adopt(pod, "ReplicaSet", stem);
    } else if let Some(job) = labels.get("job-name").non_empty().filter(|_| owners_unknown) {
        adopt(pod, "Job", job);
    } else if owners_unknown && labels.get("statefulset.kubernetes.io/pod-name").text() == &*name {
        adopt(pod, "StatefulSet", stem);
    }
    let replica_set =
        dump[pod].owner().filter(|owner| dump[*owner].is(kinds::REPLICA_SET) && dump[*owner].owner().is_none());
    if let Some((replica_set, hash)) = replica_set.zip(hash)
        && let Some(deployment) = dump[replica_set].name.clone().strip_suffix(&hash)
    {
        let owner = dump.resolve(&Kind::of(kinds::DEPLOYMENT), &namespace, deployment, "", file);
        dump.connect(replica_set, Relation::OwnedBy, owner, true);
    }
}
