//! A finding's objects, in the order in which the fault passes through them.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::api::view::{Tile, Tiles};
use crate::diagnose::Finding;
use crate::kinds;
use crate::link::{Dump, Object, ObjectId, Relation};
use crate::model::health::Health;
use crate::model::words;
use crate::query::Analysis;

/// So many objects are drawn in one step of several, and in the only one. The others are counted.
const SHOWN_IN_A_STEP: usize = 4;
const SHOWN_ALONE: usize = 12;

/// From cause to effect.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Root,
    Claim,
    Pod,
    /// One that leads to the pods of the root.
    OwnService,
    Workload,
    Service,
    Other,
}

struct Sorter<'a> {
    dump: &'a Dump,
    root: &'a Object,
    affected: FxHashSet<ObjectId>,
    /// The subjects of the findings that follow from it.
    followers: FxHashSet<ObjectId>,
}

impl Sorter<'_> {
    fn root_runs_pods(&self) -> bool {
        self.root.is(kinds::POD) || self.root.kind.is_workload()
    }

    fn is_own(&self, object: &Object) -> bool {
        self.dump.workload(object).id == self.dump.workload(self.root).id
    }

    /// `None` for an object that another one stands for.
    fn step(&self, object: &Object) -> Option<Step> {
        let workload = self.dump.workload(object);
        let is_stood_for = workload.id != object.id && self.affected.contains(&workload.id);
        let selects_own = || object.linked(Relation::Selects).any(|pod| self.is_own(&self.dump[pod]));
        match object.kind.id() {
            _ if object.id == self.root.id => Some(Step::Root),
            // It fails in the same way, and not through the root.
            kind if kind == self.root.kind.id() && !is_stood_for && !self.followers.contains(&object.id) => {
                Some(Step::Root)
            }
            kinds::PERSISTENT_VOLUME_CLAIM => Some(Step::Claim),
            kinds::POD if self.is_own(object) || !self.root_runs_pods() => Some(Step::Pod),
            kinds::POD => (!is_stood_for).then_some(Step::Workload),
            kinds::SERVICE if self.root_runs_pods() && selects_own() => Some(Step::OwnService),
            kinds::SERVICE => Some(Step::Service),
            _ if object.kind.is_workload() => (!is_stood_for).then_some(Step::Workload),
            _ => Some(Step::Other),
        }
    }
}

pub fn of(analysis: &Analysis, finding: &Finding) -> Vec<Tiles> {
    let dump = &analysis.dump;
    // The subject of an incident is merely the first of many.
    let subject = Some(finding.subject).filter(|_| !finding.is_incident || finding.affected.is_empty());
    let members = subject.into_iter().chain(finding.affected.iter().copied());
    let sorter = Sorter {
        dump,
        root: &dump[finding.subject],
        affected: members.clone().collect(),
        followers: finding.consequences.iter().map(|consequence| consequence.subject).collect(),
    };
    // What was only gathered, by its time or its kind, has no order of cause and effect.
    let keeps_to_itself = || sorter.followers.iter().all(|follower| sorter.is_own(&dump[*follower]));
    let is_causal = !finding.is_incident && (finding.is_fault() || keeps_to_itself());
    let mut steps = BTreeMap::<Step, Vec<&Object>>::new();
    for object in members.unique().map(|id| &dump[id]) {
        if let Some(step) = if is_causal { sorter.step(object) } else { Some(Step::Root) } {
            steps.entry(step).or_default().push(object);
        }
    }
    let shown = if steps.len() > 1 { SHOWN_IN_A_STEP } else { SHOWN_ALONE };
    steps.values().map(|objects| analysis.tiles(objects, shown)).collect()
}

impl Analysis {
    /// The first `shown` of the objects.
    pub fn tiles(&self, objects: &[&Object], shown: usize) -> Tiles {
        let tile = |object: &&Object| Tile {
            kind: object.kind.name.to_string(),
            name: self.link(object),
            note: note(self, object).into(),
        };
        Tiles { shown: objects.iter().take(shown).map(tile).collect(), more: objects.len().saturating_sub(shown) }
    }
}

/// Its status, unless that alone would not tell why it is drawn as unwell.
fn note<'a>(analysis: &Analysis, object: &'a Object) -> &'a str {
    let is_unready = object.summary.as_ref().is_some_and(|summary| summary.ready < summary.total);
    let mut selected = object.linked(Relation::Selects).map(|pod| analysis.health(&analysis.dump[pod])).peekable();
    let is_unserved = object.is(kinds::SERVICE) && selected.peek().is_some() && selected.all(Health::is_bad);
    match analysis.status(object) {
        _ if object.is_inferred() && analysis.is_present(object) => "inferred",
        "Running" if is_unready => "Running, not ready",
        "" if is_unserved => "no healthy pod",
        status => status,
    }
}

/// `5 pods, 3 services`. Workloads and other objects are counted where those leave room.
pub fn spread(dump: &Dump, finding: &Finding) -> String {
    const MOST_COUNTS: usize = 2;
    let (mut pods, mut services, mut workloads, mut others) = (0, 0, 0, 0);
    for object in finding.affected.iter().map(|id| &dump[*id]) {
        match object.kind.id() {
            kinds::POD => pods += 1,
            kinds::SERVICE if object.id != finding.subject => services += 1,
            _ if object.id == finding.subject || dump.workload(object).id != object.id => {}
            _ if object.kind.is_workload() => workloads += 1,
            _ => others += 1,
        }
    }
    let counts = [(pods, "pod"), (services, "service"), (workloads, "workload"), (others, "object")];
    let told = counts.into_iter().filter(|(count, _)| *count > 0).take(MOST_COUNTS);
    told.map(|(count, noun)| words::count(count, noun)).join(", ")
}
