//! Finds objects by kind, namespace and name. The objects of one name are its incarnations, which uids tell apart.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::{Dump, Object, ObjectId};
use crate::kinds::{Kind, KindId};

/// The hexadecimal digits of the MD5 sum that a kubelet makes of a static pod's manifest.
const CONFIG_HASH_LENGTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct NameId(u32);

/// What stands in the place of a uid.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark<'a> {
    Uid(&'a str),
    /// The kubelet knows a static pod by this, and the API server by the uid of its mirror.
    ConfigHash(&'a str),
    /// Nothing, a mask, or the object's name.
    None,
}

impl<'a> Mark<'a> {
    pub fn new(kind: &Kind, name: &str, uid: &'a str) -> Self {
        if uid.is_empty() || uid == name || uid.contains('*') || kind.name.is_empty() {
            Self::None
        } else if uid.len() != CONFIG_HASH_LENGTH || uid.contains('-') {
            Self::Uid(uid)
        } else if kind.is(crate::kinds::POD) {
            Self::ConfigHash(uid)
        } else {
            Self::None
        }
    }
}

/// The objects of one name.
pub struct Incarnations {
    pub latest: ObjectId,
    pub earlier: Vec<ObjectId>,
    /// By uid and by config hash. Empty while there is only one.
    by_mark: FxHashMap<Box<str>, ObjectId>,
}

impl Incarnations {
    pub fn all(&self) -> impl Iterator<Item = ObjectId> {
        self.earlier.iter().copied().chain([self.latest])
    }

    /// Makes an object findable by the marks that it has now.
    pub fn index(&mut self, object: &Object) {
        if self.earlier.is_empty() {
            return;
        }
        for mark in [&object.uid, &object.config_hash] {
            if !mark.is_empty() && !self.by_mark.contains_key(mark) {
                self.by_mark.insert(mark.clone(), object.id);
            }
        }
    }
}

#[derive(Default)]
pub struct Names {
    pub(super) all: Vec<Incarnations>,
    /// By a hash of kind, namespace and name.
    in_namespace: FxHashMap<u64, Vec<NameId>>,
    /// By a hash of kind and name.
    anywhere: FxHashMap<u64, Vec<NameId>>,
    namespaces: FxHashSet<Rc<str>>,
}

impl std::ops::Index<NameId> for Names {
    type Output = Incarnations;

    fn index(&self, id: NameId) -> &Incarnations {
        &self.all[id.0 as usize]
    }
}

impl std::ops::IndexMut<NameId> for Names {
    fn index_mut(&mut self, id: NameId) -> &mut Incarnations {
        &mut self.all[id.0 as usize]
    }
}

impl Names {
    /// The one copy of a namespace's name.
    pub(super) fn intern_namespace(&mut self, name: &str) -> Rc<str> {
        if let Some(known) = self.namespaces.get(name) {
            return known.clone();
        }
        let shared = Rc::<str>::from(name);
        self.namespaces.insert(shared.clone());
        shared
    }

    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.namespaces.iter().map(|name| &**name).filter(|name| !name.is_empty())
    }

    /// Enters a name with its first incarnation. An empty name is never found.
    pub(super) fn add(&mut self, kind: &Kind, namespace: &str, name: &str, first: ObjectId) -> NameId {
        let id = NameId(self.all.len() as u32);
        self.all.push(Incarnations { latest: first, earlier: Vec::new(), by_mark: FxHashMap::default() });
        if !name.is_empty() {
            self.file_under(kind, namespace, name, id);
            self.anywhere.entry(hash(kind, "", name)).or_default().push(id);
        }
        id
    }

    pub(super) fn file_under(&mut self, kind: &Kind, namespace: &str, name: &str, id: NameId) {
        self.in_namespace.entry(hash(kind, namespace, name)).or_default().push(id);
    }
}

fn hash(kind: &Kind, namespace: &str, name: &str) -> u64 {
    // Tables print kinds in lower case, so only what case does not change goes into the hash.
    let initial = kind.name.bytes().next().map(|first| first.to_ascii_lowercase());
    let mut hasher = FxHasher::default();
    (kind.name.len(), initial, namespace, name).hash(&mut hasher);
    hasher.finish()
}

fn is_same_kind(one: &Kind, other: &Kind) -> bool {
    if std::ptr::eq(one, other) {
        return true;
    }
    let is_group_unknown = one.api_version.is_empty() || other.api_version.is_empty();
    one.name.eq_ignore_ascii_case(&other.name) && (is_group_unknown || one.group() == other.group())
}

impl Dump {
    /// The object with this uid, or without one the latest of that name.
    pub fn find(&self, kind: &Kind, namespace: &str, name: &str, uid: &str) -> Option<ObjectId> {
        self.incarnation(self.find_latest(kind, namespace, name)?, Mark::new(kind, name, uid))
    }

    pub fn find_named(&self, kind: KindId, namespace: &str, name: &str) -> Option<&Object> {
        self.find_latest(&Kind::of(kind), namespace, name)
    }

    /// The latest incarnation of an object's name, which may be the object itself.
    pub fn latest_of(&self, object: &Object) -> ObjectId {
        self.names[object.name_id].latest
    }

    /// Where one side lacks a namespace, they are the same object only if no other has that name.
    pub(super) fn find_latest(&self, kind: &Kind, namespace: &str, name: &str) -> Option<&Object> {
        let namespace = if kind.is_cluster_scoped() { "" } else { namespace };
        let latest = |id: &NameId| &self[self.names[*id].latest];
        let fits = |object: &&Object| &*object.name == name && is_same_kind(&object.kind, kind);
        let filed = self.names.in_namespace.get(&hash(kind, namespace, name)).into_iter().flatten();
        if let Some(found) = filed.map(latest).filter(fits).find(|object| &*object.namespace == namespace) {
            return Some(found);
        }
        if name.contains('*') {
            return None;
        }
        let mut namesakes = self.names.anywhere.get(&hash(kind, "", name))?.iter().map(latest).filter(fits);
        let first = namesakes.next().filter(|first| first.namespace.is_empty() || namespace.is_empty())?;
        namesakes.all(|other| other.namespace == first.namespace).then_some(first)
    }

    /// The incarnation with a mark, or else the latest where it has no such mark of its own.
    pub(super) fn incarnation(&self, latest: &Object, mark: Mark) -> Option<ObjectId> {
        let (wanted, own) = match mark {
            Mark::Uid(uid) => (uid, &*latest.uid),
            Mark::ConfigHash(hash) => (hash, &*latest.config_hash),
            Mark::None => return Some(latest.id),
        };
        if own == wanted {
            return Some(latest.id);
        }
        let marked = self.names[latest.name_id].by_mark.get(wanted).copied();
        marked.or(own.is_empty().then_some(latest.id))
    }
}
