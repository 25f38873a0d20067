//! The way from an object's top to one of its fields, written as `spec.containers[0].image`. A key that is no plain
//! word is quoted: `metadata.labels["app.kubernetes.io/name"]`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::tree::{Tag, Value};

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Segment {
    Key(String),
    Index(usize),
}

#[derive(Clone, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct FieldPath(Vec<Segment>);

impl FieldPath {
    /// The path of a value. `None` where it is missing, or lies in another tree.
    pub fn of(root: Value, field: Value) -> Option<Self> {
        let mut segments = Vec::new();
        let mut parent = root;
        while !parent.is_same(field) {
            let (index, child) = parent.children().enumerate().find(|(_, child)| child.encloses(field))?;
            let is_item = parent.tag() == Tag::List;
            segments.push(if is_item { Segment::Index(index) } else { Segment::Key(child.key().into()) });
            parent = child;
        }
        Some(Self(segments))
    }

    pub fn parse(mut text: &str) -> Option<Self> {
        let mut segments = Vec::new();
        while !text.is_empty() {
            let (segment, rest) = match text.strip_prefix('[') {
                Some(inside) => bracketed(inside)?,
                None => plain_key(text.strip_prefix('.').unwrap_or(text))?,
            };
            segments.push(segment);
            text = rest;
        }
        Some(Self(segments))
    }

    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub fn follow<'a>(&self, root: Value<'a>) -> Value<'a> {
        self.0.iter().fold(root, |parent, segment| segment.follow(parent))
    }
}

impl Segment {
    pub fn follow<'a>(&self, parent: Value<'a>) -> Value<'a> {
        match self {
            Self::Key(key) => parent.get(key),
            Self::Index(index) => parent.children().nth(*index).unwrap_or_default(),
        }
    }
}

fn is_plain(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-')
}

fn plain_key(text: &str) -> Option<(Segment, &str)> {
    let (key, rest) = text.split_at(text.find(|letter| !is_plain(letter)).unwrap_or(text.len()));
    (!key.is_empty()).then(|| (Segment::Key(key.into()), rest))
}

/// An index or a quoted key, and what follows its closing bracket.
fn bracketed(text: &str) -> Option<(Segment, &str)> {
    if !text.starts_with('"') {
        let (index, rest) = text.split_once(']')?;
        return Some((Segment::Index(index.parse().ok()?), rest));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let key = strings.next()?.ok()?;
    Some((Segment::Key(key), text.get(strings.byte_offset()..)?.strip_prefix(']')?))
}

impl fmt::Display for FieldPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Index(index) => write!(out, "[{index}]")?,
                Segment::Key(key) if key.is_empty() || !key.chars().all(is_plain) => {
                    write!(out, "[{}]", serde_json::to_string(key).map_err(|_| fmt::Error)?)?
                }
                Segment::Key(key) if position == 0 => write!(out, "{key}")?,
                Segment::Key(key) => write!(out, ".{key}")?,
            }
        }
        Ok(())
    }
}

impl From<FieldPath> for String {
    fn from(path: FieldPath) -> Self {
        path.to_string()
    }
}

impl TryFrom<String> for FieldPath {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("it is no field path")
    }
}
