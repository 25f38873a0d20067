//! Reads the filter box for the stream: the language of the lists, and a few fields that only lines have.

use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Filter, Part, Term, Test, When};
use crate::api::view::Scope;
use crate::kinds;
use crate::link::Object;
use crate::logs::level::Level;
use crate::query::filter::{self, Equations, text_pattern};
use crate::query::{Analysis, Item};

/// How much of a name a value without quotes must be.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Whole,
    Any,
}

#[derive(Clone, Copy)]
enum Field {
    Name(Part, Extent),
    Workload,
    Label,
    /// A field of the lists, which is asked of the line's pod.
    OfPod,
    Is,
    Level,
    Since,
    Until,
}

const FIELDS: [(&str, Field); 17] = [
    ("ns", Field::Name(Part::Namespace, Extent::Whole)),
    ("namespace", Field::Name(Part::Namespace, Extent::Whole)),
    ("node", Field::Name(Part::Node, Extent::Whole)),
    ("container", Field::Name(Part::Container, Extent::Whole)),
    ("pod", Field::Name(Part::Pod, Extent::Any)),
    ("name", Field::Name(Part::Pod, Extent::Any)),
    ("file", Field::Name(Part::File, Extent::Any)),
    ("workload", Field::Workload),
    ("label", Field::Label),
    ("kind", Field::OfPod),
    ("status", Field::OfPod),
    ("reason", Field::OfPod),
    ("type", Field::OfPod),
    ("is", Field::Is),
    ("level", Field::Level),
    ("since", Field::Since),
    ("until", Field::Until),
];

pub struct Parsed {
    pub filter: Filter,
    /// What is wrong with the filter. The terms that are right still apply.
    pub hint: String,
}

pub fn parse(analysis: &Analysis, scope: &Scope) -> Parsed {
    let (terms, hint) = filter::terms(&scope.filter);
    let mut parser = Parser { analysis, parsed: Parsed { filter: Filter::default(), hint } };
    let namespace = Some(&scope.namespace).filter(|name| !name.is_empty()).map(|name| exactly("ns", name));
    for term in terms.into_iter().chain(namespace.as_deref()) {
        if let Err(hint) = parser.add(term) {
            parser.parsed.hint = hint;
        }
    }
    parser.parsed
}

/// The texts that a filter seeks in each line.
pub fn sought(analysis: &Analysis, filter: &str) -> Vec<Regex> {
    parse(analysis, &Scope { namespace: String::new(), filter: filter.into() }).filter.sought()
}

/// The term for one whole name.
pub fn exactly(field: &str, name: &str) -> String {
    format!("{field}:\"{name}\"")
}

struct Parser<'a> {
    analysis: &'a Analysis,
    parsed: Parsed,
}

impl Parser<'_> {
    fn add(&mut self, written: &str) -> Result<(), String> {
        let after_sign = filter::after_sign(written);
        let term = after_sign.unwrap_or(written);
        let (prefix, value) = term.split_once(':').unwrap_or_default();
        let test = match FIELDS.iter().find(|(name, _)| *name == prefix).map(|(_, field)| *field) {
            Some(_) if value.is_empty() => {
                return Err(format!(
                    "`{prefix}:` needs a value after it, with no space between. Put it in quotes to find it as text."
                ));
            }
            None => {
                let Some(pattern) = self.of_lists(term, Equations::AreText).sought().cloned() else { return Ok(()) };
                Test::Text(pattern)
            }
            Some(Field::Name(part, extent)) => Test::Name(part, name_pattern(value, extent)?),
            Some(Field::Workload) => {
                let (dump, pattern) = (&self.analysis.dump, name_pattern(value, Extent::Whole)?);
                self.objects(term, |object| pattern.is_match(dump.workload(object).name.as_bytes()))
            }
            Some(Field::Label) => self.listed(term, value),
            Some(Field::OfPod) => self.listed(term, term),
            Some(Field::Is) if value == "previous" => Test::Previous,
            Some(Field::Is) if value == "journal" => Test::Journal,
            Some(Field::Is) => return Err("`is:` takes `previous` or `journal`.".into()),
            Some(_) if after_sign.is_some() => return Err(format!("`{prefix}:` takes no minus.")),
            Some(bound) => return self.set_bound(bound, value.trim_matches('"')),
        };
        self.parsed.filter.terms.push(Term { test, negated: after_sign.is_some() });
        Ok(())
    }

    fn set_bound(&mut self, field: Field, value: &str) -> Result<(), String> {
        let capture = self.analysis.dump.captured().unwrap_or_default();
        let time = || match When::parse(value) {
            Ok(when) => Ok(Some(when.time(capture))),
            Err(_) => {
                Err(format!("`{value}` is not a time such as `2024-10-24T14:30` in UTC, or a span such as `10m`."))
            }
        };
        let filter = &mut self.parsed.filter;
        match field {
            Field::Since => filter.since = time()?,
            Field::Until => filter.until = time()?,
            _ => {
                let unknown = || format!("The levels are {}.", Level::ALL.map(Level::name).join(", "));
                filter.level = Some(Level::from_word(value.as_bytes()).ok_or_else(unknown)?);
            }
        }
        Ok(())
    }

    /// One term as a list reads it.
    fn of_lists(&mut self, term: &str, equations: Equations) -> filter::Filter {
        let filter = filter::Filter::parse(&Scope { namespace: String::new(), filter: term.into() }, equations);
        if !filter.hint.is_empty() {
            self.parsed.hint.clone_from(&filter.hint);
        }
        filter
    }

    fn listed(&mut self, written: &str, term: &str) -> Test {
        let (analysis, filter) = (self.analysis, self.of_lists(term, Equations::AreLabelSelectors));
        self.objects(written, |object| {
            let has_label =
                |key: &Regex| object.at("metadata.labels").children().any(|label| key.is_match(label.key().as_bytes()));
            filter.matches_with(analysis, Item::Object(object.id), &has_label)
        })
    }

    fn objects(&mut self, written: &str, is_wanted: impl Fn(&Object) -> bool) -> Test {
        let mut pods = FxHashMap::<String, FxHashSet<String>>::default();
        let mut objects = FxHashSet::default();
        for object in &self.analysis.dump.objects {
            if (object.is(kinds::POD) || !object.events.is_empty()) && is_wanted(object) {
                objects.insert(object.id);
                if object.is(kinds::POD) {
                    pods.entry(object.namespace.to_string()).or_default().insert(object.name.to_string());
                }
            }
        }
        if pods.is_empty() && self.parsed.hint.is_empty() {
            self.parsed.hint = format!("No pod matches `{written}`. Put it in quotes to find it as text.");
        }
        Test::Objects { pods, objects }
    }
}

/// A value in quotes is the whole name. `*` stands for any text.
fn name_pattern(value: &str, extent: Extent) -> Result<Regex, String> {
    if value.len() > 1 && value.starts_with('/') && value.ends_with('/') {
        return text_pattern(value);
    }
    let source = regex::escape(value.trim_matches('"')).replace(r"\*", ".*");
    let is_whole = extent == Extent::Whole || (value.len() > 1 && value.starts_with('"') && value.ends_with('"'));
    text_pattern(&if is_whole { format!("/^{source}$/") } else { format!("/(?:{source})/") })
}
