//! The facts of what runs: images and replicas.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{Asked, Fact};
use crate::kinds::pod::{self, Container};
use crate::kinds::{self, KindId};
use crate::link::Object;
use crate::model::health::Health;

const REPLICATED: [KindId; 4] = [kinds::DEPLOYMENT, kinds::DEPLOYMENT_CONFIG, kinds::STATEFUL_SET, kinds::DAEMON_SET];

impl<'a> Asked<'a> {
    fn is_in_both(&self, kind: KindId) -> bool {
        self.cluster.holds(kind) && self.other.stated(kind).next().is_some()
    }

    /// Those of the kinds that both dumps hold.
    fn workloads(&self, kinds: &[KindId]) -> Vec<&'a Object> {
        kinds.iter().filter(|kind| self.is_in_both(**kind)).flat_map(|kind| self.cluster.objects(*kind)).collect()
    }

    /// The lasting pods for which no workload of both dumps speaks, under a name for all replicas.
    fn other_pods(&self) -> BTreeMap<String, Vec<&'a Object>> {
        let spoken_for: Vec<KindId> = REPLICATED.into_iter().filter(|kind| self.is_in_both(*kind)).collect();
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for own in self.cluster.objects(kinds::POD).into_iter().filter(|own| own.health != Health::Done) {
            let kind = self.cluster.dump.workload(own).kind.id();
            if !spoken_for.contains(&kind) && ![kinds::JOB, kinds::CRON_JOB].contains(&kind) {
                let stem = self.site.neutral(pod::name_stem(&own.name));
                families.entry(format!("Pods {}/{stem}", own.namespace)).or_default().push(own);
            }
        }
        families
    }
}

pub fn images(asked: &Asked) -> Vec<Fact> {
    let mut facts = Vec::new();
    for workload in asked.workloads(&REPLICATED).into_iter().chain(asked.workloads(&[kinds::CRON_JOB])) {
        add_images(&workload.title(), &[workload], &mut facts);
    }
    for (name, pods) in asked.other_pods() {
        add_images(&name, &pods, &mut facts);
    }
    facts
}

fn add_images(name: &str, replicas: &[&Object], facts: &mut Vec<Fact>) {
    let mut by_container = BTreeMap::<&str, BTreeSet<&str>>::new();
    for container in replicas.iter().flat_map(|replica| Container::all(replica.root())) {
        if !container.image().is_empty() {
            by_container.entry(container.name).or_default().insert(container.image());
        }
    }
    let object = replicas.first().map(|replica| replica.id);
    for (container, images) in by_container {
        facts.push(Fact { object, ..Fact::new(format!("{name} [{container}]"), images.iter().join(", ")) });
    }
}

pub fn replicas(asked: &Asked) -> Vec<Fact> {
    let workloads = asked.workloads(&REPLICATED);
    if !workloads.is_empty() {
        return workloads.into_iter().map(|workload| Fact::of(workload, readiness(asked, workload))).collect();
    }
    let mut facts = Vec::new();
    for (name, pods) in asked.other_pods() {
        let is_ready = |own: &&&Object| own.summary.as_ref().is_some_and(|summary| summary.ready == summary.total);
        let ready = pods.iter().filter(is_ready).count();
        let fact = Fact::new(name, format!("{ready} of {} ready", pods.len()));
        facts.push(Fact { object: pods.first().map(|own| own.id), is_unwell: ready < pods.len(), ..fact });
    }
    facts
}

/// `describe` tells how many of a Deployment's replicas are available, and of other workloads only how many run.
fn ready_replicas(workload: &Object) -> Option<i64> {
    let ready = if workload.is(kinds::DAEMON_SET) { "status.numberReady" } else { "status.readyReplicas" };
    let stated = workload.at(ready).or(workload.at("status.availableReplicas")).integer();
    stated.or(workload.form.is_complete().then_some(0))
}

/// How many are ready is left out unless both dumps tell it.
fn readiness(asked: &Asked, workload: &Object) -> String {
    let wanted = if workload.is(kinds::DAEMON_SET) { "status.desiredNumberScheduled" } else { "spec.replicas" };
    let namesake = asked.other.find_named(workload.kind.id(), &workload.namespace, &workload.name);
    let is_told_by_other = namesake.is_none_or(|other| other.is_inferred() || ready_replicas(other).is_some());
    match (ready_replicas(workload).filter(|_| is_told_by_other), workload.at(wanted).integer()) {
        (Some(ready), Some(wanted)) => format!("{ready} of {wanted} ready"),
        (Some(ready), None) => format!("{ready} ready"),
        (None, Some(wanted)) => format!("{wanted} wanted"),
        (None, None) => "present".into(),
    }
}
