//! Replaces what identifies a site with stable stand-ins, so that a report still correlates.
//!
//! Names that the dump states (nodes, hosts, registries, environment values) are replaced wherever they stand as whole
//! words. Addresses, host names, e-mail addresses and tokens are also found by their shape.

mod stated;

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, MatchKind};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use stated::{collect, is_public};

use crate::link::Dump;
use crate::model::pattern::pattern;

/// Fields that hold our own words or Kubernetes', on which scripts depend.
const FIXED: [&str; 12] =
    ["rule", "cause", "severity", "state", "format", "ready", "first", "last", "age", "what", "captured", "holds"];

const CREDENTIAL: &str = "(?i:token|password|passwd|pwd|secret|api[_-]?key|access[_-]?key|signature)";

pub struct Redactor {
    names: Option<AhoCorasick>,
    classes: Vec<&'static str>,
    stand_ins: FxHashMap<String, String>,
    counts: FxHashMap<&'static str, usize>,
}

impl Redactor {
    pub fn new(dumps: &[&Dump]) -> Self {
        let mut found = BTreeMap::new();
        dumps.iter().for_each(|dump| collect(dump, &mut found));
        let names = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .ascii_case_insensitive(true)
            .build(found.keys())
            .ok();
        Self {
            names,
            classes: found.into_values().collect(),
            stand_ins: FxHashMap::default(),
            counts: FxHashMap::default(),
        }
    }

    fn stand_in(&mut self, class: &'static str, text: &str) -> String {
        let count = self.counts.entry(class).or_default();
        let fresh = || {
            *count += 1;
            format!("redacted-{class}-{count}")
        };
        self.stand_ins.entry(text.to_lowercase()).or_insert_with(fresh).clone()
    }

    /// Replaces the first group of each match, or all of it, where `wanted` agrees.
    fn replace(&mut self, text: &str, shape: &regex::Regex, class: &'static str, wanted: fn(&str) -> bool) -> String {
        let replace = |found: &regex::Captures| {
            let whole = found.get_match();
            let part = found.iter().skip(1).flatten().next().unwrap_or(whole);
            let kept = !wanted(part.as_str()) || pattern!(r"^redacted-[a-z]+-\d+$").is_match(part.as_str());
            [
                &text[whole.start()..part.start()],
                &if kept { part.as_str().into() } else { self.stand_in(class, part.as_str()) },
                &text[part.end()..whole.end()],
            ]
            .concat()
        };
        shape.replace_all(text, replace).into_owned()
    }

    fn replace_names(&mut self, text: &str) -> String {
        let is_word = |character: Option<char>| character.is_some_and(char::is_alphanumeric);
        let found: Vec<_> = self.names.iter().flat_map(|names| names.find_iter(text)).collect();
        let (mut result, mut from) = (String::new(), 0);
        for found in found {
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let is_part = (is_word(before.chars().next_back()) || is_word(after.chars().next())) && found.len() < 12;
            if !is_part
                && !pattern!(r"redacted-([a-z]+-)?$")
                    .is_match(&before[before.floor_char_boundary(before.len().saturating_sub(20))..])
            {
                result.extend([
                    &text[from..found.start()],
                    &self.stand_in(self.classes[found.pattern().as_usize()], &text[found.range()]),
                ]);
                from = found.end();
            }
        }
        result + &text[from..]
    }

