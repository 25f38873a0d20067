//! A row of any event table becomes an Event.

use serde_json::{Value as Json, json};

use crate::kinds::printed::fields::{number, set, set_text};
use crate::kinds::printed::table::Cells;
use crate::kinds::{self, Kind};
use crate::model::pattern::{groups, pattern};
use crate::model::{time, words};
use crate::read::Hint;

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
        let kind = hint.kind.as_deref().filter(|kind| !kind.is(kinds::EVENT));
        Self::new(kind, hint.namespace.as_deref(), name)
    }
}

/// What a row calls the event and its object.
struct Names<'a> {
    kind: Option<&'a str>,
    object: Option<&'a str>,
    event: Option<&'a str>,
}

impl<'a> Names<'a> {
    fn of(cells: &Cells<'a>) -> Self {
        let name = cells.get("NAME");
        if let Some(object) = cells.get("OBJECT") {
            let (kind, object) = object.split_once('/').unwrap_or((object, ""));
            return Self { kind: Some(kind), object: Some(object), event: name };
        }
        let kind = cells.get("KIND");
        if cells.printed("OBJECT").is_some() {
            return Self { kind, object: None, event: name };
        }
        // Until kubectl 1.8, NAME was the object's. Since then it is the event's: the object's with a suffix.
        match name.and_then(|name| groups(pattern!(r"^(.+)\.[0-9a-f]{16}$"), name)) {
            Some([object]) => Self { kind, object: Some(object), event: name },
            None => Self { kind, object: name, event: None },
        }
    }
}

pub fn from_cells(cells: &Cells, subject: Option<&Subject>, hint: &Hint) -> Json {
    let names = Names::of(cells);
    let reference = match subject {
        Some(subject) => subject.reference.clone(),
        None => {
            let namespace = cells.printed("NAMESPACE").or(hint.namespace.as_deref());
            Subject::new(names.kind.map(Kind::from_any_word).as_deref(), namespace, names.object).reference
        }
    };
    let mut event = json!({ "apiVersion": "v1", "kind": "Event" });
    set(&mut event, "metadata.namespace", reference["namespace"].clone());
    set(&mut event, "metadata.name", names.event);
    set(&mut event, "involvedObject", reference);
    set(&mut event, "type", cells.get("TYPE"));
    // Until 1.1, events had no type and their reasons no capital.
    let is_untyped = cells.printed("TYPE").is_none();
    let reason = cells.get("REASON").map(|reason| if is_untyped { words::capitalize(reason) } else { reason.into() });
    set(&mut event, "reason", reason);
    fill_message(cells, &mut event);
    fill_source(cells, &mut event);
    fill_times(cells, &mut event);
    event
}

/// Since 1.35, `describe` puts the field path before the message. Only the kubelet's paths are taken off, since a
/// message of its own may also start with a field: `spec.replicas: Invalid value`.
fn fill_message(cells: &Cells, event: &mut Json) {
    let mut message = cells.printed("MESSAGE").unwrap_or("");
    let mut field_path = cells.get("SUBOBJECT").or(cells.get("SUBOBJECTPATH"));
    let prefixed = pattern!(r"(?s)^(spec\.\w+\{[\w.-]+\}|implicitly required container \S+):(?: (.*))?$");
    if cells.printed("FROM").is_some()
        && message.starts_with(['s', 'i'])
        && let Some([path, rest]) = groups(prefixed, message)
    {
        field_path = Some(path);
        message = rest;
    }
    set(event, "message", message);
    set(event, "involvedObject.fieldPath", field_path);
}

/// `kubelet`, `kubelet, node-1` or `{kubelet node-1}`.
fn fill_source(cells: &Cells, event: &mut Json) {
    let source = cells.get("FROM").or(cells.get("SOURCE")).unwrap_or("");
    let mut parts = source.split([',', ' ', '{', '}']).filter(|part| !part.is_empty());
    set(event, "source.component", parts.next());
    set(event, "source.host", parts.next());
}

fn fill_times(cells: &Cells, event: &mut Json) {
    let seen = cells.get("LASTSEEN").or(cells.get("AGE")).unwrap_or("");
    let [last, count, first] = repetition(seen)
        .unwrap_or_else(|| [seen, cells.get("COUNT").unwrap_or(""), cells.get("FIRSTSEEN").unwrap_or("")]);
    if count.is_empty() && prints_every_count(cells) {
        set(event, "count", 1);
    } else {
        set(event, "count", number(count));
    }
    match time::parse(last) {
        Some(date) => set(event, "lastTimestamp", time::format(date)),
        None => set_text(event, "^.age", last),
    }
    match time::parse(first) {
        Some(date) => set(event, "firstTimestamp", time::format(date)),
        None => set_text(event, "^.firstAge", first),
    }
}

/// The last age, the count and the first age of `5m (x12 over 1h)`.
fn repetition(seen: &str) -> Option<[&str; 3]> {
    if !seen.contains("(x") {
        return None;
    }
    groups(pattern!(r"^(\S+) +\(x(\d+) +over +(\S+)\)$"), seen)
}

/// `describe` and `kubectl events`, which spells kinds with a capital, print a count wherever it is not 1.
/// `get events` prints none unless it is wide.
fn prints_every_count(cells: &Cells) -> bool {
    cells.printed("FROM").is_some() || cells.get("OBJECT").is_some_and(|object| object.starts_with(char::is_uppercase))
}
