//! What the messages of events reveal: names, namespaces, owners, nodes, containers and images.

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::{Dump, EventId, ObjectId, Relation, event, references};
use crate::kinds;
use crate::kinds::Kind;
use crate::kinds::KindId;
use crate::model::form::{Form, PRINTED};
use crate::model::pattern::{between, groups, pattern};
use crate::model::tree::{Tree, Value};
use crate::read::record::Record;

/// The namespace, if given, and the name of the pod that an event's message says it is about.
pub fn named_pod(event: Value<'_>) -> Option<(&str, &str)> {
    let message = event::message(event);
    match event.text_at("reason") {
        "Scheduled" => between(message, "assigned ", " to ").map(|pod| pod.split_once('/').unwrap_or(("", pod))),
        "BackOff" => between(message, " in pod ", "(")?.split_once('_').map(|(name, namespace)| (namespace, name)),
        _ => None,
    }
}

/// What all rows of a listing share.
#[derive(Clone, Copy, Default)]
pub struct Revealed<'a> {
    /// A table without a NAMESPACE column shows one namespace, so a message that names it names it for every row.
    pub namespace: Option<&'a str>,
    /// The pod of an `Events:` section that lost its object.
    pub name: Option<&'a str>,
    pub is_pod: bool,
}

pub fn revealed_by_listing<'a>(records: impl Iterator<Item = &'a Record>) -> FxHashMap<(usize, u32), Revealed<'a>> {
    const POD_REASONS: [&str; 12] = [
        "Scheduled",
        "FailedScheduling",
        "Pulling",
        "Pulled",
        "Started",
        "BackOff",
        "Unhealthy",
        "Killing",
        "FailedMount",
        "FailedCreatePodSandBox",
        "Evicted",
        "FailedAttachVolume",
    ];
    let mut listings = FxHashMap::<_, (Vec<&str>, Vec<&str>, bool)>::default();
    for record in records.filter(|record| record.form == Form::Row) {
        let (root, (namespaces, names, is_pod)) =
            (record.root(), listings.entry((record.origin.file, record.listing)).or_default());
        let (about, (namespace, name)) = (event::regarding(root), named_pod(root).unwrap_or_default());
        let note = |seen: &mut Vec<&'a str>, text: &'a str| {
            seen.extend((!text.is_empty() && seen.len() < 2 && !seen.contains(&text)).then_some(text))
        };
        note(namespaces, if about.get("namespace").exists() { "" } else { namespace });
        note(
            names,
            if about.get("kind").exists() && !about.get("name").exists() && root.get("count").integer().is_none() {
                ""
            } else {
                name
            },
        );
        *is_pod |= POD_REASONS.contains(&root.text_at("reason"))
            || (root.text_at("reason") == "Failed" && root.text_at("source.component") == "kubelet");
    }
    let only = |seen: &[&'a str]| if let [only] = seen { Some(*only) } else { None };
    let reveal = |(listing, (namespaces, names, is_pod)): (_, (Vec<&'a str>, Vec<&'a str>, bool))| {
        (listing, Revealed { namespace: only(&namespaces), name: only(&names), is_pod })
    };
    listings.into_iter().map(reveal).collect()
}

pub fn link(dump: &mut Dump) {
    let mut leases = Vec::new();
    for id in (0..dump.events.len() as u32).map(EventId) {
        let (about, [_, reason, message], file) = (dump[id].about, dump[id].phrases.clone(), dump[id].file());
        let (reason, message) = (&*reason.text, message.text.trim_ascii());
        let namespace = dump[about].namespace.clone();
        if let Some((kind, name)) =
            child(reason, message).filter(|_| dump[about].kind.is_workload() && !dump[about].name.is_empty())
        {
            let child = dump.resolve(&Kind::named(kind), &namespace, name, "", file);
            if dump[child].owner().is_none() && dump[child].form < Form::Described {
                dump.connect(child, Relation::OwnedBy, about, true);
            }
        }
        if dump[about].form < Form::Described && dump[about].is(kinds::POD) && dump[about].node().is_none() {
            let assigned = message.rsplit_once(" to ").filter(|_| reason == "Scheduled").map(|(_, node)| node);
            if let Some(name) = assigned.or(dump[id].node()).filter(|name| !name.contains(' ')).map(str::to_owned) {
                let node = dump.resolve(&Kind::of(kinds::NODE), "", &name, "", file);
                dump.connect(about, Relation::RunsOn, node, true);
            }
        }
        leases.extend(message.strip_suffix(" became leader").map(|holder| (about, holder.to_owned())));
        if dump[id].warning {
            link_blamed(dump, about, message);
        }
        if reason == "SuccessfulCreate"
            && let Some([claim, pod]) = groups(pattern!(r"^[cC]reate Claim (\S+) Pod (\S+) in"), message)
        {
            let [claim, pod] = [("PersistentVolumeClaim", claim), ("Pod", pod)]
                .map(|(kind, name)| dump.resolve(&Kind::named(kind), &namespace, name, "", file));
            dump.connect(pod, Relation::Uses, claim, true);
        }
    }
    for id in (0..dump.objects.len() as u32).map(ObjectId) {
        let tree = dump[id].tree.clone();
        let waiting = tree.root().each("status.containerStatuses").map(|status| status.at("state.waiting"));
        waiting
            .chain(tree.root().each("status.conditions"))
            .for_each(|part| link_blamed(dump, id, part.text_at("message")));
    }
    for (lease, holder) in leases {
        references::link_holder(dump, lease, &holder, true);
    }
    let inferred: Vec<ObjectId> =
        dump.all(kinds::POD).filter(|pod| pod.is_inferred() && !pod.events.is_empty()).map(|pod| pod.id).collect();
    for pod in inferred {
        dump.object_mut(pod).tree = containers(dump, pod);
    }
}

