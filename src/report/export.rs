//! Objects as clean YAML or JSON.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

use super::yaml;
use crate::api::choices::{ManagedFields, Secrets};
use crate::api::view::{Format, Yaml};
use crate::model::form::{Form, PRINTED};
use crate::model::tree::Tree;
use crate::privacy::secrets;
use crate::query::{Analysis, Item};
use crate::read::record::Record;

/// Reads a trimmed record's whole item again from its origin.
pub type Reread<'a> = &'a dyn Fn(&Record) -> Option<Tree>;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub managed_fields: ManagedFields,
    pub secrets: Secrets,
    pub reread: Reread<'a>,
}

fn parts(analysis: &Analysis, item: Item) -> Option<(&Record, &Tree)> {
    let dump = &analysis.dump;
    match item {
        Item::Object(id) => Some((dump.record(*dump[id].records.first()?), &dump[id].tree)),
        Item::Event(id) => Some((dump.record(dump[id].record), &dump[id].tree)),
    }
}

fn to_json(analysis: &Analysis, item: Item, options: Options) -> Option<(Json, &'static str)> {
    let (record, tree) = parts(analysis, item)?;
    let whole =
        (options.managed_fields == ManagedFields::Kept && record.trimmed).then(|| (options.reread)(record)).flatten();
    let tree = match (whole, &record.secret) {
        (Some(whole), Some(_)) if options.secrets == Secrets::Hidden => {
            secrets::concealed(&whole, record.is_secret()).unwrap_or(whole)
        }
        (Some(whole), _) => whole,
        (None, Some(secret)) if options.secrets == Secrets::Shown => Tree::clone(secret),
        (None, _) => tree.clone(),
    };
    let Json::Object(mut fields) = tree.root().to_json() else { return None };
    fields.remove(PRINTED);
    fields.insert("kind".into(), json!(&*record.kind.name));
    fields.extend(record.kind.is_exact().then(|| ("apiVersion".into(), json!(&*record.kind.api_version))));
    if let Json::Object(metadata) = fields.entry("metadata").or_insert(json!({})) {
        metadata.retain(|key, _| key != "managedFields" || options.managed_fields == ManagedFields::Kept);
        if !metadata.contains_key("name") {
            metadata.entry("generateName").or_insert(format!("{}.", analysis.object(item).name).into());
        }
    }
    let mark = match record.form {
        Form::Rebuilt => "# Rebuilt from text that had lost its line breaks.\n",
        Form::Described => "# Rebuilt from `describe` text, which does not carry every field.\n",
        Form::Row => "# Rebuilt from a table's row, which carries few fields.\n",
        Form::Cut => "# From text that was cut short. Its end may be missing.\n",
        Form::Whole | Form::Inferred => "",
    };
    Some((fields.into(), mark))
}

/// Every object and event that the dump holds, in the order of the files.
pub fn everything(analysis: &Analysis) -> Vec<Item> {
    let objects = analysis.dump.objects.iter().map(|object| Item::Object(object.id));
    let mut items: Vec<Item> = objects.chain(analysis.dump.events.iter().map(|event| Item::Event(event.id))).collect();
    items
        .sort_by_cached_key(|item| parts(analysis, *item).map(|(record, _)| (record.origin.file, record.origin.start)));
    items
}

/// Writes one `kind: List`, an item at a time. Inferred objects are left out.
pub fn write(
    analysis: &Analysis,
    items: &[Item],
    format: Format,
    options: Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut items = items.iter().filter_map(|item| to_json(analysis, *item, options)).enumerate().peekable();
    if format != Format::Json {
        writeln!(out, "apiVersion: v1\nitems:{}", if items.peek().is_none() { " []" } else { "" })?;
        items.try_for_each(|(_, (item, mark))| write!(out, "{mark}{}", yaml::write(&Json::Array(vec![item]))))?;
        return writeln!(out, "kind: List");
    }
    write!(out, "{{\n  \"apiVersion\": \"v1\",\n  \"items\": [")?;
    for (index, (item, _)) in items {
        write!(out, "{}\n    {}", if index == 0 { "" } else { "," }, format!("{item:#}").replace('\n', "\n    "))?;
    }
    writeln!(out, "\n  ],\n  \"kind\": \"List\"\n}}")
}

pub fn view(analysis: &Analysis, item: Item, options: Options) -> Option<Yaml> {
    let (mut json, mark) = to_json(analysis, item, options)?;
    let clean = format!("{mark}{}", yaml::write(&json));
    for annotation in json
        .pointer_mut("/metadata/annotations")
        .and_then(Json::as_object_mut)
        .into_iter()
        .flat_map(|all| all.values_mut())
    {
        let parsed = annotation
            .as_str()
            .filter(|text| text.len() > 40 && text.starts_with(['{', '[']))
            .and_then(|text| text.parse::<Json>().ok());
        *annotation = parsed.map_or_else(|| annotation.take(), |parsed| format!("{parsed:#}").into());
    }
    let (record, _) = parts(analysis, item)?;
    let has_managed_fields = record.trimmed || record.root().at("metadata.managedFields").exists();
    Some(Yaml { shown: format!("{mark}{}", yaml::write(&json)), clean, has_managed_fields })
}
