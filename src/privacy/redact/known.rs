//! The names and values that are known to identify a site, and their places in a text.
//!
//! They are kept in a sorted map, since an automaton for the values of thousands of Secrets takes far longer to build
//! than a report does, could not learn another name later, and would not find a name that was cut short.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};

use rustc_hash::FxHashSet;

use super::span::{self, Class, Span};

const SHORTEST_BYTES: usize = 2;
/// A text this long is no accident, so it is replaced even inside a longer word.
const DISTINCTIVE_BYTES: usize = 12;
/// A longer text is known by this much of it, and takes the rest of its line along.
const LONGEST_BYTES: usize = 200;
/// The bytes of a word that tell whether it is worth looking up.
const WORD_HEAD: usize = 4;
/// The least that is replaced of a text that ends in an ellipsis.
const SHORTEST_BEFORE_ELLIPSIS: usize = 6;
/// The least that is replaced of a cluster's name that lost its beginning.
const SHORTEST_REMNANT: usize = 8;

/// Words too common to be anyone's, whose replacement would garble sentences and file names.
const COMMON: &str = "true false info debug error warn warning trace none null default enabled disabled container \
    cluster kubernetes openshift source always never auto localhost local node master worker linux http https json yaml text unknown \
    aws azure gcp gce google openstack vsphere ovirt nutanix ibmcloud alibaba baremetal external";

#[derive(Default)]
pub struct Known {
    /// In lower case.
    texts: BTreeMap<Box<[u8]>, Class>,
    word_heads: FxHashSet<[u8; WORD_HEAD]>,
    distinctive_heads: FxHashSet<[u8; DISTINCTIVE_BYTES]>,
    /// What a report is useless without: the names of objects, namespaces and containers, and the cluster's version.
    kept: FxHashSet<Box<str>>,
}

impl Known {
    pub fn keep(&mut self, name: &str) {
        if !self.kept.contains(name) {
            self.kept.insert(name.into());
        }
    }

    pub fn is_kept(&self, name: &str) -> bool {
        self.kept.contains(name)
    }

    /// For a text that may well be just a word, or the name of something else.
    pub fn add_if_telling(&mut self, class: Class, text: &str) {
        if !self.is_kept(text) && !is_common(text) {
            self.add(class, text);
        }
    }

    pub fn add(&mut self, class: Class, text: &str) {
        if class == Class::Cluster && !self.texts.contains_key(text.to_ascii_lowercase().as_bytes()) {
            self.add_remnants(text);
        }
        self.insert(class, text);
    }

    /// Operators quote the last bytes of a log, which may begin in the middle of the cluster's name. Without a digit,
    /// such a remnant could be the end of any word.
    fn add_remnants(&mut self, cluster: &str) {
        for (start, _) in cluster.char_indices().skip(1).take(LONGEST_BYTES) {
            let remnant = &cluster[start..];
            if remnant.len() >= SHORTEST_REMNANT && !remnant.starts_with('-') && has_digit(remnant) {
                self.insert(Class::Cluster, remnant);
            }
        }
    }

    fn insert(&mut self, class: Class, text: &str) {
        if text.len() < SHORTEST_BYTES {
            return;
        }
        let folded = text.as_bytes()[..text.len().min(LONGEST_BYTES)].to_ascii_lowercase();
        self.word_heads.insert(word_head(&folded));
        self.distinctive_heads.extend(folded.first_chunk());
        let listed = self.texts.entry(folded.into()).or_insert(class);
        *listed = class.min(*listed);
    }

    /// In lower case, and in order.
    pub fn texts(&self) -> impl Iterator<Item = (&str, Class)> {
        self.texts.iter().filter_map(|(text, class)| Some((str::from_utf8(text).ok()?, *class)))
    }

    pub fn forget(&mut self, text: &str) {
        self.texts.remove(text.to_ascii_lowercase().as_bytes());
    }

    pub fn find(&self, text: &str, spans: &mut Vec<Span>) {
        if self.texts.is_empty() {
            return;
        }
        let folded = text.as_bytes().to_ascii_lowercase();
        let mut start = 0;
        while start < folded.len() {
            let rest = &folded[start..folded.len().min(start + LONGEST_BYTES)];
            let is_promising = if starts_word(text, start) {
                self.word_heads.contains(&word_head(rest))
            } else {
                rest.first_chunk().is_some_and(|head| self.distinctive_heads.contains(head))
            };
            if is_promising && let Some(span) = self.whole(text, start, rest).or_else(|| self.cut(text, start, rest)) {
                // Another text may begin at a word inside this one, and reach further.
                let next_word = (start + 1..span.range.end).find(|at| starts_word(text, *at));
                start = next_word.filter(|_| span.range.len() < LONGEST_BYTES).unwrap_or(span.range.end);
                spans.push(span);
            } else {
                start += 1;
            }
        }
    }

