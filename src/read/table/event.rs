//! A row of any event table becomes an Event.

use serde_json::{Value as Json, json};

use super::cells::Cells;
use crate::kinds::Kind;
use crate::model::pattern::{groups, pattern};
use crate::model::time;
use crate::read::Hint;
use crate::read::fields::{number, set};

/// The object that an `Events:` section is about.
#[derive(Clone, Default)]
pub struct Subject {
    /// Its `involvedObject`, as far as it is known.
    pub reference: Json,
    /// Its record in the file.
    pub record: Option<usize>,
}

impl Subject {
    pub fn new(kind: Option<&Kind>, namespace: Option<&str>, name: Option<&str>) -> Self {
        let mut reference = json!({});
        set(&mut reference, "kind", kind.map(|kind| &*kind.name));
        set(&mut reference, "apiVersion", kind.filter(|kind| kind.is_exact()).map(|kind| &*kind.api_version));
        set(&mut reference, "namespace", namespace);
        set(&mut reference, "name", name);
        Self { reference, record: None }
    }

    pub fn of_command(hint: &Hint, name: Option<&str>) -> Self {
        Self::new(hint.kind.as_deref().filter(|kind| kind.well_known() != "Event"), hint.namespace.as_deref(), name)
    }
}

pub fn from_row(cells: &Cells, subject: Option<&Subject>, hint: &Hint) -> Json {
    let mut event = json!({ "apiVersion": "v1", "kind": "Event", "message": cells.printed("MESSAGE").unwrap_or("") });
    let namespace = cells.printed("NAMESPACE").or(hint.namespace.as_deref());
    let (mut name, mut own_name) = (None, cells.get("NAME"));
    // Until kubectl 1.8, NAME was the object's. Since then it is the event's: the object's with a suffix.
    if let (None, Some(printed)) = (cells.printed("OBJECT"), own_name) {
        let stem = groups(pattern!(r"^(.+)\.[0-9a-f]{16}$"), printed).map(|[stem]| stem);
        (name, own_name) = (stem.or(own_name), own_name.filter(|_| stem.is_some()));
    }
    let (kind, name) = cells
        .get("OBJECT")
        .map(|text| text.split_once('/').unwrap_or((text, "")))
        .map_or((cells.get("KIND"), name), |(kind, name)| (Some(kind), Some(name)));
    let about =
        subject.cloned().unwrap_or_else(|| Subject::new(kind.map(Kind::from_any_word).as_deref(), namespace, name));
    set(&mut event, "metadata.namespace", about.reference["namespace"].clone());
    set(&mut event, "metadata.name", own_name);
    set(&mut event, "involvedObject", about.reference);
    set(&mut event, "involvedObject.fieldPath", cells.get("SUBOBJECT").or(cells.get("SUBOBJECTPATH")));
    set(&mut event, "type", cells.get("TYPE"));
    set(&mut event, "reason", cells.get("REASON"));
    let mut source = cells
        .get("FROM")
        .or(cells.get("SOURCE"))
        .unwrap_or("")
        .split([',', ' ', '{', '}'])
        .filter(|part| !part.is_empty());
    set(&mut event, "source.component", source.next());
    set(&mut event, "source.host", source.next());

    let seen = cells.get("LASTSEEN").or(cells.get("AGE")).unwrap_or("");
    let repeated = seen.contains("(x").then(|| groups(pattern!(r"^(\S+) +\(x(\d+) +over +(\S+)\)$"), seen)).flatten();
    let [last, count, first] =
        repeated.unwrap_or([seen, cells.get("COUNT").unwrap_or(""), cells.get("FIRSTSEEN").unwrap_or("")]);
    // `describe` and `kubectl events` print a count wherever it is not 1. `get events` prints none unless it is wide.
    let counts_repeats = cells.printed("FROM").is_some()
        || kind.is_some_and(|kind| cells.printed("OBJECT").is_some() && kind.starts_with(char::is_uppercase));
    set(&mut event, "count", if count.is_empty() && counts_repeats { 1.into() } else { number(count) });
    for (text, date, age) in [(last, "lastTimestamp", "^.age"), (first, "firstTimestamp", "^.firstAge")] {
        match time::parse(text) {
            Some(time) => set(&mut event, date, time::format(time)),
            None => set(&mut event, age, Some(text).filter(|text| !text.is_empty())),
        }
    }
    event
}
