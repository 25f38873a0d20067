//! The one filter language of all lists.

mod comparison;
mod parse;
mod pattern;
mod status;

use parse::Term;
pub use parse::{Equations, after_sign, terms};
pub use pattern::{path_hint, source_of, text_pattern};
use regex::bytes::Regex;

use super::{Analysis, Item};
use crate::api::view::Scope;
use crate::kinds::{self, Kind};
use crate::link::{Event, Object, Phrase};
use crate::model::json_path::Condition;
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

enum Test {
    Text(Regex),
    /// Text that also asks for a label with this key, as it does in a selector.
    Word(Regex, String),
    Field(Field, Regex),
    Labels(Selector),
    Path(Condition),
}

pub struct Filter {
    namespace: String,
    terms: Vec<Term>,
    /// What is wrong with the filter. The terms that are right still apply.
    pub hint: String,
}

impl Filter {
    pub fn parse(scope: &Scope, equations: Equations) -> Self {
        let parsed = parse::parse(&scope.filter, equations);
        Self { namespace: scope.namespace.clone(), terms: parsed.terms, hint: parsed.hint }
    }

    /// The first text that must be there.
    pub fn sought(&self) -> Option<&Regex> {
        self.terms.iter().find_map(|term| match &term.test {
            Test::Text(pattern) | Test::Word(pattern, _) if !term.negated => Some(pattern),
            _ => None,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Whether every `kind:` lets this kind through. `None` where there is no such term.
    pub fn admits_kind(&self, kind: &Kind) -> Option<bool> {
        let verdicts = self.terms.iter().filter_map(|term| match &term.test {
            Test::Field(Field::Kind, pattern) => Some(is_kind(kind, pattern) != term.negated),
            _ => None,
        });
        verdicts.reduce(|one, other| one && other)
    }

    /// As [`Self::matches`] and [`Self::matching_events`], for a row that shows more than its list's own columns.
    pub fn matches_showing(&self, analysis: &Analysis, item: Item, also_shows: &dyn Fn(&Regex) -> bool) -> bool {
        let object = analysis.object(item);
        let shows = |pattern: &Regex| match analysis.event(item) {
            Some(event) => {
                let says = |phrase: &Phrase| pattern.is_match(phrase.text.as_bytes());
                is_named(object, pattern)
                    || event.wording.phrases().into_iter().any(says)
                    || event_row_shows(analysis, event, pattern)
            }
            None => row_shows(analysis, object, pattern),
        };
        self.matches_with(analysis, item, &|pattern| shows(pattern) || also_shows(pattern))
    }

    /// Matches words against what an object's row shows.
    pub fn matches(&self, analysis: &Analysis, object: &Object) -> bool {
        self.matches_with(analysis, Item::Object(object.id), &|pattern| row_shows(analysis, object, pattern))
    }

    /// Matches words by `has_text`, and all else against the item.
    pub fn matches_with(&self, analysis: &Analysis, item: Item, has_text: &dyn Fn(&Regex) -> bool) -> bool {
        self.is_in_namespace(analysis, item)
            && self.terms.iter().all(|term| term.test.holds(analysis, item, has_text) != term.negated)
    }

    /// As [`Self::matches_with`], where events stand among objects, and so are of the kind Event.
    pub fn finds(&self, analysis: &Analysis, item: Item, has_text: &dyn Fn(&Regex) -> bool) -> bool {
        let holds = |test: &Test| match (test, item) {
            (Test::Field(Field::Kind, pattern), Item::Event(_)) => pattern.is_match(kinds::EVENT.name().as_bytes()),
            _ => test.holds(analysis, item, has_text),
        };
        self.is_in_namespace(analysis, item) && self.terms.iter().all(|term| holds(&term.test) != term.negated)
    }

    pub fn is_in_namespace(&self, analysis: &Analysis, item: Item) -> bool {
        if self.namespace.is_empty() {
            return true;
        }
        let object = analysis.object(item);
        analysis.namespace(item) == self.namespace || (object.is(kinds::NAMESPACE) && *object.name == self.namespace)
    }

    /// Whether each event of the dump matches.
    pub fn matching_events(&self, analysis: &Analysis) -> Vec<bool> {
        let dump = &analysis.dump;
        let mut matching: Vec<bool> = match self.namespace.as_str() {
            "" => vec![true; dump.events.len()],
            _ => dump.events.iter().map(|event| self.is_in_namespace(analysis, Item::Event(event.id))).collect(),
        };
        for term in &self.terms {
            let mut test = EventTest::new(analysis, &term.test);
            for (event, matches) in dump.events.iter().zip(&mut matching) {
                *matches = *matches && test.holds(event) != term.negated;
            }
        }
        matching
    }
}

/// One test of many events. They share their objects and their texts, so each of those is tested once.
struct EventTest<'a> {
    analysis: &'a Analysis,
    test: &'a Test,
    of_objects: Vec<Option<bool>>,
    of_phrases: Vec<Option<bool>>,
}

impl<'a> EventTest<'a> {
    fn new(analysis: &'a Analysis, test: &'a Test) -> Self {
        let dump = &analysis.dump;
        Self { analysis, test, of_objects: vec![None; dump.objects.len()], of_phrases: vec![None; dump.phrase_count] }
    }

    fn holds(&mut self, event: &Event) -> bool {
        let wording = &event.wording;
        match self.test {
            Test::Text(pattern) | Test::Word(pattern, _) => {
                self.holds_for_object(event)
                    || wording.phrases().into_iter().any(|phrase| self.says(phrase, pattern))
                    || event_row_shows(self.analysis, event, pattern)
            }
            Test::Field(Field::Namespace, pattern) if self.analysis.dump[event.about].namespace.is_empty() => {
                has_field(self.analysis, Item::Event(event.id), Field::Namespace, pattern)
            }
            Test::Field(Field::Reason, pattern) => self.says(&wording.reason, pattern),
            Test::Field(Field::Type, pattern) => self.says(&wording.event_type, pattern),
            Test::Field(Field::Status, pattern) => {
                has_field(self.analysis, Item::Event(event.id), Field::Status, pattern)
            }
            Test::Path(condition) => condition.holds(event.root()),
            Test::Field(..) | Test::Labels(_) => self.holds_for_object(event),
        }
    }

    fn says(&mut self, phrase: &Phrase, pattern: &Regex) -> bool {
        *self.of_phrases[phrase.number].get_or_insert_with(|| pattern.is_match(phrase.text.as_bytes()))
    }

    fn holds_for_object(&mut self, event: &Event) -> bool {
        *self.of_objects[event.about.0 as usize].get_or_insert_with(|| {
            let object = &self.analysis.dump[event.about];
            self.test.holds(self.analysis, Item::Object(object.id), &|pattern| is_named(object, pattern))
        })
    }
}

impl Test {
    fn holds(&self, analysis: &Analysis, item: Item, has_text: &dyn Fn(&Regex) -> bool) -> bool {
        match self {
            Self::Text(pattern) => has_text(pattern),
            Self::Word(pattern, key) => {
                has_text(pattern) || analysis.object(item).at("metadata.labels").get(key).exists()
            }
            Self::Field(field, pattern) => has_field(analysis, item, *field, pattern),
            Self::Labels(selector) => analysis.object(item).labels().is_some_and(|labels| selector.matches(labels)),
            Self::Path(condition) => condition.holds(analysis.fields(item)),
        }
    }
}

fn has_field(analysis: &Analysis, item: Item, field: Field, pattern: &Regex) -> bool {
    let fits = |text: &str| pattern.is_match(text.as_bytes());
    let object = analysis.object(item);
    let finding = analysis.finding_of(item);
    match (field, analysis.event(item)) {
        (Field::Namespace, _) => fits(analysis.namespace(item)),
        (Field::Kind, _) => is_kind(&object.kind, pattern),
        (Field::Name, _) => fits(&object.name),
        (Field::Node, _) => fits(analysis.dump.node_name(object)),
        (Field::Status, _) => status::answers_to(analysis, item, pattern),
        (Field::Reason, Some(event)) => fits(event.reason()),
        (Field::Reason, None) => {
            fits(status_at_capture(object))
                || finding.is_some_and(|finding| fits(finding.rule_name()))
                || analysis.dump.events_of(object).any(|event| fits(event.reason()))
        }
        (Field::Type, Some(event)) => fits(event.event_type()),
        (Field::Type, None) => fits(object.at("spec.type").or(object.at("type")).text()),
    }
}

/// By its name, or by `Kind.group` where the pattern has a dot. That of the core group ends in its dot.
fn is_kind(kind: &Kind, pattern: &Regex) -> bool {
    pattern.is_match(kind.name.as_bytes())
        || (pattern.as_str().contains(r"\.") && pattern.is_match(format!("{}.{}", kind.name, kind.group()).as_bytes()))
}

/// The term that keeps one kind, given as `Kind` or `Kind.group`.
pub fn kind_term(word: &str) -> String {
    format!("kind:{word}")
}

/// A pod that was running when an older bundle was made must not answer to `status:running`.
fn status_at_capture(object: &Object) -> &str {
    if object.former { "earlier" } else { &object.status }
}

/// Whether an object's name, namespace or kind has the text.
pub fn is_named(object: &Object, pattern: &Regex) -> bool {
    [&*object.name, &object.namespace, &object.kind.name].iter().any(|part| pattern.is_match(part.as_bytes()))
}

fn row_shows(analysis: &Analysis, object: &Object, pattern: &Regex) -> bool {
    let fits = |text: &str| !text.is_empty() && pattern.is_match(text.as_bytes());
    is_named(object, pattern)
        || fits(analysis.status(object))
        || fits(analysis.dump.node_name(object))
        || analysis.telling_finding(object).is_some_and(|finding| fits(finding.rule_name()))
        || analysis.shown_fields(object).lines().any(fits)
}

/// What an event's row shows beside its wording and its object.
fn event_row_shows(analysis: &Analysis, event: &Event, pattern: &Regex) -> bool {
    let fits = |text: &str| pattern.is_match(text.as_bytes());
    (event.warning && fits(analysis.event_status(event)))
        || (analysis.dump[event.about].namespace.is_empty() && fits(analysis.namespace(Item::Event(event.id))))
}
