//! A first pass over all text, for what only the text tells: the names that messages introduce, domains, networks and
//! passwords. Whether each counts is settled at the end, when the dump's objects are known.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::ops::Range;

use aho_corasick::BuildError;
use memchr::memmem;

use super::learned::{self, Sightings};
use super::literals::Literals;
use super::mark::{Category, Mark, What};
use super::networks::{self, Networks};
use super::scan::Scanner;
use super::stand_ins::{self, StandIns};
use super::words::{self, Memo};
use super::{Cleaner, addresses, clusters, names, values};
use crate::link::Dump;
use crate::privacy::redact::credential_words::{self, Credential};
use crate::privacy::redact::known::Known;
use crate::privacy::redact::span::Class;
use crate::privacy::redact::{escapes, introduced};

/// Bounds the memory that each sort of sighting takes.
const MOST_SIGHTINGS: usize = 50_000;
const LONGEST_SIGHTING: usize = 253;
/// What a phrase has between two of its words, at most.
const LONGEST_GAP: usize = 8;
/// The schemes whose addresses begin with a bucket.
const BUCKET_SCHEMES: [&str; 2] = ["s3", "gs"];

/// What a word may lead to, wherever it stands.
#[derive(Clone, Copy, Default)]
struct Lead {
    /// How many words of a phrase may follow it.
    phrase_words: Option<usize>,
    credential: Option<Credential>,
    /// The address that it ends in, which a prefix's length may follow.
    address: Option<IpAddr>,
}

#[derive(Default)]
pub struct Survey {
    leads: Memo<Lead>,
    phrases: Memo<()>,
    found: Found,
}

#[derive(Default)]
struct Found {
    sightings: Sightings,
    addresses: networks::Seen,
    /// Of a stand-in that the dump holds already.
    highest_number: u32,
    is_full: bool,
}

impl Survey {
    pub fn feed(&mut self, bytes: &[u8]) {
        let text = words::as_text(bytes);
        let text = &*escapes::undone(&text);
        let nothing_known = Known::default();
        let mut from = 0;
        while let Some(word) = words::next_word(text.as_bytes(), from) {
            from = word.end;
            let spelling = &text[word.clone()];
            if words::is_number(spelling.as_bytes()) {
                continue;
            }
            let lead = self.leads.recall(spelling, || self.found.examine(spelling));
            if let Some(count) = lead.phrase_words {
                let phrase = &text[phrase_at(text, &word, count)];
                self.phrases.recall(phrase, || self.found.add_phrase(phrase));
            }
            if let Some(credential) = lead.credential
                && let Some(value) = values::after_name(text, &word, credential, &nothing_known)
            {
                self.found.add_credential(&text[value], credential);
            }
            if let Some((address, length)) = lead.address.zip(addresses::prefix_length(&text[word.end..])) {
                self.found.addresses.add(address, Some(length));
            }
        }
        for cluster in clusters::in_contexts(text) {
            self.found.add_name(cluster, Class::Cluster);
        }
        self.found.add_urls(text);
        self.found.add_signs(text);
    }

    /// For a node that a collector's path names.
    pub fn add_node(&mut self, name: &str) {
        self.found.add_phrase(&format!("system:node:{name}"));
    }

    /// A sentence, if more was found than is remembered.
    pub fn note(&self) -> Option<String> {
        let most = crate::model::words::grouped(MOST_SIGHTINGS as u64);
        self.found.is_full.then(|| {
            format!("The text has over {most} names or credentials. Later ones are replaced only where their shape or place shows them.")
        })
    }

    pub fn into_cleaner(self, dump: &Dump, own_words: &[String]) -> Result<Cleaner, BuildError> {
        let Found { sightings, addresses, highest_number, .. } = self.found;
        let names = learned::names(dump, &sightings);
        let mut sought = learned::values(dump, &sightings, &names.known);
        for word in own_words {
            sought.add_word(word);
        }
        let mut stand_ins = StandIns::new(Networks::new(addresses), u64::from(highest_number) + 1);
        // So nodes keep their order, and their numbers do not depend on that of the files.
        for (node, _) in
            names.stated.texts().filter(|(name, class)| *class == Class::Node && !name.contains(['.', '_']))
        {
            stand_ins.reserve(Category::Node, node);
        }
        let scanner = Scanner::new(names, Literals::new(sought)?);
        Ok(Cleaner { scanner, stand_ins, certificates: Default::default(), depth: 0 })
    }
}

