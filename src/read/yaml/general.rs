//! Any YAML, through `serde_yaml`. No other module parses with that crate.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde_json::{Map, Value as Json};

use super::scalar;
use crate::model::pattern::pattern;
use crate::model::{limits, words};
use crate::read::causes;

/// More open brackets than this are too deep for certain, however roughly they were counted.
const OPEN_BRACKETS: usize = 10 * limits::NESTING;
/// What a value is taken to cost beside its text.
const NODE_BYTES: usize = 32;
/// `serde_yaml`'s own words for too many aliases.
const REPETITION_MESSAGE: &str = "repetition limit";

#[derive(Debug)]
pub struct ParseError {
    /// The byte at which the parser gave up.
    pub at: usize,
    pub cause: String,
}

pub fn parse(text: &str) -> Result<Json, ParseError> {
    if let Some(at) = too_many_brackets(text.as_bytes()) {
        return Err(ParseError { at, cause: causes::too_deep() });
    }
    let error = match parse_as_it_is(text) {
        Ok(json) => return Ok(json),
        Err(error) => error,
    };
    // troubleshoot.sh masks values with text that YAML would take for an alias.
    match pattern!(r"(?m)(: |- )(\*\*\*HIDDEN\*\*\*[^\s']*)\r?$").replace_all(text, "$1'$2'") {
        Cow::Owned(quoted) => parse_as_it_is(&quoted),
        Cow::Borrowed(_) => Err(error),
    }
}

/// libyaml takes quadratic time over open brackets before it reports their depth.
fn too_many_brackets(text: &[u8]) -> Option<usize> {
    let mut open = 0_usize;
    let mut at = 0;
    while let Some(byte) = text.get(at) {
        let starts_token = at == 0 || b" \t\r\n[{,:".contains(&text[at - 1]);
        match byte {
            b'[' | b'{' if starts_token => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            b'"' | b'\'' if starts_token && open > 0 => at += scalar::quoted_length(&text[at..])? - 1,
            b'#' if starts_token && open > 0 => at += memchr::memchr(b'\n', &text[at..])?,
            _ => {}
        }
        if open > OPEN_BRACKETS {
            return Some(at);
        }
        at += 1;
    }
    None
}

fn parse_as_it_is(text: &str) -> Result<Json, ParseError> {
    let budget = Budget { bytes_left: Cell::new(limits::OBJECT_BYTES + text.len()), passed: Cell::new(None) };
    let error = match (Limited { budget: &budget, depth: 0 }).deserialize(serde_yaml::Deserializer::from_str(text)) {
        Ok(json) => return Ok(json),
        Err(error) => error,
    };
    let message = error.to_string();
    let cause = match budget.passed.get() {
        Some(limit) => limit.cause(),
        None if message.contains(REPETITION_MESSAGE) => PassedLimit::Expansion.cause(),
        None => {
            // The parser counts lines from the item's start, and the note gives the file's own line.
            let message = pattern!(r" at (line \d+ column|position) \d+").replace_all(&message, "");
            format!("its YAML is invalid ({})", words::shorten(&message, causes::QUOTED_CHARACTERS))
        }
    };
    Err(ParseError { at: error.location().map_or(0, |location| location.index()), cause })
}

#[derive(Clone, Copy)]
enum PassedLimit {
    Nesting,
    Expansion,
}

impl PassedLimit {
    fn cause(self) -> String {
        match self {
            Self::Nesting => causes::too_deep(),
            Self::Expansion => {
                format!("its aliases expand past the limit of {}", words::bytes(limits::OBJECT_BYTES as u64))
            }
        }
    }
}

struct Budget {
    bytes_left: Cell<usize>,
    /// Kept here, because serde's errors carry nothing but text.
    passed: Cell<Option<PassedLimit>>,
}

/// Builds a value while it counts depth and size, which aliases could otherwise multiply.
#[derive(Clone, Copy)]
struct Limited<'a> {
    budget: &'a Budget,
    depth: usize,
}

impl Limited<'_> {
    fn spend<E: de::Error>(self, text_bytes: usize, value: impl Into<Json>) -> Result<Json, E> {
        let Some(bytes_left) = self.budget.bytes_left.get().checked_sub(text_bytes + NODE_BYTES) else {
            return Err(self.refuse(PassedLimit::Expansion));
        };
        self.budget.bytes_left.set(bytes_left);
        Ok(value.into())
    }

    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth >= limits::NESTING {
            return Err(self.refuse(PassedLimit::Nesting));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn refuse<E: de::Error>(self, limit: PassedLimit) -> E {
        self.budget.passed.set(Some(limit));
        E::custom(limit.cause())
    }
}

impl<'de> DeserializeSeed<'de> for Limited<'_> {
    type Value = Json;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Limited<'_> {
    type Value = Json;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Json, E> {
        self.spend(0, ())
    }

    fn visit_none<E: de::Error>(self) -> Result<Json, E> {
        self.spend(0, ())
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Json, E> {
        self.spend(0, value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Json, E> {
        self.spend(0, value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Json, E> {
        self.spend(0, value)
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Json, E> {
        self.spend(0, value.to_string())
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Json, E> {
        self.spend(0, value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Json, E> {
        self.spend(0, value)
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Json, E> {
        self.spend(value.len(), value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let inner = self.deeper()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        self.spend(0, items)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let inner = self.deeper()?;
        let mut entries = Map::new();
        while let Some((key, value)) = access.next_entry_seed(inner, inner)? {
            let key = match key {
                Json::String(text) => text,
                other => other.to_string(),
            };
            if key == "<<" && (value.is_object() || value[0].is_object()) {
                merge(&mut entries, &value);
            } else {
                entries.insert(key, value);
            }
        }
        self.spend(0, entries)
    }

    /// A tagged value, whose tag means nothing here.
    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Json, A::Error> {
        let (_tag, value) = access.variant::<de::IgnoredAny>()?;
        value.newtype_variant_seed(self.deeper()?)
    }
}

/// Adds the entries that are missing from a mapping, or from each of a list of mappings.
fn merge(entries: &mut Map<String, Json>, merged: &Json) {
    let mappings = merged.as_array().map_or(std::slice::from_ref(merged), Vec::as_slice);
    for (key, value) in mappings.iter().filter_map(Json::as_object).flatten() {
        entries.entry(key).or_insert_with(|| value.clone());
    }
}
