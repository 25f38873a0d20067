//! Finds the pod of a log whose path does not state it for certain, among the pods of the dump.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::kinds::pod::Container;
use crate::kinds::{self, Kind};
use crate::link::{Dump, Object};
use crate::read::file::{File, Log, LogName, Naming};

const SEPARATORS: [char; 4] = ['-', '_', '.', ' '];
/// No file system has longer names, and the bound keeps the search in one name short.
const LONGEST_FILE_NAME: usize = 255;
/// A pod's name that is longer than this is unlikely to be only the start of another's.
const LONGEST_AMBIGUOUS_NAME: usize = 12;
const PREVIOUS_WORDS: [&str; 2] = ["previous", "prev"];
/// Other words that people put after a pod's name.
const LOG_WORDS: [&str; 3] = ["log", "logs", "current"];

pub struct Namer<'a> {
    dump: &'a Dump,
    /// Every pod's name, and each start of one that ends before a separator.
    name_starts: FxHashSet<&'a str>,
    namespaces: FxHashSet<&'a str>,
    /// The root of each bundle, with its collector.
    bundles: FxHashSet<(&'a str, &'static str)>,
}

impl<'a> Namer<'a> {
    pub fn new(dump: &'a Dump, files: &'a [File]) -> Self {
        let mut name_starts = FxHashSet::default();
        for pod in dump.all(kinds::POD).filter(|pod| pod.name.len() <= LONGEST_FILE_NAME) {
            name_starts.extend(word_ends(&pod.name).map(|end| &pod.name[..end]));
        }
        let collected = files.iter().filter_map(|file| file.collected.as_deref());
        let bundles = collected.filter_map(|bundle| Some((bundle.root.as_str(), bundle.collector?))).collect();
        Self { dump, name_starts, namespaces: dump.names.namespaces().collect(), bundles }
    }

    pub fn name(&self, file: &File, log: &Log) -> Option<LogName> {
        let found = match &log.clues.naming {
            Naming::Host | Naming::Nobodys => return None,
            Naming::Guessed { collector, root } if !log.name.pod.is_empty() => {
                if self.bundles.contains(&(root.as_str(), *collector)) || self.confirms(&log.name) {
                    return Some(log.name.clone());
                }
                self.in_path(&file.path)
            }
            Naming::Joined(joined) => self.parted(joined, Pods::Known).or_else(|| self.in_path(&file.path)),
            _ => self.in_path(&file.path),
        };
        let mut name = match (found, &log.clues.naming) {
            (None, Naming::Joined(joined)) => self.parted(joined, Pods::Any)?,
            (found, _) => found?,
        };
        name.previous |= log.name.previous;
        Some(name)
    }

    /// An empty namespace matches any, where only one pod has the name.
    fn pod(&self, namespace: &str, name: &str) -> Option<&'a Object> {
        self.dump.find(&Kind::of(kinds::POD), namespace, name, "").map(|id| &self.dump[id])
    }

    fn confirms(&self, name: &LogName) -> bool {
        self.pod(&name.namespace, &name.pod).is_some_and(|pod| *pod.namespace == name.namespace)
    }

    /// Parts `NAMESPACE-POD` after the longest namespace of the dump that fits.
    fn parted(&self, joined: &str, pods: Pods) -> Option<LogName> {
        for (hyphen, _) in joined.rmatch_indices('-') {
            let (namespace, pod) = (&joined[..hyphen], &joined[hyphen + 1..]);
            let name = LogName { namespace: namespace.into(), pod: pod.into(), ..LogName::default() };
            if self.namespaces.contains(namespace) && !pod.is_empty() && (pods == Pods::Any || self.confirms(&name)) {
                return Some(name);
            }
        }
        None
    }

    fn in_path(&self, path: &str) -> Option<LogName> {
        let mut parts = path.rsplit('/');
        let file_name = parts.next().filter(|name| name.len() <= LONGEST_FILE_NAME)?;
        self.in_file_name(file_name).or_else(|| self.in_folder(file_name, parts.next()?, parts.next().unwrap_or("")))
    }

    /// The pod with the longest name that stands whole in the file's name, between separators.
    fn in_file_name(&self, file_name: &str) -> Option<LogName> {
        let mut best: Option<(&Object, Range<usize>)> = None;
        for start in word_starts(file_name) {
            for end in word_ends(&file_name[start..]).map(|length| start + length) {
                if !self.name_starts.contains(&file_name[start..end]) {
                    break;
                }
                if best.as_ref().is_none_or(|(_, range)| end - start >= range.len())
                    && let Some(pod) = self.pod_at(file_name, start..end)
                {
                    best = Some((pod, start..end));
                }
            }
        }
        let (pod, range) = best?;
        let (before, after) = (&file_name[..range.start], &file_name[range.end..]);
        let container = container_in(after, pod).unwrap_or("");
        Some(name_of(pod, container, &[before, &after.replacen(container, "", 1)]))
    }

    fn pod_at(&self, file_name: &str, range: Range<usize>) -> Option<&'a Object> {
        let before = file_name[..range.start].trim_end_matches(SEPARATORS);
        let name = &file_name[range.clone()];
        let pod = self.pod(before, name).or_else(|| self.pod("", name))?;
        // After a hyphen the name may be a longer one, of a pod that the dump does not hold.
        let Some(rest) = file_name[range.end..].strip_prefix('-') else { return Some(pod) };
        let containers = Container::all(pod.root()).map(|container| container.name);
        let mut followers = containers.chain(PREVIOUS_WORDS).chain(LOG_WORDS);
        let is_whole = name.len() > LONGEST_AMBIGUOUS_NAME || followers.any(|word| starts_with_word(rest, word));
        is_whole.then_some(pod)
    }

    /// `[NAMESPACE/]POD/CONTAINER.log`, as many scripts write it.
    fn in_folder(&self, file_name: &str, folder: &str, above: &str) -> Option<LogName> {
        let pod = self.pod(above, folder).or_else(|| self.pod("", folder))?;
        let container = container_in(file_name, pod)?;
        Some(name_of(pod, container, &[&file_name.replacen(container, "", 1)]))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pods {
    /// Those that the dump holds.
    Known,
    Any,
}

/// `other_text` is what the file's name holds beside the pod and the container.
fn name_of(pod: &Object, container: &str, other_text: &[&str]) -> LogName {
    let mut words = other_text.iter().flat_map(|text| text.split(SEPARATORS));
    LogName {
        namespace: pod.namespace.to_string(),
        pod: pod.name.to_string(),
        container: container.into(),
        previous: words.any(|word| PREVIOUS_WORDS.contains(&word)),
    }
}

/// The pod's container with the longest name that stands whole in the text.
fn container_in<'a>(text: &str, pod: &'a Object) -> Option<&'a str> {
    // A container may be called `log`.
    let text = text.strip_suffix(".log").unwrap_or(text);
    let names = Container::all(pod.root()).map(|container| container.name);
    let stands_whole = |name: &&str| word_starts(text).any(|start| starts_with_word(&text[start..], name));
    names.filter(stands_whole).max_by_key(|name| name.len())
}

fn starts_with_word(text: &str, word: &str) -> bool {
    text.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATORS))
}

fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    std::iter::once(0).chain(text.match_indices(SEPARATORS).map(|(separator, _)| separator + 1))
}

fn word_ends(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(SEPARATORS).map(|(separator, _)| separator).chain([text.len()])
}
