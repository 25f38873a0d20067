//! Objects as clean YAML or JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::RangeInclusive;

use itertools::Itertools;
use serde_json::{Map, Value as Json, json};

use super::{escape, yaml, yaml_path};
use crate::api::choices::{ManagedFields, Secrets};
use crate::api::view::{Format, Yaml};
use crate::model::form::{Form, PRINTED, PRINTED_ANNOTATION};
use crate::model::tree::Tree;
use crate::model::words;
use crate::privacy::secrets::{self, Holder};
use crate::query::{Analysis, Item};
use crate::read::record::Record;

/// On a JSON List, which has no comments: the items that were rebuilt, and how many were left out.
const REBUILT_ANNOTATION: &str = "dumpscope/rebuilt";
const LEFT_OUT_ANNOTATION: &str = "dumpscope/left-out";

/// JSON in an annotation is easy to read on one line up to this length.
const SHORT_JSON_BYTES: usize = 40;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub managed_fields: ManagedFields,
    pub secrets: Secrets,
    /// Reads a trimmed record's whole item again from its origin.
    pub reread: &'a dyn Fn(&Record) -> Option<Tree>,
}

/// An object or an event that the dump holds a record of.
struct Stated<'a> {
    record: &'a Record,
    /// The record's tree, with what other records add to it.
    merged: &'a Tree,
    /// The object's name, or for an event that of the object that it is about.
    name: &'a str,
}

impl<'a> Stated<'a> {
    /// `None` for an inferred object.
    fn of(analysis: &'a Analysis, item: Item) -> Option<Self> {
        let dump = &analysis.dump;
        let (record, merged) = match item {
            Item::Object(id) => (*dump[id].records.first()?, &dump[id].tree),
            Item::Event(id) => (dump[id].record, &dump[id].tree),
        };
        Some(Self { record: dump.record(record), merged, name: &analysis.object(item).name })
    }

    fn tree(&self, options: Options) -> Tree {
        let needs_rereading = self.record.trimmed && options.managed_fields == ManagedFields::Kept;
        let whole = if needs_rereading { (options.reread)(self.record) } else { None };
        match (whole, options.secrets) {
            (Some(whole), Secrets::Hidden) if self.record.secret.is_some() => {
                secrets::concealed(&whole, Holder::of(self.record)).unwrap_or(whole)
            }
            (Some(whole), _) => whole,
            (None, Secrets::Shown) => self.record.secret.as_deref().unwrap_or(self.merged).clone(),
            (None, Secrets::Hidden) => self.merged.clone(),
        }
    }

    fn to_json(&self, options: Options) -> Json {
        let Json::Object(mut fields) = self.tree(options).root().to_json() else { return json!({}) };
        let printed = fields.remove(PRINTED).filter(|_| self.record.form == Form::Row);
        let kind = &self.record.kind;
        fields.insert("kind".into(), json!(&*kind.name));
        if kind.is_exact() {
            fields.insert("apiVersion".into(), json!(&*kind.api_version));
        }
        if let Some(metadata) = mapping_at(&mut fields, "metadata") {
            if options.managed_fields == ManagedFields::Omitted {
                metadata.remove("managedFields");
            }
            // A printed event has no name, and this is how the API server would make one.
            if !metadata.contains_key("name") {
                metadata.entry("generateName").or_insert(format!("{}.", self.name).into());
            }
            if let Some(printed) = printed
                && let Some(annotations) = mapping_at(metadata, "annotations")
            {
                annotations.insert(PRINTED_ANNOTATION.into(), printed.to_string().into());
            }
        }
        fields.into()
    }

    /// The YAML comment that goes above it; empty where it is as the cluster gave it.
    fn comment(&self) -> String {
        caveat(self.record.form).map_or(String::new(), |caveat| format!("# {caveat}\n"))
    }
}

/// The mapping under a key, which is added where it is missing.
fn mapping_at<'a>(parent: &'a mut Map<String, Json>, key: &str) -> Option<&'a mut Map<String, Json>> {
    parent.entry(key).or_insert(json!({})).as_object_mut()
}

pub fn caveat(form: Form) -> Option<&'static str> {
    match form {
        Form::Rebuilt => Some("Rebuilt from text that had lost its line breaks."),
        Form::Described => Some("Rebuilt from `describe` text, which does not carry every field."),
        Form::Row => Some("Rebuilt from a table's row, which carries few fields."),
        Form::Fragment => Some("From a fragment. Only a part of its status is known."),
        Form::Cut => Some("From text that was cut short. Its end may be missing."),
        Form::Whole | Form::Inferred => None,
    }
}

