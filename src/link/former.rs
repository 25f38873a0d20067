//! Which objects are of the past: those that another of their name replaced, and those that a later source shows gone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::clusters::Clusters;
use super::sources::{LONGEST_GATHER, SourceId, Sources};
use super::{Linker, Object};
use crate::kinds::KindId;
use crate::read::file::Status;

pub fn mark(linker: &mut Linker, clusters: &Clusters) {
    let has_history = (0..linker.files.len()).any(|file| clusters.is_history(file));
    let holdings = has_history.then(|| Holdings::of(linker, clusters));
    let is_gone = |object: &Object| holdings.as_ref().is_some_and(|holdings| holdings.show_gone(object));
    let former = linker.objects.iter().filter(|object| is_replaced(linker, clusters, object) || is_gone(object));
    for id in former.map(|object| object.id).collect::<Vec<_>>() {
        let object = linker.object_mut(id);
        object.former = true;
        // Nothing else tells an earlier static pod from its namesakes.
        if object.uid.is_empty() {
            object.uid = object.config_hash.clone();
        }
    }
}

fn is_replaced(linker: &Linker, clusters: &Clusters, object: &Object) -> bool {
    let latest = &linker[linker.latest_of(object)];
    if latest.id == object.id || object.has_masked_name() {
        return false;
    }
    let files = [object.file, latest.file];
    let are_in_bundles = files.iter().all(|file| linker.sources.of_file(*file).is_some());
    !are_in_bundles || clusters.of_file(object.file) == clusters.of_file(latest.file)
}

/// Somewhere that a collector looked, so that what it did not bring from there did not exist.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Looked<'a> {
    /// A list of a kind, in a namespace.
    Listed(KindId, &'a str),
    ListedEverywhere(KindId),
    /// Objects of a kind in a namespace, a file each. That speaks only against the same collector's earlier run.
    Gathered(Option<&'static str>, KindId, &'a str),
    /// A file, by its path in its bundle. An empty list tells its kind in no other way.
    File(&'a str),
}

/// Where the sources looked.
struct Holdings<'a> {
    linker: &'a Linker<'a>,
    clusters: &'a Clusters,
    /// The newest source that looked there, for each cluster.
    newest: FxHashMap<(usize, Looked<'a>), SourceId>,
    kinds: FxHashSet<(SourceId, KindId)>,
}

impl<'a> Holdings<'a> {
    fn of(linker: &'a Linker, clusters: &'a Clusters) -> Self {
        let mut holdings = Self { linker, clusters, newest: FxHashMap::default(), kinds: FxHashSet::default() };
        for file in linker.file_order() {
            // A loose list may have been narrowed by a selector, and nothing dates it.
            if let Some(source) = linker.sources.of_file(file) {
                holdings.add_file(file, source);
            }
        }
        holdings
    }

    fn add_file(&mut self, file: usize, source: SourceId) {
        let content = &self.linker.files[file];
        let collector = self.linker.sources[source].collector;
        let mut looked = Vec::new();
        if content.status == Status::Read {
            looked.push(Looked::File(self.path_in_bundle(file, source)));
        }
        let mut first_namespaces = FxHashMap::default();
        for record in content.records.iter().filter(|record| !record.is_event()) {
            let (kind, namespace) = (record.kind.id(), record.root().text_at("metadata.namespace"));
            let is_first_of_kind = self.kinds.insert((source, kind));
            // One cluster-wide object alone was likely asked for by name. A damaged file may have lost others.
            if (!namespace.is_empty() || !is_first_of_kind) && matches!(content.status, Status::Read | Status::Rebuilt)
            {
                looked.push(Looked::Gathered(collector, kind, namespace));
            }
            if record.listed {
                looked.push(Looked::Listed(kind, namespace));
                if *first_namespaces.entry((record.listing, kind)).or_insert(namespace) != namespace {
                    looked.push(Looked::ListedEverywhere(kind));
                }
            }
        }
        for place in looked {
            self.newest.entry((self.clusters.of_file(file), place)).or_insert(source);
        }
    }

    fn path_in_bundle(&self, file: usize, source: SourceId) -> &'a str {
        let path = self.linker.files[file].path.as_str();
        path.strip_prefix(self.linker.sources[source].root).unwrap_or(path)
    }

    /// Whether only older sources hold the object, and a later one would if it still existed.
    fn show_gone(&self, object: &'a Object) -> bool {
        let sources = &self.linker.sources;
        let files = || object.records.iter().map(|record| record.file as usize);
        if !files().all(|file| self.clusters.is_history(file)) {
            return false;
        }
        let Some(file) = files().min_by_key(|file| sources.places[*file]) else { return false };
        let Some(source) = sources.of_file(file) else { return false };
        let (kind, namespace) = (object.kind.id(), &*object.namespace);
        let mut places = vec![
            Looked::Listed(kind, namespace),
            Looked::ListedEverywhere(kind),
            Looked::Gathered(sources[source].collector, kind, namespace),
        ];
        for record in object.records.iter().filter(|record| record.of(self.linker.files).listed) {
            if sources.of_file(record.file as usize) == Some(source) {
                places.push(Looked::File(self.path_in_bundle(record.file as usize, source)));
            }
        }
        let cluster = self.clusters.of_file(file);
        let mut lookers = places.into_iter().filter_map(|place| self.newest.get(&(cluster, place)));
        lookers.any(|later| sources.is_before(source, *later))
            || sources
                .around(source)
                .any(|outer| is_enclosure(sources, source, outer) && self.kinds.contains(&(outer, kind)))
    }
}

/// Whether a source is an old bundle that a later one brought along. Of the kinds that the later one gathers, it
/// alone then speaks for now. A gather's own sub-gathers are no such thing, though they end a little earlier.
fn is_enclosure(sources: &Sources, inner: SourceId, outer: SourceId) -> bool {
    let (inner_source, outer_source) = (&sources[inner], &sources[outer]);
    let is_far_older = inner_source.time().map(|time| time + LONGEST_GATHER) < outer_source.time();
    let is_another_run = inner_source.collector != outer_source.collector || is_far_older;
    inner_source.is_stamped() && sources.is_before(inner, outer) && is_another_run
}