    /// The longest known text that `rest`, which is `text` from `start` in lower case, begins with.
    fn whole(&self, text: &str, start: usize, mut rest: &[u8]) -> Option<Span> {
        while rest.len() >= SHORTEST_BYTES {
            let (candidate, class) = self.texts.range::<[u8], _>((Unbounded, Included(rest))).next_back()?;
            let shared = shared_length(candidate, rest);
            if shared == LONGEST_BYTES {
                return Some(Span { range: start..span::line_end(text, start + shared), class: *class });
            }
            let span = Span { range: start..start + shared, class: *class };
            if shared == candidate.len() && stands_alone(text, &span) {
                return Some(span);
            }
            rest = &rest[..shared.min(candidate.len() - 1)];
        }
        None
    }

    /// How much of `rest` some known text begins with, and the first such text.
    fn nearest(&self, rest: &[u8]) -> Option<(usize, &[u8], &Class)> {
        let below = self.texts.range::<[u8], _>((Unbounded, Included(rest))).next_back();
        let above = self.texts.range::<[u8], _>((Excluded(rest), Unbounded)).next();
        let length = below.into_iter().chain(above).map(|(known, _)| shared_length(known, rest)).max()?;
        if length < SHORTEST_BEFORE_ELLIPSIS {
            return None;
        }
        // Of a cluster and its nodes, which all begin alike, this is the cluster.
        let (nearest, class) = self.texts.range::<[u8], _>((Included(&rest[..length]), Unbounded)).next()?;
        Some((length, nearest, class))
    }

    /// The beginning of a known text. Messages are cut at an ellipsis, and names at 63 characters without one.
    fn cut(&self, text: &str, start: usize, rest: &[u8]) -> Option<Span> {
        let (length, nearest, class) = self.nearest(rest)?;
        let end = text.floor_char_boundary(start + length);
        let (shared, after) = (text.get(start..end)?, &text[end..]);
        if after.starts_with('…') || after.starts_with("...") {
            return Some(Span { range: start..end, class: *class });
        }
        if !matches!(class, Class::Node | Class::Cluster) || shared.len() < DISTINCTIVE_BYTES || !shared.contains('-') {
            return None;
        }
        // Without a digit it may be plain words, as `control-plane` is of the node `control-plane-1`.
        let ends_inside_word = nearest.get(shared.len()).is_some_and(u8::is_ascii_alphanumeric)
            && !shared.ends_with('-')
            && !after.starts_with(|next: char| next.is_ascii_alphanumeric());
        let range = start..start + shared.trim_end_matches(['-', '.']).len();
        ((has_digit(shared) || ends_inside_word) && !self.is_kept(&text[range.clone()]))
            .then_some(Span { range, class: *class })
    }
}

pub fn is_common(text: &str) -> bool {
    text.len() < DISTINCTIVE_BYTES && COMMON.split(' ').any(|common| common.eq_ignore_ascii_case(text))
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

fn starts_word(text: &str, at: usize) -> bool {
    !text.as_bytes()[..at].last().is_some_and(u8::is_ascii_alphanumeric)
}

/// The first byte, and the letters and digits that follow it.
fn word_head(folded: &[u8]) -> [u8; WORD_HEAD] {
    let mut head = [0; WORD_HEAD];
    for (index, byte) in folded.iter().take(WORD_HEAD).enumerate() {
        if index > 0 && !byte.is_ascii_alphanumeric() {
            break;
        }
        head[index] = *byte;
    }
    head
}

fn shared_length(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(own, others)| own == others).count()
}

/// Whether a short text is a word of its own, and not a part of another.
fn stands_alone(text: &str, span: &Span) -> bool {
    if span.range.len() >= DISTINCTIVE_BYTES {
        return true;
    }
    let bytes = text.as_bytes();
    let (before, after) = (&bytes[..span.range.start], &bytes[span.range.end..]);
    if before.last().is_some_and(u8::is_ascii_alphanumeric) || after.first().is_some_and(u8::is_ascii_alphanumeric) {
        return false;
    }
    // A setting such as `metrics` is not what makes `cluster-metrics.yaml` so named.
    let is_setting = span.class == Class::Value && bytes[span.range.clone()].iter().all(u8::is_ascii_alphabetic);
    let is_joined = matches!(before, [.., word, b'-' | b'_' | b'.'] if word.is_ascii_alphanumeric())
        || matches!(after, [b'-' | b'_' | b'.', word, ..] if word.is_ascii_alphanumeric());
    !(is_setting && is_joined)
}
