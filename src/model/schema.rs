//! The fields of Kubernetes' built-in kinds.
//!
//! `schema.txt` has one struct a line: its name (`apiVersion:Kind` for a top-level one), then `field=shape`, with `!`
//! for `=` where the field is required. A shape is a struct's line number, `[` or `{` before the shape of a list's or
//! map's values, or a letter: `s`tring, `n`umber, `b`oolean, `v` for string or number, `F`ieldsV1, `*` for anything.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A shape, in the notation of `schema.txt`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Shape(&'static str);

#[derive(Clone, Copy)]
pub enum Layout {
    String,
    Number,
    Bool,
    StringOrNumber,
    Any,
    FieldsV1,
    List(Shape),
    Map(Shape),
    Struct(&'static Struct),
}

impl Shape {
    pub const ANY: Self = Self("*");
    pub const CONDITIONS: Self = Self("[1");

    pub fn layout(self) -> Layout {
        match self.0.split_at_checked(1) {
            Some(("s", _)) => Layout::String,
            Some(("n", _)) => Layout::Number,
            Some(("b", _)) => Layout::Bool,
            Some(("v", _)) => Layout::StringOrNumber,
            Some(("F", _)) => Layout::FieldsV1,
            Some(("[", item)) => Layout::List(Self(item)),
            Some(("{", value)) => Layout::Map(Self(value)),
            _ => {
                self.0.parse().ok().and_then(|line: usize| SCHEMA.structs.get(line)).map_or(Layout::Any, Layout::Struct)
            }
        }
    }
}

pub struct Struct {
    pub name: &'static str,
    fields: Vec<(&'static str, Shape)>,
    /// One bit for each required field, by its position.
    pub required: u64,
}

impl Struct {
    fn parse(line: &'static str) -> Self {
        let mut words = line.split(' ');
        let mut parsed = Self { name: words.next().unwrap_or(""), fields: Vec::new(), required: 0 };
        for word in words {
            let (name, shape) = word.split_once(['=', '!']).unwrap_or((word, "*"));
            parsed.required |= u64::from(word.contains('!')) << parsed.fields.len();
            parsed.fields.push((name, Shape(shape)));
        }
        parsed
    }

    /// A field's bit and shape.
    pub fn field(&self, name: &str) -> Option<(u64, Shape)> {
        self.fields.iter().enumerate().find(|(_, field)| field.0 == name).map(|(index, field)| (1 << index, field.1))
    }
}

struct Schema {
    structs: Vec<Struct>,
    custom: Struct,
    roots: FxHashMap<&'static str, Vec<(&'static str, usize)>>,
}

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let structs: Vec<Struct> = include_str!("schema.txt").lines().skip(1).map(Struct::parse).collect();
    let mut roots = FxHashMap::<_, Vec<_>>::default();
    for (line, found) in structs.iter().enumerate() {
        if let Some((api_version, kind)) = found.name.split_once(':') {
            roots.entry(kind).or_default().push((api_version, line));
        }
    }
    Schema { structs, custom: Struct::parse("Custom apiVersion=s kind=s metadata!0 spec=* status=*"), roots }
});

/// The name of every field of any struct, each once.
pub fn field_names() -> Vec<&'static str> {
    let mut names: Vec<&str> = SCHEMA.structs.iter().flat_map(|found| &found.fields).map(|field| field.0).collect();
    names.sort();
    names.dedup();
    names
}

/// Every built-in kind with its API version.
pub fn kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    SCHEMA.structs.iter().filter_map(|found| found.name.split_once(':'))
}

/// The struct of a built-in kind: of this version where the schema has it, else of the same group.
pub fn root(api_version: &str, kind: &str) -> Option<&'static Struct> {
    let versions = SCHEMA.roots.get(kind)?;
    let same_group =
        |known: &str| matches!(group_of(api_version), "extensions") || group_of(known) == group_of(api_version);
    let exact = versions.iter().find(|(known, _)| *known == api_version);
    let (_, line) = exact.or_else(|| versions.iter().find(|(known, _)| api_version.is_empty() || same_group(known)))?;
    SCHEMA.structs.get(*line)
}

/// What every custom resource has.
pub fn custom_root() -> &'static Struct {
    &SCHEMA.custom
}

pub fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}
