//! OpenShift's installation and updates: their history, how far the latest has come, and what holds it up.

use itertools::Itertools;

use super::Cluster;
use super::operators::Operator;
use super::pools::{Phase, Pool, PoolNode};
use crate::link::Object;
use crate::model::pattern::{contains_any, pattern};
use crate::model::time::{MINUTE, Time};
use crate::model::tree::Value;

/// A node that goes well is drained, rebooted and back within this time.
const PATIENCE: Time = 30 * MINUTE;

/// How the cluster version operator says that it has waited too long (pkg/payload/task.go).
const OVERDUE: [&str; 3] = ["wait has exceeded", " over 30 minutes", " over 90 minutes"];
/// The machine config daemon's words.
const DRAIN_FAILED: &str = "failed to drain";

/// An entry of the ClusterVersion's history.
pub struct Release<'a> {
    pub version: &'a str,
    pub started: Option<Time>,
    pub completed: Option<Time>,
    /// One that a later update cut short has an end, but is not complete.
    pub is_complete: bool,
    pub is_installation: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Progress {
    Progressing,
    Stalled,
    Completed,
}

impl Progress {
    pub fn name(self) -> &'static str {
        match self {
            Self::Progressing => "progressing",
            Self::Stalled => "stalled",
            Self::Completed => "completed",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Obstacle {
    /// The release could not be fetched or verified, or a precondition refuses it.
    Rejected,
    /// The cluster version operator fails, or has waited too long for others.
    Operators,
    Drain,
    /// A node's daemon gave up for another reason.
    DegradedNode,
    /// Nodes that are down use up the number that may be.
    LostNode,
    Paused,
}

/// Something that keeps an update, or a pool's new configuration, from going on.
pub struct Hold<'a> {
    pub obstacle: Obstacle,
    /// The ClusterVersion or the pool.
    pub object: &'a Object,
    /// The condition or the field of that object which shows it.
    pub report: Value<'a>,
    /// The nodes to blame, each with its annotation that says why, if it has one.
    pub nodes: Vec<(&'a Object, Value<'a>)>,
    /// The version of the update that waits, unless it is only a pool's configuration that does.
    pub release: Option<&'a str>,
    /// The machines that wait.
    pub outdated: i64,
    pub since: Option<Time>,
}

impl Hold<'_> {
    /// As a clause.
    pub fn in_words(&self) -> String {
        let pool = self.object.mention();
        let (nodes, are) = match &self.nodes[..] {
            [] => (format!("a node of {pool}"), "is"),
            [(only, _)] => (format!("{} of {pool}", only.mention()), "is"),
            many => (format!("{} nodes of {pool}", many.len()), "are"),
        };
        match self.obstacle {
            Obstacle::Rejected => "its release is not accepted".into(),
            Obstacle::Operators => "the cluster version operator cannot go on".into(),
            Obstacle::Drain => format!("the drain of {nodes} is blocked"),
            Obstacle::DegradedNode => format!("{nodes} {are} degraded"),
            Obstacle::LostNode => format!("{nodes} {are} not ready"),
            Obstacle::Paused => format!("{pool} is paused"),
        }
    }
}

/// The latest update, or else the installation.
pub struct Update<'a> {
    pub release: Release<'a>,
    pub from: Option<&'a str>,
    pub progress: Progress,
    pub updated: Vec<Operator<'a>>,
    pub updating: Vec<Operator<'a>>,
    pub waiting: Vec<Operator<'a>>,
}

