//! The tree of lanes: namespace, workload, pod and container; or node, pod and container.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kinds;
use crate::kinds::pod::Container;
use crate::link::{Object, ObjectId};
use crate::model::health::Health;
use crate::query::{Analysis, Item};

/// Among the toggled ids, this one makes every lane start closed.
const CLOSE_ALL: &str = "*";
/// No namespace can have this name.
const OPERATORS: &str = "Cluster operators";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Arrangement {
    ByNamespace,
    ByNode,
}

/// What a lane stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A namespace, or the pods that have no node, by its id.
    Group(String),
    Object(ObjectId),
    Container(ObjectId, String),
}

impl Subject {
    /// What names the lane in a link.
    pub fn id(&self, analysis: &Analysis) -> String {
        match self {
            Self::Group(id) => id.clone(),
            Self::Object(id) => analysis.key(Item::Object(*id)),
            Self::Container(pod, name) => format!("{}/{name}", analysis.key(Item::Object(*pod))),
        }
    }

    /// The first release wrote an object's position. A container's lane holds no others, and is never toggled.
    fn of_toggled(analysis: &Analysis, id: &str) -> Self {
        match id.parse().map(ObjectId).map(Item::Object).ok().or_else(|| analysis.find(id)) {
            Some(Item::Object(object)) => Self::Object(object),
            _ => Self::Group(id.into()),
        }
    }

    pub fn object(&self) -> Option<ObjectId> {
        match self {
            Self::Group(_) => None,
            Self::Object(id) | Self::Container(id, _) => Some(*id),
        }
    }

    pub fn container(&self) -> Option<&str> {
        match self {
            Self::Container(_, name) => Some(name),
            Self::Group(_) | Self::Object(_) => None,
        }
    }
}

pub struct Branch {
    pub subject: Subject,
    pub kind: String,
    pub name: String,
    pub health: Health,
    pub children: Vec<Branch>,
    /// The objects whose events it shows, such as a Deployment and its ReplicaSets.
    own: Vec<ObjectId>,
    pub is_pod: bool,
    former: bool,
}

impl Branch {
    fn new(subject: Subject, kind: &str, name: &str) -> Self {
        Self {
            subject,
            kind: kind.into(),
            name: name.into(),
            health: Health::Unknown,
            children: Vec::new(),
            own: Vec::new(),
            is_pod: false,
            former: false,
        }
    }

    fn group(kind: &str, name: &str) -> Self {
        let nameless = format!("(no {})", kind.to_lowercase());
        Self::new(Subject::Group(format!("{kind}/{name}")), kind, if name.is_empty() { &nameless } else { name })
    }

    fn of(analysis: &Analysis, object: &Object) -> Self {
        let mut branch = Self::new(Subject::Object(object.id), &object.kind.name, object.display_name());
        branch.health = analysis.health(object);
        branch.former = object.former;
        if object.former {
            branch.name += " (earlier)";
        }
        branch
    }

    fn of_pod(analysis: &Analysis, pod: &Object) -> Self {
        let lane = |container: Container| {
            let kind = if container.init { "Init container" } else { "Container" };
            let subject = Subject::Container(pod.id, container.name.into());
            Self { own: vec![pod.id], ..Self::new(subject, kind, container.name) }
        };
        let children = Container::all(pod.root()).map(lane).collect();
        Self { own: vec![pod.id], is_pod: true, children, ..Self::of(analysis, pod) }
    }

    /// Adds the objects of this lane and of all those inside it.
    fn collect_members(&self, members: &mut Vec<ObjectId>) {
        members.extend(&self.own);
        if !self.is_pod {
            for child in &self.children {
                child.collect_members(members);
            }
        }
    }

    /// Takes on the trouble of the lanes inside it, and puts them in order. Containers keep that of their pod.
    fn settle(&mut self) {
        if self.is_pod {
            return;
        }
        sort(&mut self.children);
        // A workload that still serves has counted its own harm, however broken one of its pods is.
        if self.health == Health::Degraded {
            return;
        }
        for child in &self.children {
            if child.health >= Health::Recovered || self.subject.object().is_none() {
                self.health = self.health.max(child.health);
            }
        }
    }

    /// Trouble first, then what runs, and earlier incarnations last.
    fn rank(&self) -> impl Ord + use<'_> {
        let runs = self.is_pod || !self.children.is_empty();
        (self.former, Reverse(self.health.max(Health::Healthy)), Reverse(runs), &self.name)
    }
}

fn sort(branches: &mut [Branch]) {
    for branch in &mut *branches {
        branch.settle();
    }
    branches.sort_by(|one, other| one.rank().cmp(&other.rank()));
}

struct TreeBuilder<'a> {
    analysis: &'a Analysis,
    groups: Vec<Branch>,
    group_positions: FxHashMap<&'a str, usize>,
    /// Where each workload's lane stands in its group.
    workload_positions: FxHashMap<ObjectId, usize>,
}

