//! Finds the name that a misspelt one most likely meant.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};

use crate::kinds::KindId;
use crate::link::Dump;

/// A name shorter than this may differ in one letter, and any other in two.
const SHORT_NAME: usize = 6;
/// The longest name that Kubernetes takes. A longer text is no misspelt name.
const LONGEST_NAME: usize = 253;
/// How many letters at each end of a name the index holds.
const INDEXED_LETTERS: usize = 12;

/// Without case and punctuation.
fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The candidates that are nearly the name, nearest first.
fn near_misses<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let wanted = letters(name);
    let allowed = if name.len() < SHORT_NAME { 1 } else { 2 };
    let mut near = Vec::new();
    for candidate in candidates {
        if candidate == name || candidate.len().max(name.len()) > LONGEST_NAME {
            continue;
        }
        let distance = strsim::osa_distance(&wanted, &letters(candidate));
        if distance <= allowed {
            near.push((distance, candidate));
        }
    }
    near.sort_unstable();
    near.into_iter().map(|(_, candidate)| candidate).collect()
}

/// For a few candidates. Many, which are asked about many times, want a [`Spellings`].
pub fn near_miss<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    near_misses(name, candidates.into_iter()).first().copied()
}

/// Hashes of the first and of the last letters of a name, each with up to two letters left out. Two names that differ
/// in two letters share a hash at each end.
fn fingerprints(name: &str) -> [Vec<u64>; 2] {
    let letters = letters(name).into_bytes();
    let kept = letters.len().min(INDEXED_LETTERS);
    [&letters[..kept], &letters[letters.len() - kept..]].map(|end| {
        let mut hashes = Vec::new();
        for first in 0..=end.len() {
            for second in first..=end.len() {
                let mut hasher = FxHasher::default();
                for (index, letter) in end.iter().enumerate() {
                    if index != first && index != second {
                        letter.hash(&mut hasher);
                    }
                }
                hashes.push(hasher.finish());
            }
        }
        hashes.sort_unstable();
        hashes.dedup();
        hashes
    })
}

/// The names that have each fingerprint, at one of their ends.
struct Buckets {
    /// The names' numbers, bucket after bucket.
    numbers: Vec<u32>,
    /// A search for each of a name's many fingerprints would take most of a diagnosis with thousands of findings.
    places: FxHashMap<u64, Range<u32>>,
}

impl Buckets {
    /// Each entry is a fingerprint, with the number of its name.
    fn new(mut entries: Vec<(u64, u32)>) -> Self {
        entries.sort_unstable();
        let mut places = FxHashMap::default();
        for ((hash, _), place) in entries.iter().zip(0..) {
            places.entry(*hash).or_insert(place..place).end += 1;
        }
        Self { numbers: entries.into_iter().map(|(_, number)| number).collect(), places }
    }

    fn of(&self, hash: u64) -> &[u32] {
        self.places.get(&hash).map_or(&[], |place| &self.numbers[place.start as usize..place.end as usize])
    }
}

/// Names, indexed so that a search compares only those that may be near.
pub struct Spellings<'a> {
    names: Vec<&'a str>,
    ends: [Buckets; 2],
}

impl<'a> Spellings<'a> {
    pub fn new(mut names: Vec<&'a str>) -> Self {
        names.sort_unstable();
        names.dedup();
        let mut ends = [Vec::new(), Vec::new()];
        for (name, number) in names.iter().zip(0..) {
            for (end, hashes) in ends.iter_mut().zip(fingerprints(name)) {
                end.extend(hashes.into_iter().map(|hash| (hash, number)));
            }
        }
        Self { names, ends: ends.map(Buckets::new) }
    }

    /// Nearest first.
    pub fn near(&self, name: &str) -> Vec<&'a str> {
        let mut buckets_by_end = Vec::new();
        for (end, hashes) in self.ends.iter().zip(fingerprints(name)) {
            buckets_by_end.push(hashes.into_iter().map(|hash| end.of(hash)).collect::<Vec<_>>());
        }
        // Names often share one end, and then the other tells them apart.
        let fewest =
            buckets_by_end.into_iter().min_by_key(|buckets| buckets.iter().map(|bucket| bucket.len()).sum::<usize>());
        let mut numbers: Vec<u32> = fewest.into_iter().flatten().flatten().copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        near_misses(name, numbers.into_iter().map(|number| self.names[number as usize]))
    }
}

/// The names of a dump's objects, indexed for each kind and namespace when first asked for.
pub struct ObjectNames<'a> {
    dump: &'a Dump,
    listed: FxHashMap<KindId, FxHashMap<&'a str, Vec<&'a str>>>,
    indexed: FxHashMap<(KindId, &'a str), Spellings<'a>>,
}

impl<'a> ObjectNames<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        Self { dump, listed: FxHashMap::default(), indexed: FxHashMap::default() }
    }

    pub fn meant(&mut self, kind: KindId, namespace: &'a str, name: &str) -> Option<&'a str> {
        let by_namespace = self.listed.entry(kind).or_insert_with(|| {
            let mut names = FxHashMap::<_, Vec<_>>::default();
            for object in self.dump.stated(kind) {
                names.entry(&*object.namespace).or_default().push(&*object.name);
            }
            names
        });
        let index = || Spellings::new(by_namespace.remove(namespace).unwrap_or_default());
        self.indexed.entry((kind, namespace)).or_insert_with(index).near(name).first().copied()
    }
}
