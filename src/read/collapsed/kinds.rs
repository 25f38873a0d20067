//! Looks ahead for an item's kind, which decides its schema but is printed after some of its fields.

use super::Objects;
use super::token::{Class, skip_space, token, without_quotes};
use crate::kinds::Kind;
use crate::model::schema::{self, Struct};

/// What is tried where the text states no kind.
const COMMON_KINDS: [&str; 5] = ["Pod", "Service", "Event", "Node", "Deployment"];
/// A `kind` that one of these follows belongs to a reference.
const REFERENCE_KEYS: [&str; 5] = ["name", "namespace", "uid", "listKind", "resourceVersion"];
/// `apiVersion` is among an object's first tokens.
const API_VERSION_TOKENS: usize = 12;
/// An object's own kind is among the next so many that the text states.
const STATED_KINDS_AHEAD: usize = 8;
/// How many of those are tried for one object.
const TRIED_KINDS: usize = 3;

/// A kind that an object may have, with its schema.
#[derive(Clone, Copy)]
pub struct ObjectType<'a> {
    pub kind: &'a str,
    pub schema: &'static Struct,
}

impl<'a> ObjectType<'a> {
    pub fn new(api_version: &str, kind: &'a str) -> Self {
        Self { kind, schema: schema::root(api_version, kind).unwrap_or(schema::custom_root()) }
    }
}

/// A `kind: X` that may be an object's own.
struct StatedKind<'a> {
    at: usize,
    name: &'a str,
}

pub struct KindFinder<'a> {
    text: &'a str,
    stated: Vec<StatedKind<'a>>,
    /// The type of every item, where their list tells it.
    of_list: Option<ObjectType<'a>>,
    fallback: Vec<ObjectType<'static>>,
}

impl<'a> KindFinder<'a> {
    pub(super) fn new(text: &'a str, objects: Objects<'a>, hint: Option<&Kind>) -> Self {
        let keys = memchr::memmem::find_iter(text.as_bytes(), "kind:");
        let stated = keys.filter_map(|at| stated_kind(text, at)).collect();
        let of_list = match objects {
            Objects::Documents => None,
            Objects::ItemsOf(list) => {
                let kind = list.kind.strip_suffix("List").filter(|kind| !kind.is_empty());
                kind.map(|kind| ObjectType::new(list.api_version, kind))
            }
        };
        let likely = hint.map(|kind| kind.id().name()).into_iter().chain(COMMON_KINDS);
        Self { text, stated, of_list, fallback: likely.map(|kind| ObjectType::new("", kind)).collect() }
    }

    /// The types that an object starting at `at` may have, likeliest first.
    pub fn types_at(&self, at: usize) -> Vec<ObjectType<'a>> {
        if let Some(of_list) = self.of_list {
            return vec![of_list];
        }
        let api_version = self.api_version_at(at);
        let may_be_custom = api_version.contains('.');
        let ahead = &self.stated[self.stated.partition_point(|stated| stated.at < at)..];
        let mut types: Vec<ObjectType> = Vec::new();
        for stated in ahead.iter().take(STATED_KINDS_AHEAD) {
            let fits = types.is_empty() || may_be_custom || schema::root(api_version, stated.name).is_some();
            if fits && types.len() < TRIED_KINDS && types.iter().all(|tried| tried.kind != stated.name) {
                types.push(ObjectType::new(api_version, stated.name));
            }
        }
        if types.is_empty() { self.fallback.clone() } else { types }
    }

    fn api_version_at(&self, at: usize) -> &'a str {
        let mut key = token(self.text, at);
        for _ in 1..API_VERSION_TOKENS {
            let value = token(self.text, key.next);
            if key.class == Class::Key("apiVersion") {
                return without_quotes(self.text[value.start..value.next].trim_ascii_end());
            }
            key = value;
        }
        ""
    }
}

fn stated_kind(text: &str, at: usize) -> Option<StatedKind<'_>> {
    let value = token(text, skip_space(text, at + "kind:".len()));
    let Class::Word(name) = value.class else { return None };
    let is_reference = match token(text, value.next).class {
        Class::Key(key) => REFERENCE_KEYS.contains(&key),
        class => class == Class::Dash,
    };
    let ends_longer_key = text[..at].ends_with(|before: char| !before.is_ascii_whitespace());
    (!is_reference && !ends_longer_key).then_some(StatedKind { at, name })
}
