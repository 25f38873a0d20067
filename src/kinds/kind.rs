//! The kind of one record, as its form spelled it.

use std::rc::Rc;

use super::description::{ANY_KIND, Description, Role, Scope};
use super::printed::described::DescribedForm;
use super::printed::table::TableForm;
use super::reference::{Backend, Reference, Relation};
use super::{KindId, SERVICE, catalog, custom};
use crate::model::tree::Value;
use crate::model::{schema, words};

/// These groups serve the same objects as another group does, or once did.
const ALIAS_GROUPS: [&str; 2] = ["extensions", "events.k8s.io"];

const UNKNOWN_NAME: &str = "Unknown";

#[derive(Debug)]
pub struct Kind {
    /// Empty where the form does not tell it and the kind is not a known one.
    pub api_version: Box<str>,
    pub name: Box<str>,
    id: KindId,
    description: Option<&'static Description>,
}

impl Kind {
    pub fn new(api_version: &str, name: &str) -> Rc<Self> {
        let group = schema::group_of(api_version);
        let fits_any_group = !api_version.contains('/') || ALIAS_GROUPS.contains(&group);
        let description =
            catalog::by_word(name).filter(|known| known.name == name && (fits_any_group || known.group() == group));
        let api_version = match description {
            Some(known) if api_version.is_empty() => known.api_version,
            _ => api_version,
        };
        // Tables print a custom kind in lower case, so its letter case is no part of its id.
        let id = description.map_or_else(|| KindId::of(group, &name.to_ascii_lowercase()), Description::id);
        Rc::new(Self { api_version: api_version.into(), name: name.into(), id, description })
    }

    /// The kind of one of the constants, such as [`super::POD`].
    pub fn of(id: KindId) -> Rc<Self> {
        Self::named(id.name())
    }

    pub fn named(name: &str) -> Rc<Self> {
        Self::new("", name)
    }

    /// A known kind by any word that kubectl takes: `po`, `Pods`, `deployment.apps`.
    pub fn from_word(word: &str) -> Option<Rc<Self>> {
        let (name, group) = word.split_once('.').unwrap_or((word, ""));
        let known = catalog::by_word(&name.replace(['-', '_'], ""))?;
        let group = group.strip_prefix("v1.").unwrap_or(group);
        (ALIAS_GROUPS.contains(&group) || known.group().starts_with(group)).then(|| Self::named(known.name))
    }

    /// As [`Self::from_word`], with any other singular word taken for a custom kind.
    pub fn from_any_word(word: &str) -> Rc<Self> {
        let spelled = |name: &str| custom::spelling(name).map_or_else(|| words::capitalize(name), Into::into);
        Self::from_word(word).unwrap_or_else(|| match word.split_once('.') {
            Some((name, group)) => Self::new(&format!("{group}/"), &spelled(name)),
            None => Self::named(&spelled(word)),
        })
    }

    /// The kind of an object that does not state it, where its fields give it away. The longest set of them wins.
    pub fn from_fields(object: Value) -> Option<Rc<Self>> {
        let (known, _) = catalog::best(|known| {
            let present =
                known.telltale_fields.iter().filter(|paths| paths.iter().all(|path| object.at(path).exists()));
            present.map(|paths| paths.len()).max()
        })?;
        Some(Self::named(known.name))
    }

    /// Stands for the kind of a table that does not tell it. Tables with other columns are of another such kind.
    pub fn unknown<'a>(columns: impl Iterator<Item = &'a str>) -> Rc<Self> {
        let letters =
            |column: &str| column.to_ascii_lowercase().replace(|sign: char| !sign.is_ascii_alphanumeric(), "");
        let group = columns.map(letters).collect::<Vec<_>>().join("-");
        Self::new(&format!("{group}/"), UNKNOWN_NAME)
    }

    /// Whether it came from [`Self::unknown`], so that no command can name it.
    pub fn is_unknown(&self) -> bool {
        &*self.name == UNKNOWN_NAME && !self.is_exact()
    }

    pub(super) fn description(&self) -> &'static Description {
        self.description.unwrap_or(&ANY_KIND)
    }

    /// How `kubectl get` prints it.
    pub fn table_form(&self) -> &'static TableForm {
        &self.description().table
    }

    /// How `kubectl describe` prints it.
    pub fn described_form(&self) -> &'static DescribedForm {
        &self.description().described
    }

    pub fn id(&self) -> KindId {
        self.id
    }

    /// Its resource's name by the rules of English, which a CRD need not follow.
    pub fn plural(&self) -> String {
        catalog::plural(&self.name)
    }

    pub fn short_names(&self) -> &'static [&'static str] {
        self.description().short_names
    }

    /// A Knative `Service` is no [`super::SERVICE`].
    pub fn is(&self, id: KindId) -> bool {
        self.id == id
    }

    /// Whether we have a description of it.
    pub fn is_known(&self) -> bool {
        self.description.is_some()
    }

    pub fn group(&self) -> &str {
        self.description.map_or_else(|| schema::group_of(&self.api_version), |known| known.group())
    }

    /// Whether the form told the API version, and with it the exact spelling of the kind.
    pub fn is_exact(&self) -> bool {
        !self.api_version.is_empty() && !self.api_version.ends_with('/')
    }

    pub fn is_built_in(&self) -> bool {
        self.description.is_some_and(|known| schema::root(known.api_version, known.name).is_some())
    }

    pub fn is_cluster_scoped(&self) -> bool {
        self.description().scope == Scope::ClusterWide
    }

    pub fn is_workload(&self) -> bool {
        self.description().role == Role::Workload
    }

    /// The services that an object of this kind sends traffic to.
    pub fn backends<'a>(&self, object: Value<'a>) -> Vec<Backend<'a>> {
        (self.description().backends)(object)
    }

    /// The objects that the fields of an object of this kind name.
    pub fn references<'a>(&self, object: Value<'a>) -> Vec<Reference<'a>> {
        let mut references = Vec::new();
        for backend in self.backends(object) {
            let service = Reference::new(Relation::RoutesTo, SERVICE, backend.service);
            references.push(Reference { namespace: backend.namespace, ..service });
        }
        references.extend((self.description().references)(object));
        references.retain(|reference| !reference.name.is_empty());
        references
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.api_version == other.api_version && self.name == other.name
    }
}

impl KindId {
    /// The name of a known kind, or else empty.
    pub fn name(self) -> &'static str {
        catalog::by_id(self).map_or("", |known| known.name)
    }
}
