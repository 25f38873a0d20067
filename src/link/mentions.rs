//! What messages reveal: owners, nodes, claims, lease holders, blamed objects, containers and images.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use super::{Dump, EventId, Link, Linker, Object, ObjectId, Relation, blamed, references};
use crate::kinds;
use crate::kinds::{Kind, KindId};
use crate::model::form::{Form, PRINTED};
use crate::model::pattern::{groups, pattern};
use crate::model::tree::Tree;

pub fn link(linker: &mut Linker) {
    for id in linker.event_ids() {
        let wording = linker[id].wording.clone();
        let said = Said {
            event: id,
            about: linker[id].about,
            reason: &wording.reason.text,
            message: wording.message.text.trim_ascii(),
        };
        link_child(linker, &said);
        link_node(linker, &said);
        if linker[id].warning {
            link_blamed(linker, said.about, said.message);
        }
        link_claim(linker, &said);
    }
    for id in linker.object_ids() {
        link_blamed_in_status(linker, id);
    }
    // Last, since the holder may be a pod that only a later message names.
    for id in linker.event_ids() {
        link_leader(linker, id);
    }
    let known_from_events = linker.all(kinds::POD).filter(|pod| pod.is_inferred() && !pod.events.is_empty());
    for pod in known_from_events.map(|pod| pod.id).collect::<Vec<_>>() {
        linker.object_mut(pod).tree = tree_from_events(linker, &linker[pod]);
    }
}

/// What an event says, apart from the linker that it changes.
struct Said<'a> {
    event: EventId,
    about: ObjectId,
    reason: &'a str,
    message: &'a str,
}

impl Said<'_> {
    /// An object that it names, in the namespace of the one that it is about.
    fn resolve(&self, linker: &mut Linker, kind: KindId, name: &str) -> ObjectId {
        let (namespace, file) = (linker[self.about].namespace.clone(), linker[self.event].file());
        linker.resolve(&Kind::of(kind), &namespace, name, "", file)
    }
}

/// The object that a workload's controller says it created, deleted or scaled.
fn link_child(linker: &mut Linker, said: &Said) {
    let parent = &linker[said.about];
    let is_about_child = matches!(said.reason, "SuccessfulCreate" | "SuccessfulDelete" | "ScalingReplicaSet");
    if !is_about_child || !parent.kind.is_workload() || parent.name.is_empty() {
        return;
    }
    let wording =
        pattern!(r"(?:[cC]reated?|[dD]eleted?|Scaled up|Scaled down) ([pP]od|job|replica set):? ([a-z0-9][\w.-]*)");
    let Some([noun, name]) = groups(wording, said.message) else { return };
    let kind = match noun {
        "job" => kinds::JOB,
        "replica set" => kinds::REPLICA_SET,
        _ => kinds::POD,
    };
    let child = said.resolve(linker, kind, name);
    // The richer forms state their owners. Pods of one name that only events tell of were all this workload's.
    let name_id = linker[child].name_id;
    let has_owner = |linker: &Linker, id: ObjectId| linker[id].owner().is_some() || linker[id].form >= Form::Described;
    let mut orphans = vec![child];
    if linker.names[name_id].earlier.last().is_some_and(|earlier| !has_owner(linker, *earlier)) {
        orphans.extend(&linker.names[name_id].earlier);
    }
    for orphan in orphans {
        if !has_owner(linker, orphan) {
            linker.set_owner(orphan, Link::inferred(Relation::OwnedBy, said.about));
        }
    }
}

/// The node that the scheduler chose for a pod, or whose kubelet speaks of it.
fn link_node(linker: &mut Linker, said: &Said) {
    let pod = &linker[said.about];
    if !pod.is(kinds::POD) || pod.form >= Form::Described || pod.node().is_some() {
        return;
    }
    let assigned = said.message.rsplit_once(" to ").filter(|_| said.reason == "Scheduled").map(|(_, node)| node);
    let Some(name) = assigned.or(linker[said.event].node()).filter(|name| !name.contains(' ')) else { return };
    let name = name.to_owned();
    let node = said.resolve(linker, kinds::NODE, &name);
    linker.connect(said.about, Link::inferred(Relation::RunsOn, node));
}

/// The claim that the StatefulSet controller says it created for a pod.
fn link_claim(linker: &mut Linker, said: &Said) {
    if said.reason != "SuccessfulCreate" {
        return;
    }
    let Some([claim, pod]) = groups(pattern!(r"^[cC]reate Claim (\S+) Pod (\S+) in"), said.message) else { return };
    let claim = said.resolve(linker, kinds::PERSISTENT_VOLUME_CLAIM, claim);
    let pod = said.resolve(linker, kinds::POD, pod);
    linker.connect(pod, Link::inferred(Relation::Uses, claim));
}

/// The holder that client-go's leader election announces.
fn link_leader(linker: &mut Linker, event: EventId) {
    let lease = linker[event].about;
    let Some(identity) = linker[event].message().trim_ascii().strip_suffix(" became leader") else { return };
    if let Some(holder) = references::find_holder(linker, lease, identity) {
        linker.connect(lease, Link::inferred(Relation::HeldBy, holder));
    }
}

fn link_blamed_in_status(linker: &mut Linker, id: ObjectId) {
    let tree = linker[id].tree.clone();
    for container in tree.root().each("status.containerStatuses") {
        link_blamed(linker, id, container.text_at("state.waiting.message"));
    }
    for condition in tree.root().each("status.conditions") {
        link_blamed(linker, id, condition.text_at("message"));
    }
}

fn link_blamed(linker: &mut Linker, from: ObjectId, message: &str) {
    let Some(blamed) = blamed(message) else { return };
    // An operator's message may be about any namespace.
    if !linker[from].kind.is_built_in() {
        return;
    }
    let (own_namespace, file) = (linker[from].namespace.clone(), linker[from].file);
    let namespace = blamed.namespace_in(message).unwrap_or(&own_namespace);
    let other = linker.resolve(&Kind::of(blamed.kind), namespace, blamed.name, "", file);
    let relation = if blamed.kind == kinds::STORAGE_CLASS { Relation::OfClass } else { Relation::Uses };
    linker.connect(from, Link::inferred(relation, other));
}

struct NamedContainer<'a> {
    name: &'a str,
    is_init: bool,
    image: Option<&'a str>,
}

/// A tree with the containers and images that a pod's events name.
fn tree_from_events(dump: &Dump, pod: &Object) -> Tree {
    let mut containers = Vec::new();
    let mut positions = FxHashMap::default();
    let mut images = Vec::new();
    let mut known_images = FxHashSet::default();
    for event in dump.events_of(pod) {
        let image = event.image();
        if let Some(image) = image.filter(|image| known_images.insert(*image)) {
            images.push(image);
        }
        let Some(name) = event.container() else { continue };
        let position = *positions.entry(name).or_insert(containers.len());
        match containers.get_mut(position) {
            None => containers.push(NamedContainer { name, is_init: event.is_about_init_container(), image }),
            Some(known) => known.image = image.or(known.image),
        }
    }
    if let ([only_container], [only_image]) = (&mut containers[..], &images[..]) {
        only_container.image = Some(only_image);
    }
    let (init, main): (Vec<_>, Vec<_>) = containers.iter().partition(|container| container.is_init);
    let list = |containers: Vec<&NamedContainer>| -> Json {
        containers.iter().map(|container| json!({ "name": container.name, "image": container.image })).collect()
    };
    let spec = json!({ "initContainers": list(init), "containers": list(main) });
    Tree::from_json(&json!({ "spec": spec, PRINTED: { "images": images } }))
}
