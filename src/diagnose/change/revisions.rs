//! The versions of a workload's pod template, from its ReplicaSets, ReplicationControllers or ControllerRevisions.

use rustc_hash::FxHashMap;

use crate::diagnose::command;
use crate::kinds;
use crate::link::{Dump, Object, Relation};
use crate::model::time::Moment;
use crate::model::tree::Value;

/// The annotations that number a Deployment's ReplicaSets, and a DeploymentConfig's ReplicationControllers.
const NUMBER_ANNOTATIONS: [&str; 2] =
    ["deployment.kubernetes.io/revision", "openshift.io/deployment-config.latest-version"];
/// On the pod of a StatefulSet it is the revision's name, and on that of a DaemonSet the end of that name.
const REVISION_LABEL: &str = "controller-revision-hash";

pub struct Revision<'a> {
    pub number: i64,
    /// The object that keeps it.
    pub holder: &'a Object,
    /// Missing where the form does not show it.
    pub template: Value<'a>,
    /// When its rollout began, where the dump tells.
    pub began: Option<Moment>,
    /// Those that are gone, and that only events tell of, included.
    pub pods: Vec<&'a Object>,
}

impl Revision<'_> {
    /// The command that brings it back.
    pub fn undo(&self, workload: &Object) -> Option<String> {
        let command = command::on(workload, "rollout undo {}/{}")?.text;
        // kubectl does not know OpenShift's kinds well enough for this.
        let command =
            if workload.is(kinds::DEPLOYMENT_CONFIG) { command.replacen("kubectl", "oc", 1) } else { command };
        Some(format!("{command} --to-revision={}", self.number))
    }
}

/// Oldest first.
pub fn revisions<'a>(dump: &'a Dump, workload: &'a Object) -> Vec<Revision<'a>> {
    if !workload.kind.is_workload() {
        return Vec::new();
    }
    let children = || workload.linked_from(Relation::OwnedBy).map(|id| &dump[id]);
    let mut pods_by_hash = FxHashMap::<&str, Vec<&Object>>::default();
    for pod in children().filter(|child| child.is(kinds::POD)) {
        pods_by_hash.entry(hash_in(pod.at("metadata.labels").get(REVISION_LABEL).text())).or_default().push(pod);
    }
    let scale_ups = scale_ups(dump, workload);
    let mut revisions = Vec::new();
    for holder in children().filter(|child| !child.former && !child.is(kinds::POD)) {
        let Some(number) = number(holder) else { continue };
        let (template, pods) = if holder.is(kinds::CONTROLLER_REVISION) {
            (holder.at("data.spec.template"), pods_by_hash.remove(hash_in(&holder.name)).unwrap_or_default())
        } else {
            (holder.at("spec.template"), dump.pods_of(holder))
        };
        revisions.push(Revision { number, holder, template, began: dump.created(holder), pods });
    }
    revisions.sort_by_key(|revision| revision.number);
    let mut latest = None;
    for revision in &mut revisions {
        // A rollback gives an old object a new number, so its creation no longer dates it.
        let is_reused =
            revision.began.zip(latest).is_some_and(|(created, latest): (_, Moment)| created.at < latest.earliest());
        if is_reused || revision.began.is_none() {
            revision.began = scale_ups.get(&*revision.holder.name).copied();
        }
        latest = latest.max(revision.began);
    }
    revisions
}

fn number(holder: &Object) -> Option<i64> {
    if holder.is(kinds::CONTROLLER_REVISION) {
        return holder.at("revision").integer();
    }
    NUMBER_ANNOTATIONS.iter().find_map(|key| holder.at("metadata.annotations").get(key).integer())
}

fn hash_in(name: &str) -> &str {
    name.rsplit_once('-').map_or(name, |(_, hash)| hash)
}

/// When each ReplicaSet of a Deployment last got its first pods. The controller says `from 0 to 2` since 1.32, `to 2`
/// for a new one and `to 2 from 0` for an old one since 1.25, and `to 2` for any step before that.
fn scale_ups<'a>(dump: &'a Dump, deployment: &'a Object) -> FxHashMap<&'a str, Moment> {
    let mut starts = FxHashMap::default();
    for event in dump.events_of(deployment).filter(|event| event.reason() == "ScalingReplicaSet") {
        let scaled = event.message().strip_prefix("Scaled up replica set ").and_then(|rest| rest.split_once(' '));
        let Some(((name, step), at)) = scaled.zip(event.last) else { continue };
        if step.contains("from 0") {
            starts.insert(name, at);
        } else if !step.contains("from") {
            starts.entry(name).or_insert(at);
        }
    }
    starts
}
