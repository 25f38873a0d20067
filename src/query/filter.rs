//! The one filter language of all lists.

use regex::bytes::{Regex, RegexBuilder};

use super::{Analysis, Item};
use crate::api::view::Scope;
use crate::kinds;
use crate::kinds::Kind;
use crate::link::{Object, Phrase};
use crate::model::pattern::{groups, pattern};
use crate::model::selector::Selector;

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Namespace,
    Kind,
    Name,
    Node,
    Status,
    Reason,
    Type,
}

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

enum Test {
    Text(Regex),
    Field(Field, Regex),
    Labels(Selector),
}

#[derive(Default)]
pub struct Filter {
    namespace: String,
    /// Each test, and whether it is negated.
    tests: Vec<(Test, bool)>,
    /// What is wrong with the filter. The terms that are right still apply.
    pub hint: String,
}

fn compile(source: &str) -> Result<Regex, String> {
    RegexBuilder::new(source).case_insensitive(true).size_limit(1 << 21).build().map_err(|error| {
        let message = error.to_string();
        format!(
            "The regular expression is not valid: {}.",
            message.rsplit("error: ").next().unwrap_or("").trim_end_matches('.')
        )
    })
}

/// Text to find as it is, or a `/regex/`. Case never matters.
pub fn text_pattern(text: &str) -> Result<Regex, String> {
    match text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')).filter(|source| !source.is_empty()) {
        Some(source) => compile(source),
        // Folding ASCII alone keeps the search a plain scan for bytes.
        None if text.is_ascii() => compile(&format!("(?-u){}", regex::escape(text))),
        None => compile(&regex::escape(text)),
    }
}

impl Filter {
    /// With `labels`, `a=b` is a label selector; without, it is text to find.
    pub fn parse(scope: &Scope, labels: bool) -> Self {
        let mut filter = Self { namespace: scope.namespace.clone(), ..Self::default() };
        let terms = pattern!(
            r#"-?(?:[a-z]+:)?(?:"[^"]*"?|/(?:[^/\\]|\\.)+/(?:\s|$))|(?:\S+ +(?:in|notin) *\([^)]*\)?,?)+\S*|\S+"#
        );
        for term in terms.find_iter(&scope.filter).map(|term| term.as_str().trim()).take(32) {
            let (negated, term) = term
                .strip_prefix('-')
                .filter(|rest| !rest.is_empty() && !rest.starts_with('-'))
                .map_or((false, term), |rest| (true, rest));
            match filter.test(term, labels) {
                Ok(test) => filter.tests.push((test, negated)),
                Err(hint) => filter.hint = hint,
            }
        }
        filter
    }

    fn test(&mut self, term: &str, labels: bool) -> Result<Test, String> {
        let [prefix, value] = groups(pattern!(r"^(?:([a-z]+):)?(.*)$"), term).unwrap_or(["", term]);
        let unquoted = |text: &str| match text.strip_prefix('"') {
            Some(rest) => rest.strip_suffix('"').map(regex::escape).ok_or("A quote is not closed.".to_owned()),
            None => Ok(regex::escape(text)),
        };
        if let Some((_, field)) = FIELDS.iter().find(|field| field.0 == prefix) {
            let kind = Kind::from_word(value).filter(|_| *field == Field::Kind);
            return Ok(Test::Field(
                *field,
                match (value, field) {
                    ("", _) => return Err(format!("`{prefix}:` needs a value after it, with no space between.")),
                    _ if value.starts_with('/') => text_pattern(value)?,
                    (_, Field::Status | Field::Reason | Field::Name) => compile(&unquoted(value)?)?,
                    _ => compile(&format!(
                        "^{}$",
                        unquoted(kind.as_ref().map_or(value, |kind| &kind.name))?.replace(r"\*", ".*")
                    ))?,
                },
            ));
        }
        if let Some((meant, _)) =
            FIELDS.iter().find(|field| prefix.len() > 2 && strsim::osa_distance(field.0, prefix) == 1)
        {
            self.hint = format!("`{prefix}:` is searched as text. Did you mean `{meant}:`?");
        }
        if term.starts_with('"') {
            compile(&unquoted(term)?).map(Test::Text)
        } else if labels && !term.starts_with(['/', '-']) && (term.contains(['=', '(']) || term.starts_with('!')) {
            let hint = || {
                format!(
                    "`{term}` is not a label selector such as `app=web` or `env in (a,b)`. Put it in quotes to find it as text."
                )
            };
            Selector::parse(term).map(Test::Labels).ok_or_else(hint)
        } else {
            text_pattern(term).map(Test::Text)
        }
    }

    /// The first text that must be there.
    pub fn sought(&self) -> Option<&Regex> {
        self.tests.iter().find_map(|test| if let (Test::Text(pattern), false) = test { Some(pattern) } else { None })
    }

    /// Matches words against what an object's row shows.
    pub fn matches(&self, analysis: &Analysis, object: &Object) -> bool {
        self.matches_with(analysis, Item::Object(object.id), &|pattern| shows(analysis, object, pattern))
    }

