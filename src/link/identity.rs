//! Which records and references mean the same object: those with its group, kind, namespace and name, unless a
//! different uid tells a recreated object from the old one.

use std::rc::Rc;

use super::names::{Mark, NameId};
use super::object::is_masked;
use super::{Linker, Object, ObjectId, RecordId, adoption, incarnations};
use crate::kinds;
use crate::kinds::Kind;
use crate::model::form::Form;
use crate::model::tree::{Tree, Value};

impl Linker<'_> {
    /// As [`super::Dump::find`], but an object that is not there is added as inferred, and one that is learns what it
    /// lacked. `file` is the one that names it.
    pub fn resolve(&mut self, kind: &Rc<Kind>, namespace: &str, name: &str, uid: &str, file: usize) -> ObjectId {
        let namespace = if kind.is_cluster_scoped() { "" } else { namespace };
        let mark = Mark::new(kind, name, uid);
        let id = match self.find_latest(kind, namespace, name) {
            None => self.add_object(kind, namespace, name, file),
            Some(latest) => {
                let latest_id = latest.id;
                let found = self.incarnation(latest, mark);
                self.learn_namespace(latest_id, namespace);
                found.unwrap_or_else(|| self.add_incarnation(latest_id, file))
            }
        };
        self.learn_mark(id, mark);
        self.learn_kind(id, kind);
        id
    }

    /// An inferred object that is no incarnation of any other.
    pub fn add_object(&mut self, kind: &Rc<Kind>, namespace: &str, name: &str, file: usize) -> ObjectId {
        let id = ObjectId(self.objects.len() as u32);
        let name_id = self.dump.names.add(kind, namespace, name, id);
        let namespace = self.dump.names.intern_namespace(namespace);
        self.push_inferred(kind.clone(), namespace, name.into(), name_id, file)
    }

    /// An inferred object with the name of another. It counts as an earlier one until the latest is elected anew.
    pub fn add_incarnation(&mut self, namesake: ObjectId, file: usize) -> ObjectId {
        let Object { kind, namespace, name, name_id, .. } = &self[namesake];
        let name_id = *name_id;
        let id = self.push_inferred(kind.clone(), namespace.clone(), name.clone(), name_id, file);
        let incarnations = &mut self.dump.names[name_id];
        incarnations.earlier.push(id);
        // A lone incarnation is not indexed, so the latest must be now. The new one has no mark yet.
        incarnations.index(&self.dump.objects[incarnations.latest.0 as usize]);
        id
    }

    fn push_inferred(
        &mut self,
        kind: Rc<Kind>,
        namespace: Rc<str>,
        name: Box<str>,
        name_id: NameId,
        file: usize,
    ) -> ObjectId {
        let id = ObjectId(self.objects.len() as u32);
        self.by_kind.entry(kind.id()).or_default().push(id);
        self.objects.push(Object {
            id,
            kind,
            namespace,
            name,
            name_id,
            uid: Box::default(),
            config_hash: Box::default(),
            tree: Tree::default(),
            form: Form::Inferred,
            records: Vec::new(),
            file,
            former: false,
            links: Vec::new(),
            backlinks: Vec::new(),
            events: Vec::new(),
            logs: Vec::new(),
            guessed: Vec::new(),
            summary: None,
            health: Default::default(),
            status: String::new(),
        });
        id
    }

    pub fn add_record_to(&mut self, object: ObjectId, id: RecordId) {
        let record = id.of(self.files);
        let object = self.object_mut(object);
        if object.records.is_empty() {
            object.tree = record.tree.clone();
            object.form = record.form;
        }
        object.records.push(id);
    }

    /// Keeps a uid or a config hash, where the object has none yet.
    pub fn learn_mark(&mut self, id: ObjectId, mark: Mark) {
        let object = &mut self.dump.objects[id.0 as usize];
        let (own, learnt) = match mark {
            Mark::Uid(uid) => (&mut object.uid, uid),
            Mark::ConfigHash(hash) => (&mut object.config_hash, hash),
            Mark::None => return,
        };
        if own.is_empty() {
            *own = learnt.into();
            self.dump.names[object.name_id].index(object);
        }
    }

    fn learn_namespace(&mut self, latest: ObjectId, namespace: &str) {
        let object = &self.dump.objects[latest.0 as usize];
        if namespace.is_empty() || !object.namespace.is_empty() || object.form.is_complete() {
            return;
        }
        let name_id = object.name_id;
        self.dump.names.file_under(&object.kind, namespace, &object.name, name_id);
        let namespace = self.dump.names.intern_namespace(namespace);
        for id in self.dump.names[name_id].all() {
            self.dump.objects[id.0 as usize].namespace = namespace.clone();
        }
    }

    fn learn_kind(&mut self, id: ObjectId, kind: &Rc<Kind>) {
        if self[id].kind.is_exact() || !kind.is_exact() {
            return;
        }
        let vague = std::mem::replace(&mut self.object_mut(id).kind, kind.clone());
        if vague.id() != kind.id() {
            // Taking it from the vague kind's list here would cost a pass for each object, so `Linker::finish` does that.
            self.by_kind.entry(kind.id()).or_default().push(id);
        }
    }
}

/// Files every record that is no event under its object. Those that tell the most about their identity go first.
pub fn add_objects(linker: &mut Linker) {
    let files = linker.files;
    let mut ids = linker.record_ids();
    ids.retain(|id| !id.of(files).is_event() && !adoption::is_nameless_fragment(id.of(files)));
    let lacks = |id: &RecordId, key| !id.of(files).root().get("metadata").get(key).exists();
    ids.sort_by_cached_key(|id| (lacks(id, "uid"), lacks(id, "namespace")));
    let (with_uid, without_uid) = ids.split_at(ids.partition_point(|id| !lacks(id, "uid")));
    // Room for the inferred ones too, which spares a large array from being copied.
    linker.objects.reserve(ids.len() + ids.len() / 4);
    for id in with_uid {
        add_record(linker, *id);
    }
    incarnations::elect_latest(linker);
    for id in without_uid {
        add_record(linker, *id);
    }
}

fn add_record(linker: &mut Linker, id: RecordId) {
    let record = id.of(linker.files);
    let metadata = record.root().get("metadata");
    let (namespace, uid) = (metadata.text_at("namespace"), metadata.text_at("uid"));
    let name = metadata.get("name").non_empty().unwrap_or_else(|| metadata.text_at("generateName"));
    // Masked names are all alike, and no two of them are known to be one object.
    let object_id = if is_masked(name) && Mark::new(&record.kind, name, uid) == Mark::None {
        linker.add_object(&record.kind, namespace, name, record.origin.file)
    } else {
        linker.resolve(&record.kind, namespace, name, uid, record.origin.file)
    };
    if record.kind.is(kinds::POD) {
        linker.learn_mark(object_id, Mark::new(&record.kind, name, config_hash(metadata)));
    }
    linker.add_record_to(object_id, id);
}

/// Empty unless the pod is the mirror of a static one.
fn config_hash(metadata: Value<'_>) -> &str {
    let annotations = metadata.get("annotations");
    annotations.get("kubernetes.io/config.mirror").or(annotations.get("kubernetes.io/config.hash")).text()
}
