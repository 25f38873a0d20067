//! Hides Secret values. They are taken out of each record as it is read, so no rule, search or report meets them there;
//! and the user's own text passes through [`hidden_ranges`] on its way to a screen.

mod text;

use serde_json::{Map, Value as Json};

pub use self::text::{blank, hidden_ranges};
use crate::model::form::PRINTED;
use crate::model::tree::{Tag, Tree, Value};
use crate::read::record::Record;

pub const HIDDEN: &str = "(hidden)";

const DATA_FIELDS: [&str; 2] = ["data", "stringData"];
/// Any other field of a Secret is hidden, since it may be a misspelt `data`, or a key that lost its indent. Only
/// custom kinds of that name have a `spec` and a `status`.
const HARMLESS_FIELDS: [&str; 8] = ["apiVersion", "kind", "metadata", "type", "immutable", "spec", "status", PRINTED];
/// Parts of the names of annotations in which tools keep a copy of the whole object, or of its token.
const COPY_ANNOTATIONS: [&str; 4] = ["last-applied", "original", "/applied", "token-secret.value"];
/// A shorter value may stand in an annotation by chance.
const SHORTEST_COPIED: usize = 8;
/// With more values than this, annotations are hidden without a search for each.
const MOST_SOUGHT: usize = 100;

/// What the object is that may hold Secret values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Secret,
    /// Such as a Template, which has whole Secrets inside it.
    Other,
}

impl Holder {
    pub fn of(record: &Record) -> Self {
        if record.is_secret() { Self::Secret } else { Self::Other }
    }

    fn hides(self, field: &str) -> bool {
        match self {
            Self::Secret => !HARMLESS_FIELDS.contains(&field),
            Self::Other => false,
        }
    }
}

/// The scalars that are the values of an object's Secrets.
pub fn data_fields(root: Value<'_>, holder: Holder) -> Vec<Value<'_>> {
    let mut parents: Vec<Value> = root.children().filter(|field| holder.hides(field.key())).collect();
    for secret in root.descendants().filter(|inner| inner.tag() == Tag::Map && inner.text_at("kind") == "Secret") {
        parents.extend(secret.children().filter(|field| DATA_FIELDS.contains(&field.key())));
    }
    let fields = parents.into_iter().flat_map(|parent| parent.descendants().chain([parent]));
    fields.filter(|field| field.exists() && !field.text().is_empty()).collect()
}

/// Moves a record's Secret values from its tree to [`Record::secret`].
pub fn conceal(record: &mut Record) {
    let holder = Holder::of(record);
    let may_hold_secret = || !record.kind.is_built_in() && record.root().all_text().contains("Secret");
    if (holder == Holder::Secret || may_hold_secret())
        && let Some(masked) = concealed(&record.tree, holder)
    {
        record.secret = Some(Box::new(std::mem::replace(&mut record.tree, masked)));
    }
}

/// The tree without its Secret values, or `None` where it has none.
pub fn concealed(tree: &Tree, holder: Holder) -> Option<Tree> {
    let root = tree.root();
    let values: Vec<&str> = data_fields(root, holder).into_iter().map(Value::text).collect();
    let has_copy = || root.each("metadata.annotations").any(|annotation| is_copy(annotation.key()));
    if values.is_empty() && !(holder == Holder::Secret && has_copy()) {
        return None;
    }
    let Json::Object(mut fields) = root.to_json() else { return None };
    hide_annotations(&mut fields, &values);
    for (key, value) in &mut fields {
        if holder.hides(key) {
            hide_all(value);
        } else {
            hide_inner_secrets(value, &values);
        }
    }
    Some(Tree::from_json(&fields.into()))
}

fn is_copy(annotation: &str) -> bool {
    COPY_ANNOTATIONS.iter().any(|part| annotation.contains(part))
}

fn hide_inner_secrets(json: &mut Json, values: &[&str]) {
    match json {
        Json::Object(fields) => {
            let is_secret = fields.get("kind").is_some_and(|kind| kind == "Secret");
            if is_secret {
                hide_annotations(fields, values);
            }
            for (key, value) in fields {
                if is_secret && DATA_FIELDS.contains(&key.as_str()) {
                    hide_all(value);
                } else {
                    hide_inner_secrets(value, values);
                }
            }
        }
        Json::Array(items) => {
            for item in items {
                hide_inner_secrets(item, values);
            }
        }
        _ => {}
    }
}

fn hide_annotations(object: &mut Map<String, Json>, values: &[&str]) {
    let annotations = object.get_mut("metadata").and_then(|metadata| metadata.get_mut("annotations"));
    let Some(Json::Object(annotations)) = annotations else { return };
    let holds_value = |text: &str| values.iter().any(|value| value.len() >= SHORTEST_COPIED && text.contains(value));
    for (key, annotation) in annotations {
        if is_copy(key) || values.len() > MOST_SOUGHT || annotation.as_str().is_some_and(holds_value) {
            hide_all(annotation);
        }
    }
}

/// Keys stay, and so does the fact that a value is empty.
fn hide_all(json: &mut Json) {
    match json {
        Json::Object(fields) => {
            for value in fields.values_mut() {
                hide_all(value);
            }
        }
        Json::Array(items) => {
            for item in items {
                hide_all(item);
            }
        }
        Json::Null => {}
        Json::String(text) if text.is_empty() => {}
        _ => *json = HIDDEN.into(),
    }
}
