//! Which records and references mean the same object: those with its group, kind, namespace and name, unless a
//! different uid tells a recreated object from the old one.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::{Dump, Object, ObjectId, RecordId};
use crate::kinds::Kind;
use crate::kinds::KindId;
use crate::model::form::Form;
use crate::model::tree::Tree;
use crate::read::file::File;

/// The most objects of one name that are told apart by their uids.
const INCARNATIONS: usize = 200;

#[derive(Default)]
pub struct Names {
    /// By a hash of kind, namespace and name; and of kind and name alone.
    exact: FxHashMap<u64, Vec<ObjectId>>,
    loose: FxHashMap<u64, Vec<ObjectId>>,
    namespaces: FxHashSet<Rc<str>>,
}

impl Names {
    fn namespace(&mut self, name: &str) -> Rc<str> {
        self.namespaces.get(name).cloned().unwrap_or_else(|| {
            let shared = Rc::<str>::from(name);
            self.namespaces.insert(shared.clone());
            shared
        })
    }

    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.namespaces.iter().map(|name| &**name).filter(|name| !name.is_empty())
    }
}

fn key(kind: &Kind, namespace: &str, name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    // Tables print kinds in lower case, so only what case does not change goes into the hash.
    (kind.name.len(), kind.name.bytes().next().map(|first| first.to_ascii_lowercase()), namespace, name)
        .hash(&mut hasher);
    hasher.finish()
}

fn same_kind(one: &Kind, other: &Kind) -> bool {
    let any_group = one.api_version.is_empty() || other.api_version.is_empty();
    std::ptr::eq(one, other)
        || (one.name.eq_ignore_ascii_case(&other.name) && (any_group || one.group() == other.group()))
}

/// A uid, unless it is something else in a uid's place: a node's name, a static pod's config hash or a mask.
fn real_uid<'a>(kind: &Kind, name: &str, uid: &'a str) -> &'a str {
    let is_hash = uid.len() == 32 && !uid.contains('-');
    if is_hash || uid == name || uid.contains('*') || kind.name.is_empty() { "" } else { uid }
}