/// A word with the sign before it, and at most `count` words after it with the sign that ends them.
fn phrase_at(text: &str, word: &Range<usize>, count: usize) -> Range<usize> {
    let bytes = text.as_bytes();
    let mut end = word.end;
    for _ in 0..count {
        let gap =
            bytes[end..].iter().take(LONGEST_GAP).take_while(|byte| !words::is_of_word(**byte) && **byte != b'\n');
        let start = end + gap.count();
        match words::run_length(&bytes[start..], words::is_of_word) {
            0 => break,
            length => end = start + length,
        }
    }
    let closing = words::run_length(&bytes[end..], |byte| byte == b'\\') + 1;
    words::widened(text, &(word.start..end), 1, closing)
}

fn remember<T: Ord>(set: &mut BTreeSet<T>, item: T, is_full: &mut bool) {
    if set.len() < MOST_SIGHTINGS {
        set.insert(item);
    } else {
        *is_full |= !set.contains(&item);
    }
}

impl Found {
    fn examine(&mut self, word: &str) -> Lead {
        if words::is_serial(word) {
            return Lead::default();
        }
        for (name, class) in clusters::in_word(word) {
            self.add_name(name, class);
        }
        for host in names::shaped_hosts(word) {
            self.add_host(&word[host.range]);
        }
        for (start, _) in word.match_indices(stand_ins::PREFIX) {
            let number = word[start..].split(|letter: char| !letter.is_ascii_digit()).find(|digits| !digits.is_empty());
            self.highest_number = self.highest_number.max(number.and_then(|digits| digits.parse().ok()).unwrap_or(0));
        }
        let (phrase_words, credential) = (introduced::words_after(word), credential_words::named_by(word));
        let mut lead = Lead { phrase_words, credential, address: None };
        let mut marks = Vec::new();
        addresses::find_in_word(word, &mut marks);
        for mark in marks {
            let Some(address) = addresses::parse(&word[mark.range.clone()]) else { continue };
            self.addresses.add(address, None);
            lead.address = Some(address).filter(|_| mark.range.end == word.len());
        }
        lead
    }

    fn add_phrase(&mut self, phrase: &str) {
        for candidate in introduced::candidates(phrase) {
            if candidate.name.len() <= LONGEST_SIGHTING && candidate.is_name(&Known::default()) {
                remember(&mut self.sightings.introduced, candidate, &mut self.is_full);
            }
        }
    }

    fn add_name(&mut self, name: &str, class: Class) {
        if name.len() <= LONGEST_SIGHTING {
            remember(&mut self.sightings.names, (name.into(), class), &mut self.is_full);
        }
    }

    fn add_host(&mut self, host: &str) {
        let has_ending =
            host.rsplit_once('.').is_some_and(|(_, ending)| ending.bytes().all(|byte| byte.is_ascii_alphabetic()));
        if has_ending && host.len() <= LONGEST_SIGHTING {
            remember(&mut self.sightings.hosts, host.to_ascii_lowercase(), &mut self.is_full);
        }
    }

    fn add_credential(&mut self, value: &str, credential: Credential) {
        if value.len() <= LONGEST_SIGHTING && learned::is_worth_seeking(value, credential) {
            remember(&mut self.sightings.credentials, value.into(), &mut self.is_full);
        }
    }

    fn add_urls(&mut self, text: &str) {
        const SCHEME_END: &str = "://";
        let bytes = text.as_bytes();
        for at in memmem::find_iter(bytes, SCHEME_END) {
            let start = at + SCHEME_END.len();
            let length =
                words::run_length(&bytes[start..], |byte| words::is_of_word(byte) || matches!(byte, b':' | b'@'));
            let authority = &text[start..start + length];
            let host = authority.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default();
            let scheme = &text[words::run_around(&bytes[..at], at, |byte| byte.is_ascii_alphanumeric())];
            if BUCKET_SCHEMES.contains(&scheme) {
                // A plain word there is an example in some documentation.
                if !learned::is_plain(host) {
                    self.add_name(host, Class::Account);
                }
            } else if scheme != "unix" && scheme != "file" {
                self.add_host(host.trim_end_matches('.'));
            }
        }
    }

    /// Addresses with colons, the passwords of logins, and the domains of e-mail addresses.
    fn add_signs(&mut self, text: &str) {
        let mut marks = Vec::new();
        addresses::find_with_colons(text, &mut marks);
        values::find_at_signs(text, &mut marks);
        for Mark { range, what } in marks {
            let (found, after) = (&text[range.clone()], &text[range.end..]);
            match what {
                What::Address => {
                    if let Some(address) = addresses::parse(found) {
                        self.addresses.add(address, addresses::prefix_length(after));
                    }
                }
                What::Name(Category::Email) => {
                    let domain = words::next_word(after.as_bytes(), 0).map_or("", |domain| &after[domain]);
                    self.add_host(domain.trim_end_matches('.'));
                }
                What::Secret(_) if text[..range.start].ends_with(':') => {
                    self.add_credential(found, Credential::Password)
                }
                _ => {}
            }
        }
    }
}
