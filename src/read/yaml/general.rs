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

#[derive(Debug)]
pub struct Fault {
    /// The byte at which the parser gave up.
    pub at: usize,
    pub cause: String,
}

pub fn parse(text: &str) -> Result<Json, Fault> {
    if let Some(at) = too_many_brackets(text.as_bytes()) {
        return Err(Fault { at, cause: causes::too_deep() });
    }
    parse_as_it_is(text).or_else(|fault| {
        // troubleshoot.sh masks values with text that YAML would take for an alias.
        match pattern!(r"(?m)(: |- )(\*\*\*HIDDEN\*\*\*[^\s']*)\r?$").replace_all(text, "$1'$2'") {
            Cow::Owned(quoted) => parse_as_it_is(&quoted),
            Cow::Borrowed(_) => Err(fault),
        }
    })
}

/// libyaml takes quadratic time over open brackets before it reports their depth.
fn too_many_brackets(text: &[u8]) -> Option<usize> {
    let (mut open, mut at) = (0_usize, 0);
    while let Some(byte) = text.get(at) {
        let starts_token = at == 0 || b" \t\r\n[{,:".contains(&text[at - 1]);
        match byte {
            b'[' | b'{' if starts_token => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            b'"' | b'\'' if starts_token && open > 0 => at += scalar::quoted_length(&text[at..])? - 1,
            b'#' if starts_token && open > 0 => at += memchr::memchr(b'\n', &text[at..])?,
            _ => {}
        }
        if open > 10 * limits::NESTING {
            return Some(at);
        }
        at += 1;
    }
    None
}

fn parse_as_it_is(text: &str) -> Result<Json, Fault> {
    let budget = Cell::new(limits::OBJECT_BYTES + text.len());
    Limited { budget: &budget, depth: 0 }.deserialize(serde_yaml::Deserializer::from_str(text)).map_err(|error| {
        let message = error.to_string();
        // The parser counts lines from the item's start, and the note gives the file's own line.
        let cause = pattern!(r" at (line \d+ column|position) \d+").replace_all(&message, "");
        let cause = match cause.find("its ") {
            Some(limit) if cause.contains("the limit of") => cause[limit..].to_owned(),
            _ if cause.contains("repetition limit") => expansion_cause(),
            _ => format!("its YAML is invalid ({})", words::shorten(&cause, 200)),
        };
        Fault { at: error.location().map_or(0, |place| place.index()), cause }
    })
}

fn expansion_cause() -> String {
    format!("its aliases expand past the limit of {}", words::bytes(limits::OBJECT_BYTES as u64))
}

/// Builds a value while it counts depth and size, which aliases could otherwise multiply.
#[derive(Clone, Copy)]
struct Limited<'a> {
    budget: &'a Cell<usize>,
    depth: usize,
}

impl Limited<'_> {
    fn spend<E: de::Error>(self, bytes: usize, value: impl Into<Json>) -> Result<Json, E> {
        const NODE_BYTES: usize = 32;
        self.budget.set(self.budget.get().checked_sub(bytes + NODE_BYTES).ok_or_else(|| E::custom(expansion_cause()))?);
        Ok(value.into())
    }

    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth < limits::NESTING {
            Ok(Self { depth: self.depth + 1, ..self })
        } else {
            Err(E::custom(causes::too_deep()))
        }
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
        let (inner, mut items) = (self.deeper()?, Vec::new());
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        self.spend(0, items)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let (inner, mut entries) = (self.deeper()?, Map::new());
        while let Some((key, value)) = access.next_entry_seed(inner, inner)? {
            match (key, value) {
                (Json::String(key), merged) if key == "<<" && (merged.is_object() || merged[0].is_object()) => {
                    let all = merged.as_array().map_or(std::slice::from_ref(&merged), Vec::as_slice);
                    for (key, value) in all.iter().filter_map(Json::as_object).flatten() {
                        entries.entry(key).or_insert_with(|| value.clone());
                    }
                }
                (Json::String(key), value) => drop(entries.insert(key, value)),
                (key, value) => drop(entries.insert(key.to_string(), value)),
            }
        }
        self.spend(0, entries)
    }

    /// A tagged value, whose tag means nothing here.
    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Json, A::Error> {
        access.variant::<de::IgnoredAny>()?.1.newtype_variant_seed(self.deeper()?)
    }
}
