//! The tree of lanes: namespace, workload, pod and container; or node, pod and container.

use rustc_hash::FxHashMap;

use crate::kinds;
use crate::kinds::pod::Container;
use crate::link::{Object, ObjectId};
use crate::model::health::Health;
use crate::query::Analysis;
use crate::query::filter::Filter;

#[derive(Default)]
pub struct Branch {
    /// What names it in the list of toggled lanes.
    pub id: String,
    pub kind: String,
    pub name: String,
    pub object: Option<ObjectId>,
    pub container: Option<String>,
    pub health: Health,
    /// The objects whose events it shows, such as a Deployment and its ReplicaSets.
    own: Vec<ObjectId>,
    pub children: Vec<Branch>,
}

impl Branch {
    fn of(analysis: &Analysis, object: &Object) -> Self {
        let (kind, name) = (object.kind.name.to_string(), object.display_name().into());
        Self {
            id: object.id.0.to_string(),
            kind,
            name,
            object: Some(object.id),
            health: analysis.health(object),
            ..Self::default()
        }
    }

    /// A closed lane shows the events of all those inside it.
    pub fn members(&self, open: bool) -> Vec<ObjectId> {
        let inner = self
            .children
            .iter()
            .filter(|child| !open && child.container.is_none())
            .flat_map(|child| child.members(false));
        self.own.iter().copied().chain(inner).collect()
    }

    /// Trouble first.
    fn sort(&mut self) {
        if self.children.iter().all(|child| child.container.is_none()) {
            self.children.iter_mut().for_each(Self::sort);
            self.health = self
                .children
                .iter()
                .map(|child| child.health)
                .filter(|health| *health >= Health::Recovered || self.object.is_none())
                .fold(self.health, Health::max);
            let rank = |branch: &Self| {
                std::cmp::Reverse((
                    branch.health.max(Health::Healthy),
                    branch.kind == "Pod" || !branch.children.is_empty(),
                ))
            };
            self.children.sort_by(|one, other| (rank(one), &one.name).cmp(&(rank(other), &other.name)));
        }
    }
}

fn pod_branch(analysis: &Analysis, pod: &Object) -> Branch {
    let lane = |container: Container| Branch {
        id: format!("{}/{}", pod.id.0, container.name),
        kind: if container.init { "Init container" } else { "Container" }.into(),
        name: container.name.into(),
        object: Some(pod.id),
        container: Some(container.name.into()),
        own: vec![pod.id],
        ..Branch::default()
    };
    Branch {
        own: vec![pod.id],
        children: Container::all(pod.root()).take(50).map(lane).collect(),
        ..Branch::of(analysis, pod)
    }
}

pub fn tree(analysis: &Analysis, filter: &Filter, events: &[bool], by_node: bool) -> Vec<Branch> {
    let dump = &analysis.dump;
    let shown = |object: &&Object| {
        let has_bars = (object.is(kinds::POD) || (object.is(kinds::NODE) && object.health == Health::Broken))
            && !object.is_inferred()
            && filter.matches(analysis, object);
        (has_bars || object.events.iter().any(|id| events[id.0 as usize]))
            && (!by_node || object.is(kinds::POD) || object.is(kinds::NODE))
    };
    let mut root = Branch::default();
    let (mut groups, mut workloads) = (FxHashMap::<&str, usize>::default(), FxHashMap::<ObjectId, usize>::default());
    for object in dump.objects.iter().filter(shown) {
        let node =
            if object.is(kinds::NODE) { Some(object) } else { object.node().map(|id| &dump[id]) }.filter(|_| by_node);
        let name = if by_node { node.map_or("", |node| &node.name) } else { &object.namespace };
        let index = *groups.entry(name).or_insert_with(|| {
            let (kind, nameless) = if by_node { ("Node", "(no node)") } else { ("Namespace", "(no namespace)") };
            let group = Branch {
                id: format!("{kind}/{name}"),
                kind: kind.into(),
                name: if name.is_empty() { nameless } else { name }.into(),
                ..Branch::default()
            };
            root.children.push(node.map_or(group, |node| Branch { own: vec![node.id], ..Branch::of(analysis, node) }));
            root.children.len() - 1
        });
        let (group, workload) = (&mut root.children[index], dump.workload(object));
        if object.is(kinds::POD) && (by_node || workload.is(kinds::POD) || workload.namespace != object.namespace) {
            group.children.push(pod_branch(analysis, object));
        } else if !by_node {
            let workload =
                if workload.namespace == object.namespace && !workload.is(kinds::POD) { workload } else { object };
            let index = *workloads.entry(workload.id).or_insert_with(|| {
                group.children.push(Branch::of(analysis, workload));
                group.children.len() - 1
            });
            let lane = &mut group.children[index];
            if object.is(kinds::POD) {
                lane.children.push(pod_branch(analysis, object))
            } else {
                lane.own.push(object.id)
            }
        }
    }
    root.sort();
    root.children
}

/// Each lane in view with its depth and whether it is open. Pods start closed, and all else open.
pub fn visible<'a>(branches: &'a [Branch], toggled: &[String]) -> Vec<(&'a Branch, usize, bool)> {
    let mut pending: Vec<(&Branch, usize)> = branches.iter().rev().map(|branch| (branch, 0)).collect();
    let mut lanes = Vec::new();
    let all_closed = toggled.iter().any(|id| id == "*");
    while let Some((branch, depth)) = pending.pop() {
        let open = (branch.kind != "Pod" && !all_closed) != toggled.contains(&branch.id);
        lanes.push((branch, depth, open));
        pending.extend(branch.children.iter().rev().filter(|_| open).map(|child| (child, depth + 1)));
    }
    lanes
}
