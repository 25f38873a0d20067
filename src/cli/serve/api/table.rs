//! The parts of a `Table`, which kubectl prints as they are.

use serde_json::{Value as Json, json};

use super::Api;
use super::entry::Entry;
use crate::kinds::columns::{Cell, Column, Content, Subject, Visibility};

pub fn definitions(columns: &[Column]) -> Json {
    let definition = |column: &Column| {
        json!({
            "name": column.title,
            "type": if column.content == Content::Number { "integer" } else { "string" },
            // By this kubectl knows where to put `pod/` when it prints several kinds.
            "format": if column.content == Content::Name { "name" } else { "" },
            "description": "",
            "priority": u8::from(column.visibility == Visibility::Wide),
        })
    };
    columns.iter().map(definition).collect()
}

pub fn row(api: &Api, columns: &[Column], entry: &Entry) -> Json {
    let bare = Subject::bare(entry.root(), entry.form);
    let known = entry.item.map_or(bare, |item| api.engine.analysis.kubectl_subject(item));
    let subject =
        Subject { root: entry.root(), minor_version: api.version.as_ref().map(|version| version.minor), ..known };
    let cell = |column: &Column| match column.cell(&subject) {
        Cell::Number(number) => Json::from(number),
        other => other.text().into(),
    };
    Json::from_iter([("cells", columns.iter().map(cell).collect::<Json>())])
}
