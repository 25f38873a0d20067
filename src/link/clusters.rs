//! Which files show the same cluster, and which of those are its history.

use rustc_hash::FxHashMap;

use super::services::ServiceLink;
use super::sighting::Sighting;
use super::sources::SourceId;
use super::{Linker, Object};
use crate::kinds;
use crate::kinds::KindId;

/// Where a source stands among those of its cluster.
#[derive(Clone, Copy)]
struct Standing {
    cluster: usize,
    is_history: bool,
}

pub struct Clusters {
    /// For each file.
    standings: Vec<Standing>,
}

impl Clusters {
    pub fn of(linker: &Linker, sightings: &[Sighting], service_links: &[ServiceLink]) -> Self {
        let mut groups = Groups::new(&linker.sources.places);
        groups.join_sources(linker);
        for object in &linker.objects {
            groups.join_around(linker, object);
        }
        for link in service_links.iter().filter(|link| !linker[link.target].is_inferred()) {
            groups.join(linker[link.service].file, linker[link.target].file);
        }
        for sighting in sightings {
            let object = &linker[sighting.about];
            if !object.is_inferred() || object.is(kinds::POD) {
                groups.join(sighting.record.file as usize, object.file);
            }
        }
        let by_source = rank_sources(linker, &mut groups);
        let standing = |file| {
            let of_source = linker.sources.of_file(file).and_then(|source| by_source.get(&source).copied());
            of_source.unwrap_or_else(|| Standing { cluster: groups.number(file), is_history: false })
        };
        Self { standings: (0..linker.files.len()).map(standing).collect() }
    }

    /// The same number, below that of the files, for all files of one cluster.
    pub fn of_file(&self, file: usize) -> usize {
        self.standings[file].cluster
    }

    pub fn is_history(&self, file: usize) -> bool {
        self.standings[file].is_history
    }
}

/// Disjoint sets of files, each numbered by the first place that one of its files has in the order of files.
struct Groups<'a> {
    places: &'a [usize],
    parents: Vec<usize>,
}

impl<'a> Groups<'a> {
    fn new(places: &'a [usize]) -> Self {
        Self { places, parents: (0..places.len()).collect() }
    }

    fn number(&mut self, file: usize) -> usize {
        let mut place = self.places[file];
        while self.parents[place] != place {
            self.parents[place] = self.parents[self.parents[place]];
            place = self.parents[place];
        }
        place
    }

    fn join(&mut self, file: usize, other: usize) {
        let (one, other) = (self.number(file), self.number(other));
        self.parents[one.max(other)] = one.min(other);
    }

    /// Joins the files of a source, with those of the sources inside it.
    fn join_sources(&mut self, linker: &Linker) {
        let mut first_files = FxHashMap::<SourceId, usize>::default();
        for file in 0..linker.files.len() {
            if let Some(source) = linker.sources.of_file(file) {
                let outermost = linker.sources.around(source).last().unwrap_or(source);
                self.join(file, *first_files.entry(outermost).or_insert(file));
            }
        }
    }

    /// Joins the files that hold an object or name it.
    fn join_around(&mut self, linker: &Linker, object: &Object) {
        // Any cluster may have an object of this name. For bundles that is reason enough, since their landmarks tell
        // clusters apart again.
        let is_in_bundle = |file| linker.sources.of_file(file).is_some();
        let are_in_bundles = |file| is_in_bundle(object.file) && is_in_bundle(file);
        let is_telling = object.is(kinds::NODE) || object.kind.is_workload();
        for record in &object.records {
            self.join(object.file, record.file as usize);
        }
        for file in object.backlinks.iter().map(|link| linker[link.other].file) {
            if !object.is_inferred() || (is_telling && are_in_bundles(file)) {
                self.join(object.file, file);
            }
        }
        let latest_file = linker[linker.latest_of(object)].file;
        if are_in_bundles(latest_file) {
            self.join(object.file, latest_file);
        }
    }
}

/// The objects of a source that last as long as their cluster, with their uids.
#[derive(Default)]
struct Landmarks<'a>(FxHashMap<(KindId, &'a str), &'a str>);

impl<'a> Landmarks<'a> {
    fn of_each_source(linker: &'a Linker) -> Vec<Self> {
        let mut all: Vec<Self> = (0..linker.sources.count()).map(|_| Self::default()).collect();
        let is_api_service = |object: &Object| {
            object.is(kinds::SERVICE) && (&*object.namespace, &*object.name) == ("default", "kubernetes")
        };
        for object in linker.objects.iter().filter(|object| object.kind.is_cluster_scoped() || is_api_service(object)) {
            for record in &object.records {
                if let Some(source) = linker.sources.of_file(record.file as usize) {
                    let uid = record.of(linker.files).root().text_at("metadata.uid");
                    let known = all[source.0].0.entry((object.kind.id(), &object.name)).or_default();
                    *known = uid.max(known);
                }
            }
        }
        all
    }

    fn nodes(&self) -> impl Iterator<Item = &(KindId, &'a str)> {
        self.0.keys().filter(|(kind, _)| *kind == kinds::NODE)
    }

    /// One shared uid proves one cluster. Failing that, other uids or wholly other nodes tell of two.
    fn contradict(&self, other: &Self) -> bool {
        let mut uids_differ = false;
        for (landmark, uid) in self.0.iter().filter(|(_, uid)| !uid.is_empty()) {
            match other.0.get(landmark) {
                Some(other_uid) if other_uid == uid => return false,
                Some(other_uid) if !other_uid.is_empty() => uids_differ = true,
                _ => {}
            }
        }
        let both_have_nodes = self.nodes().next().is_some() && other.nodes().next().is_some();
        uids_differ || (both_have_nodes && !self.nodes().any(|node| other.0.contains_key(node)))
    }
}

/// The newest source of a cluster.
#[derive(Clone, Copy)]
struct Head {
    source: SourceId,
    cluster: usize,
}

/// Puts each source behind the newest one of its group that can be of the same cluster.
fn rank_sources(linker: &Linker, groups: &mut Groups) -> FxHashMap<SourceId, Standing> {
    let sources = &linker.sources;
    let mut standings = FxHashMap::default();
    if sources.count() < 2 {
        return standings;
    }
    let landmarks = Landmarks::of_each_source(linker);
    let mut heads_by_group = FxHashMap::<usize, Vec<Head>>::default();
    for file in linker.file_order() {
        let Some(source) = sources.of_file(file).filter(|source| !standings.contains_key(source)) else { continue };
        let group = groups.number(file);
        let heads = heads_by_group.entry(group).or_default();
        let own_head = heads.iter().find(|head| !landmarks[source.0].contradict(&landmarks[head.source.0]));
        let standing = match own_head {
            Some(head) => Standing { cluster: head.cluster, is_history: sources.is_before(source, head.source) },
            None => {
                let cluster = if heads.is_empty() { group } else { sources.places[file] };
                if sources[source].has_records {
                    heads.push(Head { source, cluster });
                }
                Standing { cluster, is_history: false }
            }
        };
        standings.insert(source, standing);
    }
    standings
}
