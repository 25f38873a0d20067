//! Finds a kind's description by its id, or by any word that kubectl takes for it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::KindId;
use super::description::{ANY_KIND, Description};
use super::families::FAMILIES;
use crate::model::schema;

/// Of the built-in kinds that no family describes, those that are in no namespace.
const CLUSTER_WIDE: [&str; 7] = [
    "DeviceClass",
    "FlowSchema",
    "IPAddress",
    "PriorityLevelConfiguration",
    "ResourceSlice",
    "ServiceCIDR",
    "VolumeAttributesClass",
];

#[derive(Default)]
struct Catalog {
    by_id: FxHashMap<KindId, Description>,
    /// In lower case.
    by_word: FxHashMap<String, KindId>,
}

impl Catalog {
    /// Of two kinds with one word, the first keeps it.
    fn add(&mut self, description: Description) {
        let id = description.id();
        self.by_id.entry(id).or_insert(description);
        let plural = plural(description.name);
        for word in description.short_names.iter().copied().chain([description.name, &plural]) {
            self.by_word.entry(word.to_ascii_lowercase()).or_insert(id);
        }
    }
}

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    for description in described() {
        catalog.add(*description);
    }
    // Of a built-in kind that no family describes, we still know the name and the fields.
    for (api_version, name) in schema::kinds() {
        let describe = if CLUSTER_WIDE.contains(&name) { Description::cluster_wide } else { Description::namespaced };
        catalog.add(describe(api_version, name));
    }
    catalog
});

const IRREGULAR_PLURALS: [(&str, &str); 4] = [
    ("endpoints", "endpoints"),
    ("securitycontextconstraints", "securitycontextconstraints"),
    ("podmetrics", "pods"),
    ("nodemetrics", "nodes"),
];

/// In lower case.
pub fn plural(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    if let Some((_, plural)) = IRREGULAR_PLURALS.iter().find(|(singular, _)| *singular == name) {
        return (*plural).into();
    }
    match name.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|ending| name.ends_with(ending)) => format!("{name}es"),
        _ => format!("{name}s"),
    }
}

pub(super) fn by_id(id: KindId) -> Option<&'static Description> {
    CATALOG.by_id.get(&id)
}

pub(super) fn by_word(word: &str) -> Option<&'static Description> {
    by_id(*CATALOG.by_word.get(&word.to_ascii_lowercase())?)
}

/// The kind's own description, or else that of any kind.
pub(super) fn describing(id: KindId) -> &'static Description {
    by_id(id).unwrap_or(&ANY_KIND)
}

/// The kinds that a family describes, in the families' order.
pub(super) fn described() -> impl Iterator<Item = &'static Description> {
    FAMILIES.iter().copied().flatten()
}

/// The kind with the best score. Of equal ones, the first.
pub(super) fn best<S: Ord>(score: impl Fn(&'static Description) -> Option<S>) -> Option<(&'static Description, S)> {
    let scored = described().filter_map(|description| Some((description, score(description)?)));
    scored.min_by(|(_, one), (_, other)| other.cmp(one))
}
