//! Which kinds the dump holds complete lists of, and for which namespaces. Only there can an object be called absent.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use super::sighting::Sighting;
use crate::kinds::KindId;

#[derive(Default)]
pub struct Coverage {
    present: Lists,
    /// An old list proves nothing about now, so these speak only for what history names.
    history: Lists,
}

impl Coverage {
    pub fn of(linker: &Linker, sightings: &[Sighting]) -> Self {
        let mut coverage = Self::default();
        let mut namespaces_by_file = Vec::with_capacity(linker.files.len());
        for (index, file) in linker.files.iter().enumerate() {
            let lists = if linker.is_history(index) { &mut coverage.history } else { &mut coverage.present };
            let mut namespaces = FxHashSet::default();
            let mut first_namespaces = FxHashMap::default();
            for record in file.records.iter().filter(|record| !record.is_event()) {
                let (kind, namespace) = (record.kind.id(), record.root().text_at("metadata.namespace"));
                namespaces.insert(namespace);
                if record.listed {
                    let listed = lists.0.entry(kind).or_default();
                    listed.add_namespace(namespace);
                    listed.spans_namespaces |=
                        *first_namespaces.entry((record.listing, kind)).or_insert(namespace) != namespace;
                }
            }
            namespaces_by_file.push(namespaces);
        }
        for sighting in sightings {
            namespaces_by_file[sighting.record.file as usize].insert(&linker[sighting.about].namespace);
        }
        for listed in coverage.present.0.values_mut().chain(coverage.history.0.values_mut()) {
            listed.find_related_files(&namespaces_by_file);
        }
        coverage
    }

    pub fn covers_present(&self, kind: KindId, namespace: &str, file: usize) -> bool {
        self.present.cover(kind, namespace, file)
    }

    pub fn covers_history(&self, kind: KindId, namespace: &str, file: usize) -> bool {
        self.history.cover(kind, namespace, file)
    }
}

#[derive(Default)]
struct Lists(FxHashMap<KindId, Listed>);

impl Lists {
    fn cover(&self, kind: KindId, namespace: &str, file: usize) -> bool {
        self.0
            .get(&kind)
            .is_some_and(|listed| listed.namespaces.contains(namespace) || listed.related_files.contains(&file))
    }
}

/// The lists of one kind.
#[derive(Default)]
struct Listed {
    namespaces: FxHashSet<String>,
    /// Whether one list names several.
    spans_namespaces: bool,
    /// The files for which the lists cover every namespace.
    related_files: FxHashSet<usize>,
}

impl Listed {
    fn add_namespace(&mut self, namespace: &str) {
        if !self.namespaces.contains(namespace) {
            self.namespaces.insert(namespace.into());
        }
    }

    /// A list across namespaces also speaks for those that have none of the kind, but not for another cluster's. One
    /// shared namespace may be `default`, so it takes two to tell the same cluster.
    fn find_related_files(&mut self, namespaces_by_file: &[FxHashSet<&str>]) {
        if !self.spans_namespaces {
            return;
        }
        for (file, namespaces) in namespaces_by_file.iter().enumerate() {
            if namespaces.iter().filter(|namespace| self.namespaces.contains(**namespace)).count() > 1 {
                self.related_files.insert(file);
            }
        }
    }
}
