//! Undoes what support-bundle-kit, the collector of Longhorn and Harvester, does to empty values.
//!
//! Its `toObjCommon` rewrites the API server's JSON as text: a field's `null` and every `""` become `"null"`. That
//! also hits JSON inside a string, and a string that ends in a quote, which then ends in `"null`.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::model::pattern::pattern;
use crate::model::schema::{self, FieldType};
use crate::model::tree::{Builder, Tag, Tree, Value};

/// How a file writes `null` and the empty string.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum EmptyValues {
    #[default]
    AsTheyAre,
    /// Both as the string `null`.
    NullStrings,
}

const NULL: &str = "null";

/// Times that the API server prints even where they are not set. It takes no word for any of them.
const TIMES: [&str; 7] = [
    "creationTimestamp",
    "eventTime",
    "firstTimestamp",
    "lastHeartbeatTime",
    "lastProbeTime",
    "lastTimestamp",
    "lastTransitionTime",
];

/// Whether the fields around a list's items prove that it was rewritten.
pub fn marks_list(head: Value) -> bool {
    head.text_at("metadata.continue") == NULL || head.text_at("metadata.resourceVersion") == NULL
}

/// Whether an object proves that it was rewritten. A `null` in any other field may be its owner's own word.
pub fn marks_object(object: Value) -> bool {
    static WORD: LazyLock<Finder> = LazyLock::new(|| Finder::new(NULL));
    let is_mark = |value: Value| value.text() == NULL && TIMES.contains(&value.key());
    WORD.find(object.all_text().as_bytes()).is_some() && object.descendants().any(is_mark)
}

pub fn undo(tree: &Tree) -> Tree {
    let root = tree.root();
    let known = schema::root(root.text_at("apiVersion"), root.text_at("kind"));
    let mut builder = Builder::default();
    copy(root, FieldType::Struct(known.unwrap_or(schema::custom_root())), &mut builder);
    builder.finish()
}

fn copy(value: Value, field_type: FieldType, builder: &mut Builder) {
    match value.tag() {
        tag @ (Tag::Map | Tag::List) => {
            builder.open(tag);
            for child in value.children() {
                if tag == Tag::Map {
                    builder.key(child.key());
                }
                copy(child, type_of_child(field_type, child.key()), builder);
            }
            builder.close();
        }
        Tag::String if value.text() != NULL => builder.scalar(Tag::String, &mended(value.text())),
        Tag::String if was_string(value.key(), field_type) => builder.scalar(Tag::String, ""),
        Tag::String => builder.scalar(Tag::Null, ""),
        tag => builder.scalar(tag, value.text()),
    }
}

fn type_of_child(parent: FieldType, key: &str) -> FieldType {
    match parent {
        FieldType::Struct(known) => known.field(key).map_or(FieldType::Any, |(_, shape)| shape.resolve()),
        FieldType::List(shape) | FieldType::Map(shape) => shape.resolve(),
        _ => FieldType::Any,
    }
}

/// Whether a `null` stands for the empty string. Where no schema tells, that is the likelier one.
fn was_string(key: &str, field_type: FieldType) -> bool {
    matches!(field_type, FieldType::String | FieldType::StringOrNumber | FieldType::Any) && !TIMES.contains(&key)
}

fn mended(text: &str) -> Cow<'_, str> {
    if !text.contains(NULL) {
        return text.into();
    }
    let text = text.strip_suffix(NULL).filter(|rest| rest.ends_with('"')).unwrap_or(text);
    pattern!(r#"("[a-zA-Z]+":)"null","#).replace_all(text, "${1}null,")
}
