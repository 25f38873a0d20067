//! The dialog that finds an object by its name, uid, address or image.

use regex::bytes::Regex;

use crate::api::view::{Cell, Suggestion};
use crate::kinds;
use crate::kinds::pod::Container;
use crate::link::Object;
use crate::model::tree::Value;
use crate::model::words;
use crate::query::Analysis;
use crate::query::filter::{is_named, text_pattern};

const MOST_SUGGESTIONS: usize = 30;

/// How well an object fits what was typed, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    StartOfName,
    PartOfName,
    PartOfField,
    KindOrNamespace,
}

struct Candidate<'a> {
    object: &'a Object,
    fit: Fit,
    /// The value by which it was found, where that is not its name.
    field: Option<&'a str>,
}

struct Sought<'a> {
    text: &'a str,
    whole: Regex,
    /// Each may stand in the kind, the namespace or the name.
    words: Vec<Regex>,
}

/// The best fits. Where there are more, a last suggestion without a link counts them.
pub fn suggestions(analysis: &Analysis, text: &str) -> Vec<Suggestion> {
    let Some(sought) = Sought::parse(text.trim()) else { return Vec::new() };
    let named = analysis.dump.objects.iter().filter(|object| !object.name.is_empty());
    let mut found: Vec<Candidate> =
        named.filter_map(|object| sought.by_name(object).or_else(|| sought.by_field(object))).collect();
    found.sort_by_cached_key(|Candidate { object, fit, .. }| {
        (is_derived(object), *fit, object.former, object.name.len(), object.id)
    });
    let mut shown: Vec<Suggestion> =
        found.iter().take(MOST_SUGGESTIONS).map(|candidate| suggestion(analysis, candidate)).collect();
    if found.len() > MOST_SUGGESTIONS {
        let more = words::grouped((found.len() - MOST_SUGGESTIONS) as u64);
        let object = Cell::of(format!("and {more} more"));
        shown.push(Suggestion { object, kind: String::new(), context: "Keep typing to narrow them".into() });
    }
    shown
}

/// These repeat the name or address of what the user is after.
fn is_derived(object: &Object) -> bool {
    matches!(object.kind.id(), kinds::ENDPOINTS | kinds::ENDPOINT_SLICE | kinds::REPLICA_SET)
}

fn suggestion(analysis: &Analysis, candidate: &Candidate) -> Suggestion {
    let object = candidate.object;
    let mark = if object.former { " (earlier)" } else { "" };
    Suggestion {
        object: analysis.link(object),
        kind: format!("{}{mark}", object.kind.name),
        context: candidate.field.unwrap_or(&object.namespace).into(),
    }
}

impl<'t> Sought<'t> {
    fn parse(text: &'t str) -> Option<Self> {
        let parts = text.split([' ', '/']).filter(|word| !word.is_empty());
        let words: Vec<Regex> = parts.filter_map(|word| text_pattern(word).ok()).collect();
        if words.is_empty() {
            return None;
        }
        Some(Self { text, whole: text_pattern(text).ok()?, words })
    }

    fn by_name<'a>(&self, object: &'a Object) -> Option<Candidate<'a>> {
        if !self.words.iter().all(|word| is_named(object, word)) {
            return None;
        }
        let fit = match self.words.last()?.find(object.name.as_bytes()) {
            Some(found) if found.len() == object.name.len() => Fit::Exact,
            Some(found) if found.start() == 0 => Fit::StartOfName,
            Some(_) => Fit::PartOfName,
            None => Fit::KindOrNamespace,
        };
        Some(Candidate { object, fit, field: None })
    }

    fn by_field<'a>(&self, object: &'a Object) -> Option<Candidate<'a>> {
        if !self.whole.is_match(object.root().all_text().as_bytes()) {
            return None;
        }
        let single = ["status.podIP", "spec.clusterIP", "metadata.uid"].map(|path| object.at(path));
        let listed = ["status.podIPs", "status.addresses"].into_iter().flat_map(|path| object.at(path).descendants());
        let images = Container::all(object.root()).map(|container| container.image());
        let mut fields = single.into_iter().chain(listed).map(Value::text).chain(images);
        let field = fields.find(|field| self.whole.is_match(field.as_bytes()))?;
        let fit = if field == self.text { Fit::Exact } else { Fit::PartOfField };
        Some(Candidate { object, fit, field: Some(field) })
    }
}
