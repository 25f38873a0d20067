//! Pins on one field of an object.

use serde_json::{Value as Json, json};

use super::{Found, quoted};
use crate::api::choices::{ManagedFields, Secrets};
use crate::api::questions::GetYaml;
use crate::api::view::Format;
use crate::engine::Engine;
use crate::link::Object;
use crate::model::json_path::{self, JsonPath};
use crate::model::path::{FieldPath, Segment};
use crate::model::pattern::pattern;
use crate::model::time::{Moment, Time};
use crate::model::tree::{Tree, Value};
use crate::query::Item;
use crate::report::case::pin::{Anchor, Pinned};
use crate::report::export::{self, Options};
use crate::report::yaml;

/// The fields that tell when their neighbours came to be, most telling first.
const TIME_FIELDS: [&str; 5] = ["lastTransitionTime", "finishedAt", "startedAt", "completionTime", "timeAdded"];

impl Engine {
    /// Any line of an event's YAML pins the event.
    pub(super) fn found_shown_field(&self, shown: &GetYaml, line: usize) -> Option<Found> {
        let GetYaml { ref key, managed_fields, secrets } = *shown;
        let item = self.analysis.find(key)?;
        if let Some(event) = self.analysis.event(item) {
            return Some(self.found_event(event));
        }
        let options = Options { managed_fields, secrets, reread: &|record| self.reread(record) };
        let path = export::path_at_line(&self.analysis, item, options, line)?;
        self.found_field(self.analysis.object(item), &with_plain_dots(&path))
    }

    pub(super) fn found_field(&self, object: &Object, path: &str) -> Option<Found> {
        let tree = self.without_secrets(object)?;
        let value = *JsonPath::parse(path).ok()?.find(tree.root()).first()?;
        let field = FieldPath::of(tree.root(), value)?;
        let alone = match field.segments().last()? {
            Segment::Key(key) => json!({ key: value.to_json() }),
            Segment::Index(_) => json!([value.to_json()]),
        };
        let key = self.analysis.key(Item::Object(object.id));
        let pinned = Pinned {
            anchor: Anchor::Field { object: key.clone(), path: path.into() },
            title: format!("{} {path}", object.title()),
            quote: quoted(&yaml::write(&alone)),
            ..Pinned::default()
        };
        let pinned = pinned.at(time_of(tree.root(), &field).map(Moment::exact));
        let found = Found { pinned, key: Some(key), ..Found::default() };
        Some(self.sourced(found, self.analysis.dump.origin(object), Some(field)))
    }

    /// All that the YAML view can show of an object until Reveal, which has no say over a pin.
    fn without_secrets(&self, object: &Object) -> Option<Tree> {
        let mut list = Vec::new();
        self.export(&[Item::Object(object.id)], Format::Json, ManagedFields::Kept, Secrets::Hidden, &mut list).ok()?;
        Some(Tree::from_json(serde_json::from_slice::<Json>(&list).ok()?.pointer("/items/0")?))
    }
}

/// `.a\.example\.com` as `["a.example.com"]`, in which cleaning and redaction can see the domain.
fn with_plain_dots(path: &str) -> String {
    let dotted_key = pattern!(r"\.([\w/:-]*(?:\\\.[\w/:-]*)+)");
    let bracketed = |step: &regex::Captures| format!("[{}]", json_path::quoted(&step[1].replace(r"\.", ".")));
    dotted_key.replace_all(path, bracketed).into_owned()
}

/// The field's own value where that is a time, or else the time of the nearest condition or state around it.
fn time_of(root: Value, field: &FieldPath) -> Option<Time> {
    let (mut value, mut nearest) = (root, None);
    for segment in field.segments() {
        value = segment.follow(value);
        nearest = TIME_FIELDS.iter().find_map(|name| value.get(name).time()).or(nearest);
    }
    value.time().or(nearest)
}