/// The object that a controller says it created, deleted or scaled.
fn child<'a>(reason: &str, message: &'a str) -> Option<(&'static str, &'a str)> {
    if !matches!(reason, "SuccessfulCreate" | "SuccessfulDelete" | "ScalingReplicaSet") {
        return None;
    }
    let [kind, name] = groups(
        pattern!(r"(?:[cC]reated?|[dD]eleted?|Scaled up|Scaled down) ([pP]od|job|replica set):? ([a-z0-9][\w.-]*)"),
        message,
    )?;
    Some((
        if kind == "job" {
            "Job"
        } else if kind == "replica set" {
            "ReplicaSet"
        } else {
            "Pod"
        },
        name,
    ))
}

fn link_blamed(dump: &mut Dump, from: ObjectId, message: &str) {
    let Some(Blamed { kind, name, .. }) = blamed(message).filter(|_| dump[from].kind.is_built_in()) else { return };
    let (namespace, file) = (dump[from].namespace.clone(), dump[from].file);
    let other = dump.resolve(&Kind::of(kind), &namespace, name, "", file);
    dump.connect(from, if kind == kinds::STORAGE_CLASS { Relation::OfClass } else { Relation::Uses }, other, true);
}

/// An object that a message blames: one that is missing, one that lacks a key, or a quota.
#[derive(Clone, Copy)]
pub struct Blamed<'a> {
    pub kind: KindId,
    pub name: &'a str,
    pub key: Option<&'a str>,
}

impl<'a> Blamed<'a> {
    /// One in the namespace of the object that needs it.
    pub fn local(kind: KindId, name: &'a str, key: Option<&'a str>) -> Self {
        Self { kind, name, key }
    }
}

pub fn blamed(message: &str) -> Option<Blamed<'_>> {
    let (kind, name, key) = if message.contains("\" not found") {
        let not_found = pattern!(
            r#"\b(secret|configmap|serviceaccount|persistentvolumeclaim|storageclass)s?(?:\.storage\.k8s\.io)? \\?"([^"\\]+)\\?" not found"#
        );
        groups(not_found, message).map(|[kind, name]| (kind, name, None))?
    } else if message.contains("ouldn't find key ") {
        groups(pattern!(r"find key (\S+) in (ConfigMap|Secret) \S+/([\w.-]+)"), message)
            .map(|[key, kind, name]| (kind, name, Some(key)))?
    } else if message.contains(" quota: ") {
        groups(pattern!(r"(?:exceeded|failed) quota: ([\w.-]+)"), message).map(|[name]| ("quota", name, None))?
    } else {
        return None;
    };
    Some(Blamed { kind: Kind::from_word(kind)?.id(), name, key })
}

/// A tree with the containers and images that a pod's events name.
fn containers(dump: &Dump, pod: ObjectId) -> Tree {
    let mut containers: Vec<(&str, bool, Option<&str>)> = Vec::new();
    let mut images: Vec<&str> = Vec::new();
    for event in dump.events_of(&dump[pod]).rev().take(500).collect::<Vec<_>>().into_iter().rev() {
        images.extend(event.image().filter(|image| !images.contains(image)));
        let Some(name) = event.container() else { continue };
        match containers.iter_mut().find(|known| known.0 == name) {
            Some(known) => known.2 = event.image().or(known.2),
            None => containers.push((name, event.is_about_init_container(), event.image())),
        }
    }
    let only_image = if let [only] = images[..] { Some(only) } else { None };
    let list = |init: bool| -> Json {
        let own = containers.iter().filter(|container| container.1 == init);
        own.map(
            |(name, _, image)| json!({ "name": name, "image": image.or(only_image.filter(|_| containers.len() == 1)) }),
        )
        .collect()
    };
    Tree::from_json(
        &json!({ "spec": { "initContainers": list(true), "containers": list(false) }, PRINTED: { "images": images } }),
    )
}
