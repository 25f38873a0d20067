//! A row of a `get` table becomes as much of an object as its columns tell.

use std::rc::Rc;

use serde_json::{Map, Value as Json};

use super::header::Header;
use super::{Reading, Row};
use crate::kinds::printed::fields::{self, set};
use crate::kinds::printed::table::{self, Cells, Certainty};
use crate::kinds::{self, Kind, custom};
use crate::read::{Hint, shape};

/// Columns that become the object's own fields on any kind.
const METADATA_COLUMNS: [&str; 4] = ["NAME", "NAMESPACE", "AGE", "LABELS"];

/// What a table's rows are taken for.
pub enum Identity {
    Certain(Rc<Kind>),
    /// By columns that other kinds print too. Its first row may still disprove it.
    Guessed(Rc<Kind>),
}

/// Asks the columns, the command line and the file's name, in that order. `None` for a table of another program.
pub fn identify(header: &Header, reading: &Reading) -> Option<Identity> {
    let columns: Vec<&str> = header.names().collect();
    let hinted = reading.hint.kind.clone().filter(|kind| !kind.is(kinds::EVENT));
    match (table::kind_of(&columns), hinted) {
        (Some((kind, Certainty::Sure)), _) => Some(Identity::Certain(kind)),
        // Pods never print such columns, so a hint at them is left over from earlier output.
        (Some((kind, _)), Some(hinted)) if hinted.is(kinds::POD) => Some(Identity::Guessed(kind)),
        (_, Some(hinted)) => Some(Identity::Certain(hinted)),
        (likely, None) => match (kind_of_file(&columns, reading).or_else(|| custom::by_columns(&columns)), likely) {
            (Some(named), _) => Some(Identity::Certain(named)),
            (None, Some((kind, _))) => Some(Identity::Guessed(kind)),
            (None, None) => header.is_kubectl_like().then(|| Identity::Certain(unknown_kind(header))),
        },
    }
}

/// The kind that the file is named after, unless we know that it prints other columns.
fn kind_of_file(columns: &[&str], reading: &Reading) -> Option<Rc<Kind>> {
    let kind = shape::kind_of_file(&reading.file.path)?;
    let form = kind.table_form();
    (form.signatures.is_empty() || form.is_printed_as(columns)).then_some(kind)
}

pub fn unknown_kind(header: &Header) -> Rc<Kind> {
    Kind::unknown(header.names().filter(|name| !matches!(*name, "NAMESPACE" | "LABELS")))
}

pub fn from_cells(cells: &Cells, header: &Header, table_kind: &Rc<Kind>, hint: &Hint) -> Option<Row> {
    let printed_name = fields::first_word(cells.get("NAME")?);
    // Where a command asks for several kinds, each name has its kind before it.
    let mut namespace = cells.get("NAMESPACE").or(hint.namespace.as_deref());
    let (kind, name) = match printed_name.split_once('/') {
        // `argocd app list` puts an application's own namespace there, and its destination under NAMESPACE.
        own if header.has("SYNCPOLICY") => {
            namespace = own.map(|(namespace, _)| namespace);
            (table_kind.clone(), own.map_or(printed_name, |(_, name)| name))
        }
        Some((word, name))
            if word.contains('.') || Kind::from_word(word).is_some() || custom::spelling(word).is_some() =>
        {
            (Kind::from_any_word(word), name)
        }
        _ => (table_kind.clone(), printed_name),
    };
    let mut object = fields::object(&kind, namespace, name);
    kind.table_form().fill(cells, &mut object);
    let columns = as_printed(cells, header, &kind);
    if !columns.is_empty() {
        set(&mut object, "^.columns", columns);
    }
    Some(Row { kind, object })
}

/// The cells under their titles, so that nothing is lost of a column that fills no field.
fn as_printed(cells: &Cells, header: &Header, kind: &Kind) -> Map<String, Json> {
    let mut columns = Map::new();
    for (heading, cell) in header.headings.iter().zip(&cells.0) {
        // A pod's own columns are all shown in their places, and pods are too many to keep them twice.
        let is_shown = kind.is(kinds::POD) && kind.table_form().content(cell.column).is_some();
        if is_shown || METADATA_COLUMNS.contains(&cell.column) {
            continue;
        }
        let mut title = heading.title.clone();
        while columns.contains_key(&title) {
            title.push('\'');
        }
        columns.insert(title, cell.text.into());
    }
    columns
}
