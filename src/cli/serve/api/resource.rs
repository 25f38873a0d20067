//! The kinds that are served, under the names that a cluster gives them.

use std::cell::OnceCell;
use std::rc::Rc;

use itertools::Itertools;

use super::entry::{self, Entry};
use super::{Api, events};
use crate::kinds::columns::Column;
use crate::kinds::{self, Kind, KindId};
use crate::link::{Dump, Object};
use crate::model::schema;
use crate::model::tree::Value;
use crate::query::Analysis;

/// Built-in kinds that are only ever sent, and never stored.
const UNSTORED_ENDINGS: [&str; 5] = ["Review", "Binding", "Eviction", "Scale", "TokenRequest"];
const STORED_BINDINGS: [&str; 3] = ["RoleBinding", "ClusterRoleBinding", "ValidatingAdmissionPolicyBinding"];

/// What `kubectl get all` lists. OpenShift adds the last four.
const IN_ALL: [KindId; 14] = [
    kinds::POD,
    kinds::REPLICATION_CONTROLLER,
    kinds::SERVICE,
    kinds::DAEMON_SET,
    kinds::DEPLOYMENT,
    kinds::REPLICA_SET,
    kinds::STATEFUL_SET,
    kinds::HORIZONTAL_POD_AUTOSCALER,
    kinds::CRON_JOB,
    kinds::JOB,
    kinds::DEPLOYMENT_CONFIG,
    kinds::BUILD_CONFIG,
    kinds::IMAGE_STREAM,
    kinds::ROUTE,
];

/// The version of a custom kind that a table names without one.
const ASSUMED_VERSION: &str = "v1";

pub struct Resource {
    pub kind: Rc<Kind>,
    pub group: String,
    pub version: String,
    /// The kind's name as its CRD spells it. A table prints it in lower case.
    pub kind_name: String,
    pub plural: String,
    pub short_names: Vec<String>,
    pub categories: Vec<String>,
    pub is_namespaced: bool,
    /// Whether the dump holds any object of it.
    pub is_held: bool,
    entries: OnceCell<Vec<Entry>>,
    columns: OnceCell<Vec<Column>>,
}

pub fn api_version(group: &str, version: &str) -> String {
    if group.is_empty() { version.into() } else { format!("{group}/{version}") }
}

/// The built-in kinds, those that the dump holds objects of, and those that it holds a CRD of.
pub fn all(analysis: &Analysis) -> Vec<Resource> {
    let dump = &analysis.dump;
    let examples = dump.objects.iter().filter(|object| entry::is_served(object)).unique_by(|object| object.kind.id());
    let held = examples.map(|example| example.kind.clone());
    let built_in = schema::kinds().filter(|(_, name)| is_stored(name)).map(|(_, name)| Kind::named(name));
    let defined = dump.stated(kinds::CUSTOM_RESOURCE_DEFINITION).filter_map(defined_kind);
    let kinds = held.chain(built_in).chain(defined).unique_by(|kind| kind.id());
    let mut resources: Vec<Resource> = kinds.map(|kind| Resource::new(analysis, kind)).collect();
    let events = Resource::new(analysis, Kind::of(kinds::EVENT));
    resources.push(Resource { group: events::GROUP.into(), short_names: Vec::new(), ..events });
    resources.sort_by_cached_key(|resource| {
        let rank = (!resource.group.is_empty(), !resource.kind.is_built_in());
        (rank, resource.group.clone(), resource.plural.clone(), !resource.is_held)
    });
    resources.into_iter().unique_by(Resource::full_name).collect()
}

fn is_stored(name: &str) -> bool {
    STORED_BINDINGS.contains(&name) || !UNSTORED_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn defined_kind(definition: &Object) -> Option<Rc<Kind>> {
    let version = stored_version(definition.root()).unwrap_or(ASSUMED_VERSION);
    let api_version = api_version(definition.at("spec.group").non_empty()?, version);
    Some(Kind::new(&api_version, definition.at("spec.names.kind").non_empty()?))
}

fn stored_version(definition: Value<'_>) -> Option<&str> {
    definition.at("spec.versions").find("storage", "true").get("name").or(definition.at("spec.version")).non_empty()
}

fn holds(dump: &Dump, kind: &Kind) -> bool {
    match kind.id() {
        kinds::EVENT => !dump.events.is_empty(),
        kinds::NAMESPACE if !entry::namespaces(dump).is_empty() => true,
        id => dump.all(id).any(entry::is_served),
    }
}

impl Resource {
    fn new(analysis: &Analysis, kind: Rc<Kind>) -> Self {
        let dump = &analysis.dump;
        let definition = analysis.definition_of(&kind).map_or(Value::default(), Object::root);
        let names = definition.at("spec.names");
        let texts = |key| names.each(key).map(Value::text);
        let is_held = holds(dump, &kind);
        // `get all` would otherwise warn of each kind that was not collected.
        let in_all = (is_held && IN_ALL.contains(&kind.id())).then_some("all");
        Self {
            group: definition.at("spec.group").non_empty().unwrap_or(kind.group()).into(),
            version: own_version(&kind).or(stored_version(definition)).unwrap_or(ASSUMED_VERSION).into(),
            kind_name: names.get("kind").non_empty().unwrap_or(&kind.name).into(),
            plural: names.get("plural").non_empty().map_or_else(|| kind.plural(), String::from),
            short_names: texts("shortNames")
                .chain(kind.short_names().iter().copied())
                .unique()
                .map(String::from)
                .collect(),
            categories: texts("categories").chain(in_all).unique().map(String::from).collect(),
            is_namespaced: match definition.at("spec.scope").non_empty() {
                Some(scope) => scope == "Namespaced",
                None if kind.is_known() => !kind.is_cluster_scoped(),
                None => dump.stated(kind.id()).any(|object| !object.namespace.is_empty()),
            },
            is_held,
            kind,
            entries: OnceCell::new(),
            columns: OnceCell::new(),
        }
    }

    pub fn api_version(&self) -> String {
        api_version(&self.group, &self.version)
    }

    /// `pods`, `deployments.apps`.
    pub fn full_name(&self) -> String {
        if self.group.is_empty() { self.plural.clone() } else { format!("{}.{}", self.plural, self.group) }
    }

    /// In the order of a real server.
    pub fn entries(&self, api: &Api) -> &[Entry] {
        self.entries.get_or_init(|| entry::all(api, self))
    }

    pub fn columns(&self, api: &Api) -> &[Column] {
        self.columns.get_or_init(|| api.engine.analysis.kubectl_columns(&self.kind))
    }
}

/// `None` where the form does not tell it, or the kind has since left its group, as those of `extensions` have.
fn own_version(kind: &Kind) -> Option<&str> {
    let (group, version) = kind.api_version.rsplit_once('/').unwrap_or(("", &kind.api_version));
    (kind.is_exact() && group == kind.group()).then_some(version)
}
