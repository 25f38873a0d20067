//! JSONPath in kubectl's dialect, as in `-o custom-columns` and a CRD's printer columns:
//! `.status.conditions[?(@.type=="Ready")].status`. The crates follow RFC 9535, which has no `\.` in a key and wants a `$`.

mod comparison;
mod parse;

pub use comparison::{Comparison, Operator, amount};
pub use parse::PathError;

use super::tree::{Tag, Value};

#[derive(Clone, PartialEq, Debug)]
enum Step {
    Keys(Vec<String>),
    /// A negative one counts from the end.
    Indexes(Vec<i64>),
    Slice {
        start: Option<i64>,
        end: Option<i64>,
        stride: usize,
    },
    Children,
    /// `..`: the value itself, and all that lies inside it.
    Descendants,
    Filter(Condition),
}

#[derive(Clone, PartialEq, Debug)]
pub struct JsonPath(Vec<Step>);

/// A path, and what one of its values must be like. Without a comparison, it need only have one.
#[derive(Clone, PartialEq, Debug)]
pub struct Condition {
    pub path: JsonPath,
    pub comparison: Option<Comparison>,
}

impl JsonPath {
    /// The values that it leads to, without nulls.
    pub fn find<'a>(&self, root: Value<'a>) -> Vec<Value<'a>> {
        let mut values = vec![root];
        for step in &self.0 {
            if *step == Step::Descendants {
                // What lies inside the value before it would be found twice, and with each further `..` once more.
                values.dedup_by(|inner, outer| outer.encloses(*inner));
            }
            let mut next = Vec::new();
            for value in values {
                step.follow(value, &mut next);
            }
            next.retain(|value| value.exists());
            values = next;
        }
        values
    }
}

impl Condition {
    pub fn holds(&self, root: Value) -> bool {
        let values = self.path.find(root);
        match &self.comparison {
            Some(comparison) => values.iter().any(|value| comparison.holds(value.text())),
            None => !values.is_empty(),
        }
    }
}

impl Step {
    fn follow<'a>(&self, value: Value<'a>, found: &mut Vec<Value<'a>>) {
        let items = || value.children().filter(move |_| value.tag() == Tag::List);
        let position = |index: i64| if index < 0 { index + items().count() as i64 } else { index };
        match self {
            Self::Keys(keys) => found.extend(keys.iter().map(|key| value.get(key))),
            Self::Indexes(indexes) => {
                found.extend(indexes.iter().filter_map(|index| items().nth(position(*index).try_into().ok()?)));
            }
            Self::Slice { start, end, stride } => {
                let bound = |index: i64| usize::try_from(position(index)).unwrap_or(0);
                let within = items().take(end.map_or(usize::MAX, bound)).skip(start.map_or(0, bound));
                found.extend(within.step_by(*stride));
            }
            Self::Children => found.extend(value.children()),
            Self::Descendants => found.extend([value].into_iter().chain(value.descendants())),
            Self::Filter(condition) => found.extend(items().filter(|item| condition.holds(*item))),
        }
    }
}

/// A key as a step of a path: `.image`, or `.app\.kubernetes\.io/name`.
pub fn key_step(key: &str) -> String {
    if key.is_empty() || !key.chars().all(|letter| letter == '.' || parse::is_in_key(letter)) {
        return format!("[{}]", quoted(key));
    }
    format!(".{}", key.replace('.', r"\."))
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
