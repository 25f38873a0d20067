//! Which kinds the dump holds complete lists of, and for which namespaces. Only there can an object be called absent.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Dump;
use super::sighting::Sighting;
use crate::kinds::KindId;
use crate::read::file::File;

#[derive(Default)]
pub struct Coverage {
    /// For each kind, the namespaces that its lists name.
    namespaces: FxHashMap<KindId, FxHashSet<String>>,
    /// For each kind that was listed across namespaces, the files that show the same cluster.
    everywhere: FxHashSet<(KindId, usize)>,
}

impl Coverage {
    pub fn of(dump: &Dump, files: &[File], sightings: &[Sighting]) -> Self {
        let mut coverage = Self::default();
        let mut wide = FxHashSet::default();
        let mut in_files = Vec::new();
        for file in files {
            let mut own = FxHashSet::default();
            let mut listings = FxHashMap::default();
            for record in file.records.iter().filter(|record| !record.is_event()) {
                let (kind, namespace) = (record.kind.id(), record.root().text_at("metadata.namespace"));
                own.insert(namespace);
                if !record.listed {
                    continue;
                }
                let known = coverage.namespaces.entry(kind).or_default();
                if !known.contains(namespace) {
                    known.insert(namespace.into());
                }
                if *listings.entry((record.listing, kind)).or_insert(namespace) != namespace {
                    wide.insert(kind);
                }
            }
            in_files.push(own);
        }
        for sighting in sightings {
            in_files[sighting.record.file as usize].insert(&dump[sighting.about].namespace);
        }
        // A list across namespaces also speaks for those that have none of the kind, but not for another cluster's.
        for (kind, known) in coverage.namespaces.iter().filter(|(kind, _)| wide.contains(*kind)) {
            let overlaps =
                |own: &FxHashSet<&str>| own.iter().filter(|namespace| known.contains(**namespace)).count() > 1;
            coverage
                .everywhere
                .extend(in_files.iter().enumerate().filter(|(_, own)| overlaps(own)).map(|(file, _)| (*kind, file)));
        }
        coverage
    }

    pub fn covers(&self, kind: KindId, namespace: &str, file: usize) -> bool {
        self.namespaces
            .get(&kind)
            .is_some_and(|known| known.contains(namespace) || self.everywhere.contains(&(kind, file)))
    }
}
