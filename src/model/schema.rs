//! The fields of Kubernetes' built-in kinds.
//!
//! `schema.txt` has one struct a line: its name (`apiVersion:Kind` for a top-level one), then `field=shape`, with `!`
//! for `=` where the field is required. A shape is a struct's line number, `[` or `{` before the shape of a list's or
//! map's values, or a letter: `s`tring, `n`umber, `b`oolean, `v` for string or number, `F`ieldsV1, `*` for anything.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A field's type in the notation of `schema.txt`. Types refer to each other in circles, so they are resolved one
/// level at a time.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Shape(&'static str);

/// The outermost level of a [`Shape`].
#[derive(Clone, Copy)]
pub enum FieldType {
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
    /// The generator puts `Condition` on line 1, so that custom kinds can borrow it.
    pub const CONDITIONS: Self = Self("[1");

    pub fn resolve(self) -> FieldType {
        match self.0.split_at_checked(1) {
            Some(("s", _)) => FieldType::String,
            Some(("n", _)) => FieldType::Number,
            Some(("b", _)) => FieldType::Bool,
            Some(("v", _)) => FieldType::StringOrNumber,
            Some(("F", _)) => FieldType::FieldsV1,
            Some(("[", item)) => FieldType::List(Self(item)),
            Some(("{", value)) => FieldType::Map(Self(value)),
            _ => self.named_struct().map_or(FieldType::Any, FieldType::Struct),
        }
    }

    fn named_struct(self) -> Option<&'static Struct> {
        let line: usize = self.0.parse().ok()?;
        SCHEMA.structs.get(line)
    }
}

struct Field {
    name: &'static str,
    shape: Shape,
}

pub struct Struct {
    pub name: &'static str,
    fields: Vec<Field>,
    /// One bit for each required field, by its position.
    pub required: u64,
}

impl Struct {
    fn parse(line: &'static str) -> Self {
        let mut words = line.split(' ');
        let mut parsed = Self { name: words.next().unwrap_or(""), fields: Vec::new(), required: 0 };
        for word in words {
            let (name, shape) = word.split_once(['=', '!']).unwrap_or((word, Shape::ANY.0));
            if word.contains('!') {
                parsed.required |= 1 << parsed.fields.len();
            }
            parsed.fields.push(Field { name, shape: Shape(shape) });
        }
        parsed
    }

    /// A field's bit, as in [`Self::required`], and its shape.
    pub fn field(&self, name: &str) -> Option<(u64, Shape)> {
        let position = self.fields.iter().position(|field| field.name == name)?;
        Some((1 << position, self.fields[position].shape))
    }
}

/// One API version of a built-in kind.
struct Version {
    api_version: &'static str,
    line: usize,
}

struct Schema {
    structs: Vec<Struct>,
    custom: Struct,
    versions_by_kind: FxHashMap<&'static str, Vec<Version>>,
}

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let below_heading = include_str!("schema.txt").lines().skip(1);
    let structs: Vec<Struct> = below_heading.map(Struct::parse).collect();
    let mut versions_by_kind = FxHashMap::<_, Vec<_>>::default();
    for (line, parsed) in structs.iter().enumerate() {
        if let Some((api_version, kind)) = parsed.name.split_once(':') {
            versions_by_kind.entry(kind).or_default().push(Version { api_version, line });
        }
    }
    let custom = Struct::parse("Custom apiVersion=s kind=s metadata!0 spec=* status=*");
    Schema { structs, custom, versions_by_kind }
});

/// The name of every field of any struct, each once, in alphabetical order.
pub fn field_names() -> Vec<&'static str> {
    let fields = SCHEMA.structs.iter().flat_map(|known| &known.fields);
    let mut names: Vec<&str> = fields.map(|field| field.name).collect();
    names.sort();
    names.dedup();
    names
}

/// The API version and the name of every built-in kind.
pub fn kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    SCHEMA.structs.iter().filter_map(|known| known.name.split_once(':'))
}

/// The struct of a built-in kind: of this version where the schema has it, else of the same group.
pub fn root(api_version: &str, kind: &str) -> Option<&'static Struct> {
    let versions = SCHEMA.versions_by_kind.get(kind)?;
    let group = group_of(api_version);
    // The kinds of `extensions` have since moved to several other groups.
    let fits_any_group = api_version.is_empty() || group == "extensions";
    let exact = versions.iter().find(|known| known.api_version == api_version);
    let of_group = || versions.iter().find(|known| fits_any_group || group_of(known.api_version) == group);
    SCHEMA.structs.get(exact.or_else(of_group)?.line)
}

/// What every custom resource has.
pub fn custom_root() -> &'static Struct {
    &SCHEMA.custom
}

pub fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}