    /// Matches words by `has_text`, and all else against the item.
    pub fn matches_with(&self, analysis: &Analysis, item: Item, has_text: &dyn Fn(&Regex) -> bool) -> bool {
        self.is_in_namespace(analysis.object(item))
            && self.tests.iter().all(|(test, negated)| *negated != test.holds(analysis, item, has_text))
    }

    fn is_in_namespace(&self, object: &Object) -> bool {
        self.namespace.is_empty()
            || *object.namespace == self.namespace
            || (object.is(kinds::NAMESPACE) && *object.name == self.namespace)
    }

    /// Whether each event of the dump matches. Events share their objects and their texts, and each is tested once.
    pub fn matching_events(&self, analysis: &Analysis) -> Vec<bool> {
        let dump = &analysis.dump;
        let mut matching: Vec<bool> = match self.namespace.as_str() {
            "" => vec![true; dump.events.len()],
            _ => dump.events.iter().map(|event| self.is_in_namespace(&dump[event.about])).collect(),
        };
        for (test, negated) in &self.tests {
            let (mut objects, mut phrases) = (vec![None; dump.objects.len()], vec![None; dump.phrase_count]);
            for (event, matches) in dump.events.iter().zip(&mut matching).filter(|(_, matches)| **matches) {
                let (object, [kind, reason, _]) = (&dump[event.about], &event.phrases);
                let mut says = |pattern: &Regex, phrase: &Phrase| {
                    *phrases[phrase.number].get_or_insert_with(|| pattern.is_match(phrase.text.as_bytes()))
                };
                let mut holds_for_object = || {
                    let has_text = |pattern: &Regex| is_named(object, pattern);
                    let known = &mut objects[event.about.0 as usize];
                    *known.get_or_insert_with(|| test.holds(analysis, Item::Object(object.id), &has_text))
                };
                let holds = match test {
                    Test::Text(pattern) => holds_for_object() || event.phrases.iter().any(|it| says(pattern, it)),
                    Test::Field(Field::Reason, pattern) => says(pattern, reason),
                    Test::Field(Field::Type, pattern) => says(pattern, kind),
                    Test::Field(Field::Status, _) => test.holds(analysis, Item::Event(event.id), &|_| false),
                    _ => holds_for_object(),
                };
                *matches = holds != *negated;
            }
        }
        matching
    }
}

impl Test {
    fn holds(&self, analysis: &Analysis, item: Item, has_text: &dyn Fn(&Regex) -> bool) -> bool {
        match self {
            Self::Text(pattern) => has_text(pattern),
            Self::Field(field, pattern) => has_field(analysis, item, *field, &|text| pattern.is_match(text.as_bytes())),
            Self::Labels(selector) => analysis.object(item).labels().is_some_and(|labels| selector.matches(labels)),
        }
    }
}

fn has_field(analysis: &Analysis, item: Item, field: Field, fits: &dyn Fn(&str) -> bool) -> bool {
    let (dump, object, finding) = (&analysis.dump, analysis.object(item), analysis.finding_of(item));
    let by_finding = || {
        finding.is_some_and(|finding| {
            fits(finding.label()) || (finding.state == crate::diagnose::State::Active && fits("active"))
        })
    };
    match (field, item) {
        (Field::Namespace, _) => fits(&object.namespace),
        (Field::Kind, _) => fits(&object.kind.name),
        (Field::Name, _) => fits(&object.name),
        (Field::Node, _) => fits(analysis.dump.node_name(object)),
        (Field::Status, Item::Event(id)) => fits(dump[id].event_type()) || by_finding(),
        (Field::Status, _) => {
            fits(&object.status)
                || fits(analysis.health(object).name())
                || by_finding()
                || (object.is_inferred() && fits("inferred"))
        }
        (Field::Reason, Item::Event(id)) => fits(dump[id].reason()),
        (Field::Reason, _) => {
            fits(&object.status)
                || finding.is_some_and(|finding| fits(finding.rule_name()))
                || dump.events_of(object).any(|event| fits(event.reason()))
        }
        (Field::Type, Item::Event(id)) => fits(dump[id].event_type()),
        (Field::Type, _) => fits(object.at("spec.type").or(object.at("type")).text()),
    }
}

/// Whether an object's name, namespace or kind has the text.
pub fn is_named(object: &Object, pattern: &Regex) -> bool {
    [&*object.name, &object.namespace, &object.kind.name].iter().any(|part| pattern.is_match(part.as_bytes()))
}

fn shows(analysis: &Analysis, object: &Object, pattern: &Regex) -> bool {
    let fits = |text: &str| !text.is_empty() && pattern.is_match(text.as_bytes());
    is_named(object, pattern)
        || fits(&object.status)
        || fits(analysis.dump.node_name(object))
        || analysis.finding_of(Item::Object(object.id)).is_some_and(|finding| fits(finding.rule_name()))
        || analysis.shown_fields(object).lines().any(fits)
}
