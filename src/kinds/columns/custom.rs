//! The printer columns of a CustomResourceDefinition.

use super::{Cell, Column, Content, Source, Subject, Visibility};
use crate::model::json_path::JsonPath;
use crate::model::tree::{Tag, Value};

const CREATION: &str = ".metadata.creationTimestamp";

pub(super) struct CustomColumn {
    /// `None` where it cannot be read.
    path: Option<JsonPath>,
    is_date: bool,
    is_own_age: bool,
}

pub(super) fn columns(definition: Value, api_version: &str) -> Vec<Column> {
    let versions = definition.at("spec.versions");
    let name = api_version.rsplit('/').next().unwrap_or("");
    let version = versions.find("name", name).or(versions.find("storage", "true"));
    // In apiextensions.k8s.io/v1beta1, all versions may share their columns.
    let stated = version.get("additionalPrinterColumns").or(definition.at("spec.additionalPrinterColumns"));
    stated.children().map(column).collect()
}

fn column(stated: Value) -> Column {
    let path = stated.get("jsonPath").or(stated.get("JSONPath")).text();
    let is_date = stated.text_at("type") == "date";
    let is_own_age = is_date && path == CREATION;
    Column {
        title: stated.text_at("name").into(),
        visibility: if stated.get("priority").integer() > Some(0) { Visibility::Wide } else { Visibility::Always },
        content: match stated.text_at("type") {
            "integer" => Content::Number,
            _ if is_own_age => Content::Age,
            _ => Content::Text,
        },
        source: Source::Custom(CustomColumn { path: JsonPath::parse(path).ok(), is_date, is_own_age }),
    }
}

impl CustomColumn {
    /// The server prints only the first of several values.
    pub fn cell<'a>(&self, subject: &Subject<'a>) -> Cell<'a> {
        if self.is_own_age {
            return subject.age.map_or(Cell::Unknown, Cell::Age);
        }
        let Some(path) = &self.path else { return Cell::Unknown };
        let Some(value) = path.find(subject.root).first().copied() else { return Cell::Unset("") };
        match value.tag() {
            _ if self.is_date => subject.since(value.time()),
            Tag::Map | Tag::List => Cell::Text(value.to_json().to_string().into()),
            Tag::Number => value.text().parse().map_or(Cell::Text(value.text().into()), Cell::Number),
            _ => Cell::Text(value.text().into()),
        }
    }
}