impl<'a> TreeBuilder<'a> {
    fn group_position(&mut self, name: &'a str, make: impl FnOnce() -> Branch) -> usize {
        *self.group_positions.entry(name).or_insert_with(|| {
            self.groups.push(make());
            self.groups.len() - 1
        })
    }

    fn add_by_node(&mut self, object: &'a Object) {
        let analysis = self.analysis;
        let node = match object.kind.id() {
            kinds::NODE => Some(object),
            kinds::POD => object.node().map(|id| &analysis.dump[id]),
            _ => return,
        };
        let position = match node {
            Some(node) => {
                self.group_position(&node.name, || Branch { own: vec![node.id], ..Branch::of(analysis, node) })
            }
            None => self.group_position("", || Branch::group("Node", "")),
        };
        if object.is(kinds::POD) {
            self.groups[position].children.push(Branch::of_pod(analysis, object));
        }
    }

    fn add_by_namespace(&mut self, object: &'a Object) {
        let analysis = self.analysis;
        let position = if object.is(kinds::CLUSTER_OPERATOR) {
            self.group_position(OPERATORS, || Branch::group("Group", OPERATORS))
        } else {
            self.group_position(&object.namespace, || Branch::group("Namespace", &object.namespace))
        };
        let lanes = &mut self.groups[position].children;
        let workload = analysis.dump.workload(object);
        let head = if workload.is(kinds::POD) || workload.namespace != object.namespace { object } else { workload };
        if head.is(kinds::POD) {
            lanes.push(Branch::of_pod(analysis, object));
            return;
        }
        let position = *self.workload_positions.entry(head.id).or_insert_with(|| {
            lanes.push(Branch::of(analysis, head));
            lanes.len() - 1
        });
        if object.is(kinds::POD) {
            lanes[position].children.push(Branch::of_pod(analysis, object));
        } else {
            lanes[position].own.push(object.id);
        }
    }
}

/// The lanes of the objects that have bars and are wanted, or have one of the `matching_events`.
pub fn tree(
    analysis: &Analysis,
    is_wanted: &dyn Fn(&Object) -> bool,
    matching_events: &[bool],
    arrangement: Arrangement,
) -> Vec<Branch> {
    let mut builder = TreeBuilder {
        analysis,
        groups: Vec::new(),
        group_positions: FxHashMap::default(),
        workload_positions: FxHashMap::default(),
    };
    for object in &analysis.dump.objects {
        let has_bars = object.is(kinds::POD)
            || object.is(kinds::CLUSTER_OPERATOR)
            || (object.is(kinds::NODE) && object.health == Health::Broken);
        let is_shown = (has_bars && !object.is_inferred() && is_wanted(object))
            || object.events.iter().any(|id| matching_events[id.0 as usize]);
        match arrangement {
            _ if !is_shown => {}
            Arrangement::ByNamespace => builder.add_by_namespace(object),
            Arrangement::ByNode => builder.add_by_node(object),
        }
    }
    sort(&mut builder.groups);
    builder.groups
}

/// A lane that no closed lane hides.
pub struct Visible<'a> {
    pub branch: &'a Branch,
    /// The name of the lane that holds it.
    pub above: &'a str,
    pub depth: usize,
    pub open: bool,
}

impl Visible<'_> {
    /// The objects whose events it shows. A closed lane shows the events of all those inside it.
    pub fn members(&self) -> Vec<ObjectId> {
        if self.open {
            return self.branch.own.clone();
        }
        let mut members = Vec::new();
        self.branch.collect_members(&mut members);
        members
    }
}

/// Pods start closed, and all else open.
pub fn visible<'a>(analysis: &Analysis, tree: &'a [Branch], toggled: &[String]) -> Vec<Visible<'a>> {
    let all_start_closed = toggled.iter().any(|id| id == CLOSE_ALL);
    let mut flipped = FxHashSet::default();
    for id in toggled {
        // An old link and a later click may name one lane in two ways, and then they cancel.
        let subject = Subject::of_toggled(analysis, id);
        if !flipped.remove(&subject) {
            flipped.insert(subject);
        }
    }
    let mut pending: Vec<(&Branch, &str, usize)> = tree.iter().rev().map(|branch| (branch, "", 0)).collect();
    let mut lanes = Vec::new();
    while let Some((branch, above, depth)) = pending.pop() {
        let starts_open = !branch.is_pod && !all_start_closed;
        let open = starts_open != flipped.contains(&branch.subject);
        lanes.push(Visible { branch, above, depth, open });
        if open {
            pending.extend(branch.children.iter().rev().map(|child| (child, branch.name.as_str(), depth + 1)));
        }
    }
    lanes
}

/// Where an object's own lane stands, or else the one that shows its events.
pub fn position(lanes: &[Visible], object: ObjectId) -> Option<usize> {
    let own = lanes.iter().position(|lane| lane.branch.subject == Subject::Object(object));
    own.or_else(|| lanes.iter().position(|lane| lane.members().contains(&object)))
}
