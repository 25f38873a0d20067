//! Reads the filter box.

use super::pattern::{compile, path_hint, text_pattern};
use super::{Field, Test, comparison};
use crate::kinds::Kind;
use crate::model::pattern::{groups, pattern};
use crate::model::selector::Selector;

/// Each term costs a pass over the list, and a pasted page of text would have thousands.
const MOST_TERMS: usize = 32;

/// A prefix this short is one slip away from too many words to be taken for a misspelt field.
const SHORT_PREFIX: usize = 2;

const FIELDS: [(&str, Field); 8] = [
    ("ns", Field::Namespace),
    ("namespace", Field::Namespace),
    ("kind", Field::Kind),
    ("name", Field::Name),
    ("node", Field::Node),
    ("status", Field::Status),
    ("reason", Field::Reason),
    ("type", Field::Type),
];

/// What a term such as `app=web` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Equations {
    AreLabelSelectors,
    AreText,
}

pub(super) struct Term {
    pub test: Test,
    pub negated: bool,
}

#[derive(Default)]
pub(super) struct Parsed {
    pub terms: Vec<Term>,
    pub hint: String,
}

pub(super) fn parse(text: &str, equations: Equations) -> Parsed {
    let (written, surplus_hint) = terms(text);
    let mut parsed = Parsed::default();
    for term in written {
        parsed.add(term, equations);
    }
    if !surplus_hint.is_empty() {
        parsed.hint = surplus_hint;
    }
    parsed
}

/// The terms as they are written, and a hint where there are too many.
pub fn terms(text: &str) -> (Vec<&str>, String) {
    // Quoted text or a regular expression, with its sign and field; a field and its comparison; a selector
    // with sets; or any other word.
    let term = pattern!(
        r#"-?(?:[a-z]+:)?(?:"[^"]*(?:"\S*)?|/(?:[^/\\]|\\.)+/(?:\s|$))"#,
        r#"|-?\.(?:\[[^\]]*\]|[^\s\[=!<>])+ *(?:[=!<>]+ *(?:"[^"]*"?|'[^']*'?|\S*))|-?\.(?:\[[^\]]*\]|\S)+"#,
        r"|(?:\S+ +(?:in|notin) *\([^)]*\)?,?)+\S*",
        r"|\S+"
    );
    let mut written = term.find_iter(text).map(|term| term.as_str().trim());
    let terms = written.by_ref().take(MOST_TERMS).collect();
    let hint = written.next().map(|_| format!("Only the first {MOST_TERMS} terms apply. Put a longer text in quotes."));
    (terms, hint.unwrap_or_default())
}

/// A term without its minus, where it has one. A lone dash, or a flag such as `--port`, is text.
pub fn after_sign(written: &str) -> Option<&str> {
    written.strip_prefix('-').filter(|rest| !rest.is_empty() && !rest.starts_with('-'))
}

impl Parsed {
    fn add(&mut self, written: &str, equations: Equations) {
        let after_sign = after_sign(written);
        let term = after_sign.unwrap_or(written);
        let [prefix, value] = groups(pattern!(r"^(?:([a-z]+):)?(.*)$"), term).unwrap_or(["", term]);
        let test = match FIELDS.iter().find(|(name, _)| *name == prefix) {
            Some(_) if value.is_empty() => Err(format!("`{prefix}:` needs a value after it, with no space between.")),
            Some((_, field)) => field_test(*field, value),
            None => {
                if let Some(meant) = field_like(prefix) {
                    self.hint = format!("`{prefix}:` is searched as text. Did you mean `{meant}:`?");
                }
                if let Some(hint) = path_hint(term) {
                    self.hint = hint;
                }
                comparison::test(term).unwrap_or_else(|| free_test(term, equations))
            }
        };
        match test {
            Ok(test) => self.terms.push(Term { test, negated: after_sign.is_some() }),
            Err(hint) => self.hint = hint,
        }
    }
}

fn field_like(prefix: &str) -> Option<&'static str> {
    if prefix.len() <= SHORT_PREFIX {
        return None;
    }
    FIELDS.iter().map(|(name, _)| *name).find(|name| strsim::osa_distance(name, prefix) == 1)
}

/// A status, reason or name need only hold the value. Any other field must equal it, with `*` for any text.
fn field_test(field: Field, value: &str) -> Result<Test, String> {
    let whole = |value: &str| compile(&format!("^{}$", literal(value)?.replace(r"\*", ".*")));
    let pattern = match field {
        _ if value.starts_with('/') => text_pattern(value),
        Field::Status | Field::Reason | Field::Name => compile(&literal(value)?),
        Field::Kind => match Kind::from_word(value) {
            Some(kind) if value.contains('.') => whole(&format!("{}.{}", kind.name, kind.group())),
            Some(kind) => whole(&kind.name),
            None => whole(value),
        },
        Field::Namespace | Field::Node | Field::Type => whole(value),
    };
    Ok(Test::Field(field, pattern?))
}

fn free_test(term: &str, equations: Equations) -> Result<Test, String> {
    // Quotes inside a term, as in `"code":500`, are a part of the text.
    if term.starts_with('"') && term.trim_matches('"').contains('"') {
        return text_pattern(term).map(Test::Text);
    }
    if term.starts_with('"') {
        return compile(&literal(term)?).map(Test::Text);
    }
    let looks_like_selector = !term.starts_with(['/', '-']) && (term.contains(['=', '(']) || term.starts_with('!'));
    if equations == Equations::AreText {
        return text_pattern(term).map(Test::Text);
    }
    if !looks_like_selector {
        return text_pattern(term).map(|pattern| Test::Word(pattern, term.into()));
    }
    Selector::parse(term).map(Test::Labels).ok_or_else(|| {
        format!(
            "`{term}` is not a label selector such as `app=web` or `env in (a,b)`. Put it in quotes to find it as text."
        )
    })
}

/// The source of a pattern that matches the text as it stands, without any quotes around it.
fn literal(text: &str) -> Result<String, String> {
    let unquoted = match text.strip_prefix('"') {
        Some(rest) => rest.strip_suffix('"').ok_or("A quote is not closed.")?,
        None => text,
    };
    Ok(regex::escape(unquoted))
}
