//! Owner chains from `ownerReferences`, and from the labels that controllers put on their pods.

use std::collections::BTreeSet;

use super::{Dump, Link, Linker, Object, ObjectId, Relation};
use crate::kinds;
use crate::kinds::{Kind, KindId};
use crate::model::form::Form;
use crate::model::tree::Value;
use crate::read::file::Note;

/// Real chains have a few links. Without a bound, listing the owners of each link of a long one would be quadratic.
const LONGEST_CHAIN: usize = 32;

impl Dump {
    /// Nearest first.
    pub fn owners<'a>(&'a self, object: &'a Object) -> impl Iterator<Item = &'a Object> {
        self.unbounded_owners(object).take(LONGEST_CHAIN)
    }

    fn unbounded_owners<'a>(&'a self, object: &'a Object) -> impl Iterator<Item = &'a Object> {
        std::iter::successors(object.owner(), |owner| self[*owner].owner()).map(|owner| &self[owner])
    }

    /// The topmost workload above an object, which is what one edits to change it; else the object itself.
    pub fn workload<'a>(&'a self, object: &'a Object) -> &'a Object {
        let workloads = self.owners(object).take_while(|owner| owner.kind.is_workload() || owner.is(kinds::POD));
        workloads.last().unwrap_or(object)
    }

    /// The pods that an object owns, at any depth, but for the former ones of an older source.
    pub fn pods_of<'a>(&'a self, owner: &'a Object) -> Vec<&'a Object> {
        let mut pods = Vec::new();
        let mut parents = vec![owner];
        for _ in 0..LONGEST_CHAIN {
            for parent in std::mem::take(&mut parents) {
                for child in parent.linked_from(Relation::OwnedBy).map(|id| &self[id]) {
                    if !child.is(kinds::POD) {
                        parents.push(child);
                    } else if !(child.former && self.is_history(child.file)) {
                        pods.push(child);
                    }
                }
            }
        }
        pods
    }
}

impl Linker<'_> {
    /// Gives an object its owner, unless it has one or that would close a loop.
    pub fn set_owner(&mut self, child: ObjectId, link: Link) {
        let closes_loop = self.owners(&self[link.other]).any(|above| above.id == child);
        if self[child].owner().is_none() && !closes_loop {
            self.connect(child, link);
        }
    }

    /// Gives an object an owner of its namespace that no field states.
    fn infer_owner(&mut self, child: ObjectId, kind: KindId, name: &str) {
        let (namespace, file) = (self[child].namespace.clone(), self[child].file);
        let owner = self.resolve(&Kind::of(kind), &namespace, name, "", file);
        self.set_owner(child, Link::inferred(Relation::OwnedBy, owner));
    }
}

pub fn link(linker: &mut Linker) {
    // Neighbours mostly have owners of one kind, so the last one is kept.
    let mut kind = Kind::of(kinds::REPLICA_SET);
    for id in linker.object_ids() {
        let (tree, namespace, file) = (linker[id].tree.clone(), linker[id].namespace.clone(), linker[id].file);
        let reference = controller(tree.root());
        let (api_version, kind_name) = (reference.text_at("apiVersion"), reference.text_at("kind"));
        let name = reference.text_at("name");
        if name.is_empty() || kind_name.is_empty() {
            continue;
        }
        if (&*kind.api_version, &*kind.name) != (api_version, kind_name) {
            kind = Kind::new(api_version, kind_name);
        }
        let uid = if kind.is(kinds::NODE) { "" } else { reference.text_at("uid") };
        let owner = linker.resolve(&kind, &namespace, name, uid, file);
        linker.set_owner(id, Link::stated(Relation::OwnedBy, owner));
    }
    let pods: Vec<ObjectId> = linker.all(kinds::POD).map(|pod| pod.id).collect();
    for pod in pods {
        infer_controller(linker, pod);
        infer_deployment(linker, pod);
    }
}

/// The reference to the owner that controls an object, or else to its first.
fn controller(object: Value) -> Value {
    let references = object.at("metadata.ownerReferences");
    references.children().find(|owner| owner.get("controller").is_true()).unwrap_or_else(|| references.first())
}

/// What a Deployment adds to its name for a ReplicaSet: a hyphen and the pods' `pod-template-hash`.
fn template_suffix(pod: Value) -> Option<String> {
    pod.at("metadata.labels").get("pod-template-hash").non_empty().map(|hash| format!("-{hash}"))
}

/// For a pod whose form has no owners. A name alone proves none, but a controller's label is a second witness.
fn infer_controller(linker: &mut Linker, pod: ObjectId) {
    if linker[pod].owner().is_some() || linker[pod].form >= Form::Described {
        return;
    }
    let (tree, name) = (linker[pod].tree.clone(), linker[pod].name.clone());
    let labels = tree.root().at("metadata.labels");
    let stem = name.rsplit_once('-').map_or("", |(stem, _)| stem);
    if template_suffix(tree.root()).is_some_and(|suffix| stem.ends_with(&suffix)) {
        linker.infer_owner(pod, kinds::REPLICA_SET, stem);
    } else if let Some(job) = labels.get("job-name").non_empty() {
        linker.infer_owner(pod, kinds::JOB, job);
    } else if labels.get("statefulset.kubernetes.io/pod-name").non_empty() == Some(&name) {
        linker.infer_owner(pod, kinds::STATEFUL_SET, stem);
    }
}

/// For a pod's ReplicaSet whose form has no owners.
fn infer_deployment(linker: &mut Linker, pod: ObjectId) {
    let Some(replica_set) = linker[pod].owner().map(|owner| &linker[owner]) else { return };
    if !replica_set.is(kinds::REPLICA_SET) || replica_set.owner().is_some() || replica_set.form > Form::Cut {
        return;
    }
    let Some(suffix) = template_suffix(linker[pod].root()) else { return };
    if let Some(deployment) = replica_set.name.strip_suffix(&suffix).map(str::to_owned) {
        linker.infer_owner(replica_set.id, kinds::DEPLOYMENT, &deployment);
    }
}

/// Says on each file where [`LONGEST_CHAIN`] hides owners.
pub fn note_cut_chains(dump: &mut Dump) {
    let cut = dump.objects.iter().filter(|object| dump.unbounded_owners(object).nth(LONGEST_CHAIN).is_some());
    let files: BTreeSet<usize> = cut.map(|object| object.file).collect();
    let text = format!("An object has a chain of more than {LONGEST_CHAIN} owners. Only the nearest are followed.");
    for file in files {
        let notes = &mut dump.files[file].notes;
        // Files are linked again whenever one is added.
        if notes.iter().all(|note| note.text != text) {
            notes.push(Note { text: text.clone(), at: None });
        }
    }
}
