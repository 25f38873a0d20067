//! Looks ahead for an item's kind, which decides its schema but is printed after some of its fields.

use super::token::{Class, skip_space, token};
use crate::kinds::Kind;
use crate::model::schema::{self, Struct};

#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub kind: &'a str,
    pub schema: &'static Struct,
}

pub struct Kinds<'a> {
    text: &'a str,
    /// Each `kind: X` that may be an object's own, not a reference's.
    stated: Vec<(usize, &'a str)>,
    typed: Option<Root<'a>>,
    fallback: Vec<Root<'static>>,
}

fn root<'a>(api_version: &str, kind: &'a str) -> Root<'a> {
    Root { kind, schema: schema::root(api_version, kind).unwrap_or(schema::custom_root()) }
}

impl<'a> Kinds<'a> {
    pub fn new(text: &'a str, list: Option<(&str, &'a str)>, hint: Option<&Kind>) -> Self {
        let own = |at: usize| {
            let value = token(text, skip_space(text, at + "kind:".len()));
            let Class::Word(kind) = value.class else { return None };
            let next = token(text, value.next).class;
            let is_reference =
                matches!(next, Class::Key("name" | "namespace" | "uid" | "listKind" | "resourceVersion") | Class::Dash);
            (!is_reference && !text[..at].ends_with(|before: char| !before.is_ascii_whitespace())).then_some((at, kind))
        };
        let stated = memchr::memmem::find_iter(text.as_bytes(), "kind:").filter_map(own).collect();
        let typed = list.filter(|(_, kind)| !kind.is_empty()).map(|(api_version, kind)| root(api_version, kind));
        let likely = hint.map(Kind::well_known).into_iter().chain(["Pod", "Service", "Event", "Node", "Deployment"]);
        Self { text, stated, typed, fallback: likely.map(|kind| root("", kind)).collect() }
    }

    /// The kinds that an item starting at `at` may have, likeliest first.
    pub fn at(&self, at: usize) -> Vec<Root<'a>> {
        if let Some(typed) = self.typed {
            return vec![typed];
        }
        let mut tokens =
            std::iter::successors(Some(token(self.text, at)), |last| Some(token(self.text, last.next))).take(12);
        let api_version = match tokens.find(|token| token.class == Class::Key("apiVersion")).and(tokens.next()) {
            Some(value) => self.text[value.start..value.next].trim_ascii_end().trim_matches(['"', '\'']),
            None => "",
        };
        let ahead = &self.stated[self.stated.partition_point(|(place, _)| *place < at)..];
        let mut roots: Vec<Root> = Vec::new();
        for (_, kind) in ahead.iter().take(8) {
            let fits = schema::root(api_version, kind).is_some() || api_version.contains('.') || roots.is_empty();
            if fits && roots.len() < 3 && roots.iter().all(|root| root.kind != *kind) {
                roots.push(root(api_version, kind));
            }
        }
        if roots.is_empty() { self.fallback.clone() } else { roots }
    }
}
