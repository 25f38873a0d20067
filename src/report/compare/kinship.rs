//! Whether two dumps are of one cluster.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::cluster::Cluster;
use crate::kinds::{self, KindId};
use crate::link::{Dump, Object};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    Same,
    Different,
    LikelyDifferent,
    Unknown,
}

impl Relation {
    /// Whether one dump cannot be taken for a later state of the other.
    pub fn is_apart(self) -> bool {
        matches!(self, Self::Different | Self::LikelyDifferent)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Kinship {
    pub relation: Relation,
    /// What shows it, as a clause.
    pub proof: String,
}

impl Kinship {
    /// `None` unless the clusters differ.
    pub fn warning(&self) -> Option<String> {
        let verb = match self.relation {
            Relation::Different => "are",
            Relation::LikelyDifferent => "look like",
            Relation::Same | Relation::Unknown => return None,
        };
        Some(format!("These {verb} different clusters: {}.", self.proof))
    }
}

/// Something that lasts as long as its cluster.
struct Landmark {
    /// In the plural, since each dump has one.
    name: &'static str,
    read: fn(&Dump) -> Option<&str>,
}

/// The surest first.
const LANDMARKS: [Landmark; 3] = [
    Landmark { name: "their cluster IDs", read: |dump| Cluster::main(dump).version?.at("spec.clusterID").non_empty() },
    Landmark {
        name: "the uids of their kube-system namespaces",
        read: |dump| uid(dump, kinds::NAMESPACE, "", "kube-system"),
    },
    Landmark {
        name: "the uids of their kubernetes services",
        read: |dump| uid(dump, kinds::SERVICE, "default", "kubernetes"),
    },
];

fn uid<'a>(dump: &'a Dump, kind: KindId, namespace: &str, name: &str) -> Option<&'a str> {
    dump.find_named(kind, namespace, name).map(|object| &*object.uid).filter(|uid| !uid.is_empty())
}

pub fn of(before: &Dump, after: &Dump) -> Kinship {
    let kinship = |relation, proof: &str| Kinship { relation, proof: proof.into() };
    for Landmark { name, read } in LANDMARKS {
        match read(before).zip(read(after)) {
            Some((old, new)) if old == new => return kinship(Relation::Same, &format!("{name} are the same")),
            Some(_) => return kinship(Relation::Different, &format!("{name} differ")),
            None => {}
        }
    }
    if shares(&before.objects, &after.objects, |object| &object.uid) == Some(true) {
        return kinship(Relation::Same, "they hold an object of the same uid");
    }
    let nodes = |by| shares(before.stated(kinds::NODE), after.stated(kinds::NODE), by);
    if nodes(|node| &node.name) == Some(false) || nodes(|node| &node.uid) == Some(false) {
        return kinship(Relation::LikelyDifferent, "they share no node and no uid");
    }
    if shares(&before.objects, &after.objects, |object| &object.namespace) == Some(false) {
        return kinship(Relation::LikelyDifferent, "they share no namespace and no uid");
    }
    kinship(Relation::Unknown, "they hold nothing that tells one cluster from another")
}

/// Whether any two objects agree in a part. `None` where those of one dump all lack it.
fn shares<'a>(
    old: impl IntoIterator<Item = &'a Object>,
    new: impl IntoIterator<Item = &'a Object>,
    part: fn(&Object) -> &str,
) -> Option<bool> {
    let old: FxHashSet<&str> = old.into_iter().map(part).filter(|part| !part.is_empty()).collect();
    let mut new = new.into_iter().map(part).filter(|part| !part.is_empty()).peekable();
    (!old.is_empty() && new.peek().is_some()).then(|| new.any(|part| old.contains(part)))
}