impl Dump {
    fn candidates<'a>(
        &'a self,
        kind: &'a Kind,
        namespace: Option<&'a str>,
        name: &'a str,
    ) -> impl Iterator<Item = &'a Object> + Clone {
        let index = if namespace.is_some() { &self.names.exact } else { &self.names.loose };
        let objects = index.get(&key(kind, namespace.unwrap_or(""), name)).into_iter().flatten().map(|id| &self[*id]);
        objects.filter(move |object| {
            &*object.name == name
                && namespace.is_none_or(|it| it == &*object.namespace)
                && same_kind(&object.kind, kind)
        })
    }

    /// The namespace under which the object is filed. Where one side lacks a namespace, they are the same object only
    /// if no other has that name.
    fn filed_under<'a>(&'a self, kind: &'a Kind, namespace: &'a str, name: &'a str) -> Option<&'a str> {
        let namespace = if kind.is_cluster_scoped() { "" } else { namespace };
        if self.candidates(kind, Some(namespace), name).next().is_some() {
            return Some(namespace);
        }
        let mut others = self.candidates(kind, None, name).map(|object| &*object.namespace);
        let only = others.next().filter(|only| (only.is_empty() || namespace.is_empty()) && !name.contains('*'))?;
        others.all(|other| other == only).then_some(only)
    }

    /// The object with this uid, or without one the latest of that name.
    pub fn find(&self, kind: &Kind, namespace: &str, name: &str, uid: &str) -> Option<ObjectId> {
        let candidates = self.candidates(kind, Some(self.filed_under(kind, namespace, name)?), name);
        let uid = real_uid(kind, name, uid);
        let found = if uid.is_empty() || candidates.clone().nth(INCARNATIONS).is_some() {
            let alone = candidates.clone().nth(1).is_none();
            candidates.max_by_key(|object| {
                (!alone).then(|| (!object.is_inferred(), object.at("metadata.creationTimestamp").time(), object.id))
            })
        } else {
            candidates
                .clone()
                .find(|object| &*object.uid == uid)
                .or_else(|| candidates.clone().find(|object| object.uid.is_empty()))
        };
        found.map(|object| object.id)
    }

    pub fn find_named(&self, kind: KindId, namespace: &str, name: &str) -> Option<&Object> {
        self.find(&Kind::of(kind), namespace, name, "").map(|id| &self[id])
    }

    /// As [`Self::find`], but an object that is not there is added as inferred, and one that is learns what it lacked.
    pub(super) fn resolve(&mut self, kind: &Rc<Kind>, namespace: &str, name: &str, uid: &str, file: usize) -> ObjectId {
        let (namespace, uid) = (if kind.is_cluster_scoped() { "" } else { namespace }, real_uid(kind, name, uid));
        let Some(id) = self.find(kind, namespace, name, uid) else { return self.add(kind, namespace, name, uid, file) };
        if self[id].namespace.is_empty() && !namespace.is_empty() && !self[id].form.is_complete() {
            self.object_mut(id).namespace = self.names.namespace(namespace);
            self.names.exact.entry(key(kind, namespace, name)).or_default().push(id);
        }
        let object = self.object_mut(id);
        if object.uid.is_empty() && !uid.is_empty() {
            object.uid = uid.into();
        }
        if kind.is_exact() && !object.kind.is_exact() {
            let vague = std::mem::replace(&mut object.kind, kind.clone());
            self.refile(id, vague.id(), kind.id());
        }
        id
    }

    /// Moves an object from one kind's index to another's.
    fn refile(&mut self, id: ObjectId, from: KindId, to: KindId) {
        if from != to {
            self.by_kind.entry(from).or_default().retain(|other| *other != id);
            self.by_kind.entry(to).or_default().push(id);
        }
    }

    pub(super) fn add(&mut self, kind: &Rc<Kind>, namespace: &str, name: &str, uid: &str, file: usize) -> ObjectId {
        let id = ObjectId(self.objects.len() as u32);
        if !name.is_empty() {
            self.names.exact.entry(key(kind, namespace, name)).or_default().push(id);
            self.names.loose.entry(key(kind, "", name)).or_default().push(id);
        }
        self.by_kind.entry(kind.id()).or_default().push(id);
        self.objects.push(Object {
            id,
            kind: kind.clone(),
            namespace: self.names.namespace(namespace),
            name: name.into(),
            uid: uid.into(),
            tree: Tree::default(),
            form: Form::Inferred,
            records: Vec::new(),
            file,
            former: false,
            links: Vec::new(),
            backlinks: Vec::new(),
            events: Vec::new(),
            logs: Vec::new(),
            summary: None,
            health: Default::default(),
            status: String::new(),
        });
        id
    }
}

pub fn records(files: &[File]) -> impl Iterator<Item = RecordId> {
    files
        .iter()
        .zip(0..)
        .flat_map(|(content, file)| (0..content.records.len() as u32).map(move |index| RecordId { file, index }))
}

/// Files every record that is no event under its object. Those that tell the most about their identity go first.
pub fn add_objects(dump: &mut Dump, files: &[File]) {
    let mut ids: Vec<RecordId> = records(files).filter(|id| !id.of(files).is_event()).collect();
    ids.sort_by_cached_key(|id| {
        let metadata = id.of(files).root().get("metadata");
        (!metadata.get("uid").exists(), !metadata.get("namespace").exists())
    });
    dump.objects.reserve(ids.len() + ids.len() / 4);
    for id in ids {
        let record = id.of(files);
        let metadata = record.root().get("metadata");
        let (namespace, uid, file) = (metadata.text_at("namespace"), metadata.text_at("uid"), record.origin.file);
        let name = metadata.get("name").non_empty().unwrap_or_else(|| metadata.text_at("generateName"));
        // Masked names are all alike, and no two of them are known to be one object.
        let object = if name.contains("***") && real_uid(&record.kind, name, uid).is_empty() {
            dump.add(&record.kind, namespace, name, "", file)
        } else {
            dump.resolve(&record.kind, namespace, name, uid, file)
        };
        let object = dump.object_mut(object);
        if object.records.is_empty() {
            (object.tree, object.form) = (record.tree.clone(), record.form);
        }
        object.records.push(id);
    }
}
