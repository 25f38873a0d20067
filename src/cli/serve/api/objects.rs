//! Get, list and watch.

use std::collections::BTreeSet;
use std::io;
use std::iter::once;
use std::rc::Rc;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::entry::{self, Entry};
use super::request::Rendering;
use super::resource::Resource;
use super::selection::Selection;
use super::{Api, Refusal, Reply, Request, Target, table};
use crate::api::choices::Secrets;
use crate::kinds;
use crate::kinds::printed::fields::set;
use crate::model::form::Form;
use crate::model::tree::Tree;
use crate::model::words;
use crate::report::export;

/// A dump never changes, so every list is of one version.
const RESOURCE_VERSION: &str = "1";
const CHUNK_BYTES: usize = 32 << 10;
/// A real server ends a watch too, and its client then asks again.
const LONGEST_WATCH: Duration = Duration::from_secs(24 * 60 * 60);
const ENDPOINTS_DEPRECATED_SINCE: u32 = 33;

/// Turns entries into what one client asked for.
struct Presenter {
    api: Rc<Api>,
    resource: Rc<Resource>,
    api_version: String,
    rendering: Rendering,
    /// That of `meta.k8s.io`, with its group.
    meta_version: String,
    /// What a table's row carries of its object.
    in_rows: Option<Rendering>,
}

pub fn answer(api: &Rc<Api>, target: &Target, request: &Request) -> Result<Reply, Refusal> {
    let (rendering, version) = request.rendering()?;
    let presenter = Presenter {
        api: api.clone(),
        resource: target.resource.clone(),
        api_version: target.api_version.clone(),
        rendering,
        meta_version: format!("meta.k8s.io/{version}"),
        in_rows: match request.text("includeObject") {
            "None" => None,
            "Object" => Some(Rendering::Whole),
            _ => Some(Rendering::Metadata),
        },
    };
    match target.name {
        Some(name) if !request.flag("watch") => get(&presenter, target.namespace.unwrap_or(""), name),
        _ => list(presenter, &Selection::parse(api, target, request)?, request),
    }
}

fn get(presenter: &Presenter, namespace: &str, name: &str) -> Result<Reply, Refusal> {
    let Presenter { api, resource, .. } = presenter;
    let entry = entry::find(api, resource, namespace, name).ok_or_else(|| Refusal::no_such_object(resource, name))?;
    let mut object = presenter.alone(&entry);
    if presenter.rendering == Rendering::Whole {
        set(&mut object, "metadata.managedFields", entry.managed_fields(api));
    }
    Ok(Reply { warnings: presenter.warnings(&[entry]), ..Reply::json(&object) })
}

/// The entries of one answer. They share their trees with the dump.
#[derive(Default)]
struct Page {
    entries: Vec<Entry>,
    /// The position at which the next page starts.
    next: Option<usize>,
    /// How many were left out because the dump does not tell whether they match.
    undecided: usize,
}

fn page(entries: &[Entry], selection: &Selection, start: usize, limit: Option<usize>) -> Page {
    let mut page = Page::default();
    for (position, entry) in entries.iter().enumerate().skip(start) {
        match selection.takes(entry) {
            Some(true) if Some(page.entries.len()) == limit => return Page { next: Some(position), ..page },
            Some(true) => page.entries.push(entry.clone()),
            Some(false) => {}
            None => page.undecided += 1,
        }
    }
    page
}

fn list(presenter: Presenter, selection: &Selection, request: &Request) -> Result<Reply, Refusal> {
    let is_watch = request.flag("watch");
    let limit = request.number("limit")?.filter(|limit| *limit > 0 && !is_watch);
    let start = request.number("continue")?.unwrap_or(0);
    let page = page(presenter.resource.entries(&presenter.api), selection, start, limit);
    let mut warnings = presenter.warnings(&page.entries);
    if page.undecided > 0 {
        let objects = words::count(page.undecided, "object");
        warnings.push(format!("Left out: {objects} for which the dump does not hold the selected labels or fields."));
    }
    let reply = if is_watch { watch(presenter, page.entries, request)? } else { listed(presenter, page) };
    Ok(Reply { warnings, ..reply })
}

fn listed(presenter: Presenter, page: Page) -> Reply {
    let mut metadata = json!({ "resourceVersion": RESOURCE_VERSION });
    set(&mut metadata, "continue", page.next.map(|next| next.to_string()));
    let (mut head, key) = presenter.empty_list();
    head["metadata"] = metadata;
    let head = head.to_string();
    let opening = format!("{},\"{key}\":[", head.strip_suffix('}').unwrap_or(&head));
    let items = in_chunks(page.entries, b",", move |entry| presenter.item(entry));
    Reply::streamed(once(Ok(opening.into())).chain(items).chain(once(Ok("]}\n".into()))))
}