    pub fn text(&mut self, text: &str) -> String {
        // What was cut short would no longer match its name or its shape.
        let text = pattern!(r"\S*…").replace_all(text, "…");
        let email = pattern!(r"(?-u)[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b");
        let text = self.replace(&text, pattern!(r"(?-u)://([\w.%+-]*:[!-.0-?A-~]+)@"), "token", |_| true);
        let text = self.replace(
            &text,
            pattern!(r"(?-u)([\w.-]+:[!-?A-~]+)@(?:tcp|unix)\(|hooks\.slack\.com/(\w+/[\w/]+)"),
            "token",
            |_| true,
        );
        let text = self.replace(&text, email, "email", |address| !address.starts_with("redacted-token-"));
        let text = self.replace_names(&text);
        let token = pattern!(
            r#"(?-u)(eyJ[\w-]{8,}\.[\w-]{4,}(?:\.[\w-]*)?|sha256~[\w-]{20,}|\b(?:AKIA|ASIA)[A-Z0-9]{16}|\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk[-_]|hvs\.)[\w-]{12,}|\b[a-z0-9]{6}\.[a-z0-9]{16}\b)"#,
            r"|(?i:bearer|basic) +([\w.~+/=-]{12,})|[?&]sig=([\w%.~+/=-]{4,})|--[\w-]*",
            CREDENTIAL,
            r" +([!-,.-~][!-~]{3,})|",
            CREDENTIAL,
            r#"\\?["']?(?: ?=>? ?|: ?)(?:\\?"([ !#-\[\]-~]{4,})\\?"|'([ -&(-~]{4,})')|"#,
            CREDENTIAL,
            r#"\\?["']?(?: ?=>? ?|>|: ?\\?["']|: )\\?["']?([!#-%(-+\x2d-:=?-\[^-z]{4,})"#
        );
        let text = self
            .replace(&text, token, "token", |value| !matches!(value, "failed" | "unexpected" | "secret" | "Secret"));
        let is_random = |word: &str| {
            [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase]
                .iter()
                .all(|class| word.bytes().filter(class).count() >= 3)
        };
        let text = self.replace(&text, pattern!(r"[A-Za-z0-9+_]{28,}={0,2}"), "token", is_random);
        let address = pattern!(
            r"(?:^|[^0-9.]|[^0-9]\.)((?:[0-9]{1,3}\.){3}[0-9]{1,3})|(?-u:\b)((?:ip|ec2)(?:-[0-9]{1,3}){4})(?-u:\b)"
        );
        let text = self.replace(&text, address, "ip", |_| true);
        let is_address = |text: &str| text.len() > 4 && text.parse::<std::net::Ipv6Addr>().is_ok();
        let text = self.replace(
            &text,
            pattern!(r"(?-u)(?:\b[0-9A-Fa-f]{1,4}|:)(?::[0-9A-Fa-f]{0,4}){1,6}:[0-9A-Fa-f]{1,4}\b"),
            "ip",
            is_address,
        );
        let host = pattern!(
            r"(?i-u)://([a-z0-9-]+(?:\.[a-z0-9-]+)+)|\b((?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|cloud|internal|local|localdomain|lan|corp|intra|intranet|home|lab|test|example|invalid|",
            r"gov|edu|mil|biz|tech|ai|co|us|uk|de|fr|nl|eu|ch|at|it|es|se|no|fi|dk|pl|cz|ru|cn|jp|kr|in|au|nz|ca|br))(?:$|(?u:[^a-z0-9_.-])|\.(?:\s|$))"
        );
        self.replace(&text, host, "host", |host| {
            !is_public(host) && !host.ends_with(".svc") && !host.ends_with(".svc.cluster.local")
        })
    }

    /// With `verbatim`, the JSON is a part of the user's own object: no key of it is ours, and a key may be a name.
    fn walk(&mut self, json: &mut Json, verbatim: bool) {
        match json {
            Json::String(text) => *text = self.text(text),
            Json::Array(items) => items.iter_mut().for_each(|item| self.walk(item, verbatim)),
            Json::Object(entries) if verbatim => {
                for (key, mut value) in std::mem::take(entries) {
                    self.walk(&mut value, true);
                    entries.insert(self.text(&key), value);
                }
            }
            Json::Object(entries) => {
                // A pod's status and an event's type and reason are single words of Kubernetes' own.
                let is_word = |key: &str, text: &str| {
                    matches!(key, "status" | "type" | "reason") && !text.contains(['.', ' ', '-'])
                };
                for (key, value) in entries {
                    if !value.as_str().is_some_and(|text| FIXED.contains(&key.as_str()) || is_word(key, text)) {
                        self.walk(value, matches!(key.as_str(), "before" | "after"));
                    }
                }
            }
            _ => {}
        }
    }

    /// Every string of a report, so that a field that is added later is covered too.
    pub fn apply<T: Serialize + DeserializeOwned>(&mut self, report: &T) -> serde_json::Result<T> {
        let mut json = serde_json::to_value(report)?;
        self.walk(&mut json, false);
        serde_json::from_value(json)
    }
}
