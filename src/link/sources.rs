//! The sources of a dump. A source is what one run of a collector gathered; a loose file has none.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{clock, event_fields};
use crate::model::time::{HOUR, MINUTE, Time};
use crate::read::file::{Collected, File};

/// How far the time that a gather notes at its top may be from those in the folders of its images.
pub const LONGEST_GATHER: Time = HOUR;
/// The latest dates of two captures made together differ by this much, since few things change each second.
const LATEST_DATE_LAG: Time = MINUTE;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct SourceId(pub usize);

#[derive(Clone, Default)]
pub struct Source<'a> {
    /// The path that its files share.
    pub root: &'a str,
    pub collector: Option<&'static str>,
    /// The capture time that the collector wrote down.
    pub stated: Option<Time>,
    /// The same, where it left the zone unsaid.
    pub local: Option<Time>,
    latest_date: Option<Time>,
    pub has_records: bool,
    /// The source that it lies inside.
    pub outer: Option<SourceId>,
}

impl Source<'_> {
    /// Its capture time, or else the earliest that it can be.
    pub fn time(&self) -> Option<Time> {
        self.stated.or(self.latest_date)
    }

    /// Whether the collector noted when it ran.
    pub fn is_stamped(&self) -> bool {
        self.stated.is_some() || self.local.is_some()
    }

    fn learn(&mut self, collected: &Collected) {
        self.collector = self.collector.max(collected.collector);
        let time = if collected.zone_unknown { &mut self.local } else { &mut self.stated };
        *time = collected.captured.max(*time);
    }

    fn absorb(&mut self, part: &Self) {
        self.collector = self.collector.or(part.collector);
        self.stated = self.stated.max(part.stated);
        self.local = self.local.max(part.local);
        self.latest_date = self.latest_date.max(part.latest_date);
        self.has_records |= part.has_records;
    }

    /// Whether this folder was written by the same run as the one around it.
    fn is_part_of(&self, outer: &Self) -> bool {
        if !self.is_stamped() {
            let collectors_differ = self.collector.zip(outer.collector).is_some_and(|(own, other)| own != other);
            return !collectors_differ || !self.has_records;
        }
        let is_image_folder = outer.collector.is_none() && self.collector.is_some();
        is_image_folder
            && self.stated.zip(outer.stated).is_some_and(|(own, other)| (own - other).abs() <= LONGEST_GATHER)
    }

    fn is_before(&self, other: &Self) -> bool {
        if let Some((own, other)) = self.stated.zip(other.stated) {
            return own < other;
        }
        // Two local times may be of different zones, so the dates inside must not say otherwise.
        if let Some((own, other_local)) = self.local.zip(other.local)
            && own < other_local
            && self.time() <= other.time()
        {
            return true;
        }
        self.time().zip(other.time()).is_some_and(|(own, other)| own + LATEST_DATE_LAG < other)
    }
}

pub struct Sources<'a> {
    all: Vec<Source<'a>>,
    by_file: Vec<Option<SourceId>>,
    /// For each file, the latest date in it that cannot lie in the future.
    pub latest_dates: Vec<Option<Time>>,
    /// Loose files, then each source's from the newest to the oldest; among equals, by name.
    pub file_order: Vec<usize>,
    /// For each file, its place in that order.
    pub places: Vec<usize>,
}

impl<'a> std::ops::Index<SourceId> for Sources<'a> {
    type Output = Source<'a>;

    fn index(&self, id: SourceId) -> &Source<'a> {
        &self.all[id.0]
    }
}

impl<'a> Sources<'a> {
    pub fn of(files: &'a [File]) -> Self {
        let latest_dates: Vec<Option<Time>> = files.iter().map(latest_date).collect();
        let mut folders = BTreeMap::<&str, Source>::new();
        for collected in files.iter().filter_map(|file| file.collected.as_deref()) {
            let root = collected.root.as_str();
            folders.entry(root).or_insert_with(|| Source { root, ..Source::default() }).learn(collected);
        }
        let roots: Vec<Option<&str>> = files.iter().map(|file| deepest_root(&folders, &file.path)).collect();
        for (index, root) in roots.iter().enumerate() {
            if let Some(folder) = root.and_then(|root| folders.get_mut(root)) {
                folder.latest_date = folder.latest_date.max(latest_dates[index]);
                folder.has_records |= !files[index].records.is_empty();
            }
        }
        let (all, ids) = join_parts(&folders);
        let by_file = roots.iter().map(|root| ids.get((*root)?).copied()).collect();
        let mut sources = Self { all, by_file, latest_dates, file_order: Vec::new(), places: Vec::new() };
        sources.order_files(files);
        sources
    }

    fn order_files(&mut self, files: &[File]) {
        let mut order: Vec<usize> = (0..files.len()).collect();
        order.sort_by_cached_key(|file| {
            let age = self.of_file(*file).map(|id| Reverse((self[id].time(), self[id].local)));
            (age, files[*file].name.as_str())
        });
        self.places = vec![0; files.len()];
        for (place, file) in order.iter().enumerate() {
            self.places[*file] = place;
        }
        self.file_order = order;
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn of_file(&self, file: usize) -> Option<SourceId> {
        self.by_file.get(file).copied().flatten()
    }

    /// Whether one was captured earlier than the other, as far as can be told.
    pub fn is_before(&self, one: SourceId, other: SourceId) -> bool {
        self[one].is_before(&self[other])
    }

    /// The sources around one, nearest first.
    pub fn around(&self, inner: SourceId) -> impl Iterator<Item = SourceId> {
        std::iter::successors(self[inner].outer, |id| self[*id].outer)
    }
}

fn latest_date(file: &File) -> Option<Time> {
    let mut latest = None;
    for record in &file.records {
        let root = record.root();
        latest = latest.max(if record.is_event() { event_fields::last_date(root) } else { clock::latest_date(root) });
    }
    latest
}

/// The longest of the roots that a path lies under.
fn deepest_root<'a>(folders: &BTreeMap<&'a str, Source>, path: &str) -> Option<&'a str> {
    let mut above = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]).chain([""]);
    above.find_map(|folder| Some(*folders.get_key_value(folder)?.0))
}

/// Makes one source of the folders of one run, and tells each folder's.
fn join_parts<'a>(folders: &BTreeMap<&'a str, Source<'a>>) -> (Vec<Source<'a>>, BTreeMap<&'a str, SourceId>) {
    let mut sources = Vec::<Source>::new();
    let mut ids = BTreeMap::<&str, SourceId>::new();
    // A folder sorts before those inside it.
    for (root, folder) in folders {
        let outer_root = root.strip_suffix('/').and_then(|path| deepest_root(folders, path));
        let outer = outer_root.and_then(|root| ids.get(root).copied().zip(folders.get(root)));
        match outer {
            Some((id, outer_folder)) if folder.is_part_of(outer_folder) => {
                sources[id.0].absorb(folder);
                ids.insert(root, id);
            }
            _ => {
                ids.insert(root, SourceId(sources.len()));
                sources.push(Source { outer: outer.map(|(id, _)| id), ..folder.clone() });
            }
        }
    }
    (sources, ids)
}