impl<'a> Cluster<'a> {
    /// Newest first.
    pub fn releases(&self) -> Vec<Release<'a>> {
        let history = self.version.into_iter().flat_map(|version| version.root().each("status.history"));
        let release = |entry: Value<'a>| Release {
            version: entry.get("version").non_empty().unwrap_or(entry.text_at("image")),
            started: entry.get("startedTime").time(),
            completed: entry.get("completionTime").time(),
            is_complete: entry.text_at("state") == "Completed",
            is_installation: false,
        };
        let mut releases: Vec<Release> = history.map(release).collect();
        if let Some(oldest) = releases.last_mut() {
            oldest.is_installation = true;
        }
        releases
    }

    pub fn update(&self) -> Option<Update<'a>> {
        let mut releases = self.releases().into_iter();
        let release = releases.next()?;
        let pools = self.pools();
        // The control plane goes on beside a paused pool.
        let stalls = |hold: &Hold| match hold.obstacle {
            Obstacle::Rejected => false,
            Obstacle::Paused => hold.release.is_some() && release.is_complete,
            _ => hold.release.is_some(),
        };
        let is_stalled = self.holds_on_update().iter().any(stalls);
        let progress = match release.is_complete {
            _ if is_stalled => Progress::Stalled,
            true if !pools.iter().any(|pool| is_behind(pool, &release)) => Progress::Completed,
            _ => Progress::Progressing,
        };
        let operators = self.operators().into_iter();
        let (updated, others): (Vec<_>, Vec<_>) = operators.partition(|own| own.version() == Some(release.version));
        let (updating, waiting) = others.into_iter().partition(|own| own.is("Progressing") == Some(true));
        Some(Update {
            release,
            from: releases.next().map(|before| before.version),
            progress,
            updated,
            updating,
            waiting,
        })
    }

    pub fn holds_on_update(&self) -> Vec<Hold<'a>> {
        let mut holds: Vec<Hold> = self.version.and_then(|version| self.hold_on_version(version)).into_iter().collect();
        for pool in self.pools() {
            holds.extend(self.holds_on_pool(&pool));
        }
        holds
    }

    fn hold_on_version(&self, version: &'a Object) -> Option<Hold<'a>> {
        let [accepted, failing, progressing] =
            ["ReleaseAccepted", "Failing", "Progressing"].map(|name| version.root().condition(name));
        let latest = self.releases().into_iter().next().filter(|latest| !latest.is_complete && !latest.is_installation);
        let is_updating = latest.is_some();
        let (obstacle, report) = if accepted.get("status").is_false() && version.at("spec.desiredUpdate").exists() {
            (Obstacle::Rejected, accepted)
        } else if is_updating && failing.get("status").is_true() {
            (Obstacle::Operators, failing)
        } else if is_updating && contains_any(progressing.text_at("message"), &OVERDUE) {
            (Obstacle::Operators, progressing)
        } else {
            return None;
        };
        let since = report.get("lastTransitionTime").time();
        let release = match obstacle {
            Obstacle::Rejected => version.at("spec.desiredUpdate.version").non_empty(),
            _ => latest.map(|latest| latest.version),
        };
        Some(Hold { obstacle, object: version, report, nodes: Vec::new(), release, outdated: 0, since })
    }

    fn holds_on_pool(&self, pool: &Pool<'a>) -> Vec<Hold<'a>> {
        let (object, outdated) = (pool.object, pool.outdated());
        if outdated == 0 {
            return Vec::new();
        }
        let latest = self.releases().into_iter().next();
        let release = latest.filter(|latest| is_behind(pool, latest)).map(|latest| latest.version);
        let hold = |obstacle, report: Value<'a>, nodes| Hold {
            obstacle,
            object,
            report,
            nodes,
            release,
            outdated,
            since: report.get("lastTransitionTime").time(),
        };
        if pool.is_paused() == Some(true) {
            return vec![hold(Obstacle::Paused, object.at("spec.paused"), Vec::new())];
        }
        let degraded = object.root().condition("NodeDegraded");
        let degraded = if degraded.get("status").is_true() { degraded } else { object.root().condition("Updating") };
        let (mut undrained, mut failed, mut lost) = (Vec::new(), Vec::new(), Vec::new());
        for member in &pool.nodes {
            match member.failure() {
                Some(reason) if reason.text().contains(DRAIN_FAILED) => undrained.push((member.node, reason)),
                Some(reason) => failed.push((member.node, reason)),
                None if self.has_drained_too_long(member) => undrained.push((member.node, Value::default())),
                None if self.is_long_down(member) => lost.push((member.node, Value::default())),
                None => {}
            }
        }
        if (lost.len() as i64) < pool.most_unavailable() || pool.updating_since().is_none() {
            lost.clear();
        }
        let found = [(Obstacle::Drain, undrained), (Obstacle::DegradedNode, failed), (Obstacle::LostNode, lost)];
        let found = found.into_iter().filter(|(_, nodes)| !nodes.is_empty());
        let mut holds: Vec<Hold> = found.map(|(obstacle, nodes)| hold(obstacle, degraded, nodes)).collect();
        if pool.nodes.is_empty() && degraded.text_at("type") == "NodeDegraded" {
            let is_drain = degraded.text_at("message").contains(DRAIN_FAILED);
            holds.push(hold(if is_drain { Obstacle::Drain } else { Obstacle::DegradedNode }, degraded, Vec::new()));
        }
        holds
    }

    fn is_overdue(&self, node: &Object, since: Value) -> bool {
        self.now(node.file).zip(since.time()).is_some_and(|(now, since)| now - since >= PATIENCE)
    }

    fn has_drained_too_long(&self, member: &PoolNode) -> bool {
        let cordon = member.node.at("spec.taints").find("key", "node.kubernetes.io/unschedulable");
        member.phase == Phase::Draining && self.is_overdue(member.node, cordon.get("timeAdded"))
    }

    fn is_long_down(&self, member: &PoolNode) -> bool {
        member.is_down()
            && self.is_overdue(member.node, member.node.root().condition("Ready").get("lastTransitionTime"))
    }
}

/// Whether a pool's machines have yet to get a release. What it began to roll out later is another change.
fn is_behind(pool: &Pool, release: &Release) -> bool {
    let fell_behind = pool.object.root().condition("Updated").get("lastTransitionTime").time();
    let is_later_change = release.completed.zip(fell_behind).is_some_and(|(completed, fell)| fell > completed);
    !release.is_installation && pool.outdated() > 0 && !is_later_change
}

/// The words of a message that may be names of objects, each once.
pub fn names_in(message: &str) -> impl Iterator<Item = &str> {
    pattern!(r"[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?").find_iter(message).map(|word| word.as_str()).unique()
}
