//! How far a finding reaches: what its pods share, and what their failure takes down.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compose::Composed;
use crate::diagnose::evidence::Evidence;
use crate::diagnose::finding::{Finding, State};
use crate::diagnose::rule::Role;
use crate::kinds::{self, KindId};
use crate::link::{Dump, Object, ObjectId, Relation};
use crate::model::health::Health;
use crate::model::words;

/// Evidence is a sample. The finding lists all its objects, and each of those all its events.
const MOST_EVIDENCE: usize = 24;

/// Completes each finding, once all that follows from it is known.
pub fn describe(dump: &Dump, all: &mut [Composed]) {
    let mut healthy_nodes = FxHashMap::default();
    for composed in all {
        let finding = &mut composed.finding;
        remove_repeats(finding);
        finding.evidence.retain(|evidence| evidence.origin(dump).is_some());
        finding.evidence.truncate(MOST_EVIDENCE);
        if finding.evidence.is_empty() {
            let mut objects = [finding.subject].into_iter().chain(finding.affected.iter().copied()).map(|id| &dump[id]);
            let stated = objects.find(|object| dump.origin(object).is_some());
            finding
                .evidence
                .extend(stated.map(|object| Evidence::field(object, object.at("metadata.name"), "its record")));
        }
        finding.chain = chain(dump, finding);
        let mut pods = affected(dump, finding, kinds::POD);
        pods.extend(Some(&dump[finding.subject]).filter(|subject| subject.is(kinds::POD)));
        finding.details.extend(same_elsewhere(dump, finding, &composed.other_subjects).map(Into::into));
        let is_left_over_note =
            finding.rule.role == Role::Remainder && !finding.is_fault() && composed.period.is_none();
        if pods.len() > 1 && !finding.is_incident && !is_left_over_note {
            let verb = if composed.is_harmful { "are" } else { "were" };
            tell_spread(finding, Some(format!("{} {verb} affected", words::count(pods.len(), "pod"))));
        }
        if finding.state == State::Active {
            finding.details.extend(shared_node(dump, finding, &pods, &mut healthy_nodes).map(Into::into));
            finding.details.append(&mut composed.effect_sentences);
            tell_spread(finding, taken_down(dump, finding, composed.troubled));
            tell_spread(finding, emptied_services(dump, finding));
        }
    }
}

fn tell_spread(finding: &mut Finding, sentence: Option<String>) {
    if let Some(sentence) = sentence {
        finding.spread_details.push(finding.details.len());
        finding.details.push(sentence.into());
    }
}

fn remove_repeats(finding: &mut Finding) {
    let mut objects = FxHashSet::default();
    finding.affected.retain(|object| objects.insert(*object));
    let mut consequences = FxHashSet::from_iter([(finding.rule.name, finding.subject)]);
    finding.consequences.retain(|consequence| consequences.insert((consequence.rule.name, consequence.subject)));
}

/// Pods are counted, and need no list.
fn same_elsewhere(dump: &Dump, finding: &Finding, subjects: &[ObjectId]) -> Option<String> {
    let others = subjects.iter().unique().filter(|id| **id != finding.subject).map(|id| &dump[*id]);
    let names = words::list(others.filter(|other| !other.is(kinds::POD)).map(Object::mention));
    let verb = if finding.state == State::Active { "holds" } else { "held" };
    (!names.is_empty()).then(|| format!("The same {verb} for {names}"))
}

/// The subjects of its consequences, where the fault has spread beyond the objects that its own words name.
fn taken_down(dump: &Dump, finding: &Finding, troubled: ObjectId) -> Option<String> {
    let told = [finding.subject, dump.workload(&dump[troubled]).id];
    let others = finding
        .consequences
        .iter()
        .filter(|consequence| consequence.has_spread && !told.contains(&consequence.subject))
        .map(|consequence| &dump[consequence.subject]);
    let names =
        words::list(others.filter(|other| !other.is(kinds::SERVICE)).unique_by(|other| other.id).map(Object::mention));
    (!names.is_empty()).then(|| format!("It spreads to {names}"))
}

/// Apart from the subject.
fn affected<'a>(dump: &'a Dump, finding: &Finding, kind: KindId) -> Vec<&'a Object> {
    finding
        .affected
        .iter()
        .map(|id| &dump[*id])
        .filter(|object| object.is(kind) && object.id != finding.subject)
        .collect()
}

/// `healthy_nodes` keeps, for each workload, where its healthy pods run.
fn shared_node(
    dump: &Dump,
    finding: &Finding,
    pods: &[&Object],
    healthy_nodes: &mut FxHashMap<ObjectId, Vec<Option<ObjectId>>>,
) -> Option<String> {
    let [first, _, ..] = pods else { return None };
    let node =
        first.node().filter(|node| *node != finding.subject && pods.iter().all(|pod| pod.node() == Some(*node)))?;
    let workload = dump.workload(first);
    let others = healthy_nodes.entry(workload.id).or_insert_with(|| {
        let healthy = dump.pods_of(workload).into_iter().filter(|pod| pod.health == Health::Healthy);
        healthy.map(Object::node).collect()
    });
    (!others.is_empty() && !others.contains(&Some(node)))
        .then(|| format!("All of them run on {}, and the replicas on other nodes are healthy", dump[node].name))
}

fn emptied_services(dump: &Dump, finding: &Finding) -> Option<String> {
    let mut services = affected(dump, finding, kinds::SERVICE);
    services.retain(|service| !service.is_inferred());
    services.retain(|service| service.linked(Relation::Selects).all(|pod| dump[pod].health != Health::Healthy));
    let noun = match services.len() {
        0 => return None,
        1 => "Service",
        _ => "Services",
    };
    Some(format!(
        "That leaves {noun} {} without a ready pod",
        words::list(services.iter().map(|service| &service.name))
    ))
}

/// The steps of a chain, from cause to effect.
#[derive(Clone, Copy, PartialEq)]
enum Tier {
    Claim,
    Pod,
    Workload,
    Service,
    Other,
}

const TIERS: [(Tier, &str); 5] = [
    (Tier::Claim, "claim"),
    (Tier::Pod, "pod"),
    (Tier::Workload, "workload"),
    (Tier::Service, "service"),
    (Tier::Other, "other object"),
];

/// `None` for a workload that another one stands for.
fn tier(dump: &Dump, object: &Object) -> Option<Tier> {
    match object.kind.id() {
        kinds::PERSISTENT_VOLUME_CLAIM => Some(Tier::Claim),
        kinds::POD => Some(Tier::Pod),
        kinds::SERVICE => Some(Tier::Service),
        _ if object.kind.is_workload() => (dump.workload(object).id == object.id).then_some(Tier::Workload),
        _ => Some(Tier::Other),
    }
}

fn chain(dump: &Dump, finding: &Finding) -> Vec<String> {
    let mut chain = vec![dump[finding.subject].title()];
    for (wanted, noun) in TIERS {
        let others = finding.affected.iter().filter(|id| **id != finding.subject).map(|id| &dump[*id]);
        match others.filter(|object| tier(dump, object) == Some(wanted)).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => chain.push(format!("{} {}", only.kind.name, only.display_name())),
            ref objects => chain.push(words::count(objects.len(), noun)),
        }
    }
    chain
}