/// Tells what is there, where the client asks for that, and then stays quiet.
fn watch(presenter: Presenter, mut entries: Vec<Entry>, request: &Request) -> Result<Reply, Refusal> {
    let wants_bookmark = request.flag("sendInitialEvents");
    let starts_afresh =
        matches!(request.text("resourceVersion"), "" | "0") && request.text("sendInitialEvents").is_empty();
    if !wants_bookmark && !starts_afresh {
        entries.clear();
    }
    let mut ending = if entries.is_empty() { String::new() } else { "\n".into() };
    if wants_bookmark {
        let metadata =
            json!({ "resourceVersion": RESOURCE_VERSION, "annotations": { "k8s.io/initial-events-end": "true" } });
        let tree = Tree::from_json(&json!({ "metadata": metadata }));
        let object = presenter.alone(&Entry { item: None, tree, form: Form::Inferred });
        ending += &format!("{}\n", json!({ "type": "BOOKMARK", "object": object }));
    }
    let seconds = request.number("timeoutSeconds")?.filter(|seconds| *seconds > 0);
    let events = in_chunks(entries, b"\n", move |entry| json!({ "type": "ADDED", "object": presenter.alone(entry) }));
    let stays_open = Some(seconds.map_or(LONGEST_WATCH, Duration::from_secs).min(LONGEST_WATCH));
    Ok(Reply { stays_open, ..Reply::streamed(events.chain(once(Ok(ending.into())))) })
}

/// Only one chunk's worth of JSON is ever held.
fn in_chunks(
    entries: Vec<Entry>,
    separator: &'static [u8],
    present: impl Fn(&Entry) -> Json,
) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut rest = entries.into_iter().enumerate();
    std::iter::from_fn(move || {
        let mut chunk = Vec::new();
        while chunk.len() < CHUNK_BYTES
            && let Some((position, entry)) = rest.next()
        {
            if position > 0 {
                chunk.extend(separator);
            }
            if let Err(error) = serde_json::to_writer(&mut chunk, &present(&entry)) {
                return Some(Err(error.into()));
            }
        }
        (!chunk.is_empty()).then_some(Ok(chunk))
    })
}

impl Presenter {
    /// A list without its items, and the key under which they go.
    fn empty_list(&self) -> (Json, &'static str) {
        let Self { api, resource, api_version, meta_version, .. } = self;
        match self.rendering {
            Rendering::Whole => {
                (json!({ "kind": format!("{}List", resource.kind_name), "apiVersion": api_version }), "items")
            }
            Rendering::Metadata => {
                (json!({ "kind": "PartialObjectMetadataList", "apiVersion": meta_version }), "items")
            }
            Rendering::Table => {
                let definitions = table::definitions(resource.columns(api));
                (json!({ "kind": "Table", "apiVersion": meta_version, "columnDefinitions": definitions }), "rows")
            }
        }
    }

    fn item(&self, entry: &Entry) -> Json {
        self.rendered(entry, self.rendering)
    }

    fn rendered(&self, entry: &Entry, rendering: Rendering) -> Json {
        match rendering {
            Rendering::Whole => entry.to_json(&self.resource, &self.api_version),
            Rendering::Metadata => {
                let mut partial = json!({ "kind": "PartialObjectMetadata", "apiVersion": self.meta_version });
                partial["metadata"] = entry.metadata();
                partial
            }
            Rendering::Table => {
                let mut row = table::row(&self.api, self.resource.columns(&self.api), entry);
                set(&mut row, "object", self.in_rows.map(|rendering| self.rendered(entry, rendering)));
                row
            }
        }
    }

    /// One object outside any list. As a table, it has one row.
    fn alone(&self, entry: &Entry) -> Json {
        if self.rendering != Rendering::Table {
            return self.item(entry);
        }
        let (mut table, key) = self.empty_list();
        table["metadata"] = json!({ "resourceVersion": RESOURCE_VERSION });
        table[key] = Json::Array(vec![self.item(entry)]);
        table
    }

    /// Where the answer is not what the cluster would have said.
    fn warnings(&self, entries: &[Entry]) -> Vec<String> {
        let Self { api, resource, .. } = self;
        let mut warnings = Vec::new();
        if resource.kind.is(kinds::ENDPOINTS)
            && api.version.as_ref().is_some_and(|it| it.minor >= ENDPOINTS_DEPRECATED_SINCE)
        {
            warnings.push("v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice".into());
        }
        // A table is asked for by name, while `describe` also lists kinds that the user never thought of.
        if self.rendering == Rendering::Table {
            let unheld =
                format!("The dump holds no {} at all. They may not have been collected.", resource.full_name());
            warnings.extend((!resource.is_held).then_some(unheld));
            return warnings;
        }
        let forms: BTreeSet<Form> = entries.iter().map(|entry| entry.form).filter(|form| !form.is_complete()).collect();
        let inferred = "Only named in the dump, which holds no record of it.";
        warnings.extend(
            forms
                .into_iter()
                .map(|form| format!("{}: {}", resource.kind_name, export::caveat(form).unwrap_or(inferred))),
        );
        if !entries.is_empty() && resource.kind.is(kinds::SECRET) && api.secrets == Secrets::Hidden {
            warnings
                .push("Each value of a Secret reads (hidden), unless dumpscope serve is given --show-secrets.".into());
        }
        if !entries.is_empty() && self.api_version != resource.api_version() {
            let (own, asked) = (resource.api_version(), &self.api_version);
            warnings.push(format!(
                "The dump holds {} as {own}. Their fields are not converted to {asked}.",
                resource.plural
            ));
        }
        warnings
    }
}