/// Every object and event that the dump holds a record of, in the order of the files.
pub fn everything(analysis: &Analysis) -> Vec<Item> {
    let objects = analysis.dump.objects.iter().map(|object| Item::Object(object.id));
    let events = analysis.dump.events.iter().map(|event| Item::Event(event.id));
    let mut located = Vec::new();
    for item in objects.chain(events) {
        if let Some(stated) = Stated::of(analysis, item) {
            located.push((stated.record.origin, item));
        }
    }
    located.sort_by_key(|(origin, _)| (origin.file, origin.start));
    located.into_iter().map(|(_, item)| item).collect()
}

/// Writes one `kind: List`, an item at a time. Inferred objects are left out, and the List says so.
pub fn write(
    analysis: &Analysis,
    items: &[Item],
    format: Format,
    options: Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let stated: Vec<Stated> = items.iter().filter_map(|item| Stated::of(analysis, *item)).collect();
    let left_out = left_out_note(items.len() - stated.len());
    if format == Format::Json {
        write_json(&stated, left_out, options, out)
    } else {
        write_yaml(&stated, left_out, options, out)
    }
}

fn left_out_note(inferred: usize) -> Option<String> {
    let counted = words::count(inferred, "inferred object");
    (inferred > 0).then(|| format!("Left out: {counted}, which the dump names but holds no record of."))
}

fn write_yaml(items: &[Stated], left_out: Option<String>, options: Options, out: &mut dyn Write) -> io::Result<()> {
    if let Some(note) = left_out {
        writeln!(out, "# {note}")?;
    }
    writeln!(out, "apiVersion: v1\nitems:{}", if items.is_empty() { " []" } else { "" })?;
    for item in items {
        write!(out, "{}{}", item.comment(), yaml::write(&Json::Array(vec![item.to_json(options)])))?;
    }
    writeln!(out, "kind: List")
}

fn write_json(items: &[Stated], left_out: Option<String>, options: Options, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\n  \"apiVersion\": \"v1\",\n  \"items\": [")?;
    for (index, item) in items.iter().enumerate() {
        let comma = if index == 0 { "" } else { "," };
        write!(out, "{comma}\n    {}", escape::pretty_json(&item.to_json(options))?.replace('\n', "\n    "))?;
    }
    write!(out, "\n  ],\n  \"kind\": \"List\"")?;
    let mut annotations = BTreeMap::new();
    for (key, note) in [(REBUILT_ANNOTATION, rebuilt_note(items)), (LEFT_OUT_ANNOTATION, left_out)] {
        if let Some(note) = note {
            annotations.insert(key, note);
        }
    }
    if !annotations.is_empty() {
        let metadata = escape::pretty_json(&json!({ "annotations": annotations }))?;
        write!(out, ",\n  \"metadata\": {}", metadata.replace('\n', "\n  "))?;
    }
    writeln!(out, "\n}}")
}

/// A line for each caveat, with the indexes of its items: `items[0-4,7]: Rebuilt from…`.
fn rebuilt_note(items: &[Stated]) -> Option<String> {
    let mut runs_by_caveat = BTreeMap::<&str, Vec<RangeInclusive<usize>>>::new();
    for (index, item) in items.iter().enumerate() {
        let Some(caveat) = caveat(item.record.form) else { continue };
        let runs = runs_by_caveat.entry(caveat).or_default();
        match runs.last_mut() {
            Some(run) if run.end() + 1 == index => *run = *run.start()..=index,
            _ => runs.push(index..=index),
        }
    }
    let mut lines = Vec::new();
    for (caveat, runs) in runs_by_caveat {
        let indexes = runs.iter().map(|run| [run.start(), run.end()].into_iter().dedup().join("-")).join(",");
        lines.push(format!("items[{indexes}]: {caveat}"));
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// One object for the page.
pub fn view(analysis: &Analysis, item: Item, options: Options) -> Option<Yaml> {
    let stated = Stated::of(analysis, item)?;
    let mut json = stated.to_json(options);
    let clean = stated.comment() + &yaml::write(&json);
    spread_json_annotations(&mut json);
    Some(Yaml {
        shown: stated.comment() + &yaml::write(&json),
        to_save: clean,
        has_managed_fields: stated.record.trimmed || stated.record.root().at("metadata.managedFields").exists(),
    })
}

/// The JSONPath of the field on a line of [`Yaml::shown`], from 0.
pub fn path_at_line(analysis: &Analysis, item: Item, options: Options, line: usize) -> Option<String> {
    let stated = Stated::of(analysis, item)?;
    let mut json = stated.to_json(options);
    spread_json_annotations(&mut json);
    yaml_path::at_line(&json, line.checked_sub(stated.comment().lines().count())?)
}

fn spread_json_annotations(object: &mut Json) {
    let Some(Json::Object(annotations)) = object.pointer_mut("/metadata/annotations") else { return };
    for annotation in annotations.values_mut() {
        if let Json::String(text) = annotation
            && text.len() > SHORT_JSON_BYTES
            && text.starts_with(['{', '['])
            && let Ok(parsed) = text.parse::<Json>()
        {
            *text = format!("{parsed:#}");
        }
    }
}
