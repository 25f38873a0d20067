//! The objects that one is linked to, a section for each kind of link.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::section::{MOST_ROWS, share_shown};
use crate::api::view::{Cell, Section};
use crate::kinds::{self, KindId};
use crate::link::{Link, Object, Relation};
use crate::query::Analysis;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Direction {
    /// The object in the panel names the other.
    Outward,
    Inward,
}

/// What was gone at capture has sections of its own, so that no count mixes it in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Era {
    AtCapture,
    Earlier,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Heading {
    era: Era,
    relation: Relation,
    direction: Direction,
}

/// The first thing to know about these is what runs on them, or uses them.
const KNOWN_BY_THEIR_USERS: [KindId; 6] = [
    kinds::NODE,
    kinds::CONFIG_MAP,
    kinds::SECRET,
    kinds::PERSISTENT_VOLUME_CLAIM,
    kinds::SERVICE_ACCOUNT,
    kinds::STORAGE_CLASS,
];

/// For the Related tab.
pub fn sections(analysis: &Analysis, object: &Object) -> Vec<Section> {
    groups(analysis, object).into_iter().map(|(heading, links)| section(analysis, object, heading, links)).collect()
}

/// Those of the sections that belong in the Summary too.
pub fn users(analysis: &Analysis, object: &Object) -> Vec<Section> {
    if !KNOWN_BY_THEIR_USERS.contains(&object.kind.id()) {
        return Vec::new();
    }
    let mut groups = groups(analysis, object);
    groups.retain(|heading, _| heading.era == Era::AtCapture && heading.relation != Relation::OwnedBy);
    groups.into_iter().map(|(heading, links)| section(analysis, object, heading, links)).collect()
}

fn groups(analysis: &Analysis, object: &Object) -> BTreeMap<Heading, Vec<Link>> {
    let dump = &analysis.dump;
    let mut groups = BTreeMap::<Heading, Vec<Link>>::new();
    let mut add = |link: Link, direction: Direction| {
        let heading = Heading { era: era(analysis, &dump[link.other]), relation: link.relation, direction };
        groups.entry(heading).or_default().push(link);
    };
    for link in &object.links {
        add(*link, Direction::Outward);
    }
    for link in &object.backlinks {
        add(*link, Direction::Inward);
    }
    for owner in dump.owners(object).skip(1) {
        add(Link { other: owner.id, relation: Relation::OwnedBy, inferred: owner.is_inferred() }, Direction::Outward);
    }
    for pod in dump.pods_of(object).into_iter().filter(|pod| pod.owner() != Some(object.id)) {
        add(Link { other: pod.id, relation: Relation::OwnedBy, inferred: false }, Direction::Inward);
    }
    groups
}

/// A pod that events name and a full list lacks has been deleted. Anything else that is missing may never have existed.
fn era(analysis: &Analysis, other: &Object) -> Era {
    let is_gone = other.former || (other.is(kinds::POD) && analysis.dump.is_absent(other));
    if is_gone { Era::Earlier } else { Era::AtCapture }
}

fn section(analysis: &Analysis, object: &Object, heading: Heading, mut links: Vec<Link>) -> Section {
    let is_chain_of_owners = heading.relation == Relation::OwnedBy && heading.direction == Direction::Outward;
    if !is_chain_of_owners {
        links.sort_by_cached_key(|link| {
            let other = &analysis.dump[link.other];
            (Reverse(analysis.health(other).is_bad()), other.is_inferred(), &other.kind.name, &other.name)
        });
    }
    let (outward, inward) = heading.relation.phrases();
    let mut title = String::from(if heading.direction == Direction::Outward { outward } else { inward });
    if heading.era == Era::Earlier {
        title = format!("Earlier: {}", title.to_lowercase());
    }
    if links.len() > 1 {
        title += &format!(" ({})", share_shown(links.len()));
    }
    let rows = links.iter().take(MOST_ROWS).map(|link| row(analysis, object, link)).collect();
    Section { title, columns: Vec::new(), rows }
}

fn row(analysis: &Analysis, object: &Object, link: &Link) -> Vec<Cell> {
    let other = &analysis.dump[link.other];
    let namespace = if other.namespace == object.namespace { "" } else { &other.namespace };
    let mark = if link.inferred { " (link inferred)" } else { "" };
    let status = Cell::of(format!("{}{mark}", analysis.status(other))).with(analysis.health(other));
    // Without a word for its status, the name bears the mark.
    let health = Some(analysis.health(other)).filter(|health| status.is_empty() && health.is_bad());
    vec![Cell { health, ..analysis.titled_link(other) }, Cell::of(namespace), status]
}
