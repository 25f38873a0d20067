//! Machine config pools, and how far each of their nodes has come.

use super::Cluster;
use super::update::Release;
use crate::kinds;
use crate::link::Object;
use crate::model::health::Health;
use crate::model::selector::Selector;
use crate::model::time::Time;
use crate::model::tree::Value;

const ANNOTATION_PREFIX: &str = "machineconfiguration.openshift.io/";

/// Those that need an eye first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Phase {
    Draining,
    Updating,
    Paused,
    Pending,
    Updated,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Draining => "draining",
            Self::Updating => "updating",
            Self::Paused => "paused",
            Self::Pending => "pending",
            Self::Updated => "updated",
        }
    }
}

pub struct PoolNode<'a> {
    pub node: &'a Object,
    pub phase: Phase,
}

impl<'a> PoolNode<'a> {
    /// The annotation that says why its daemon gave up, where it did.
    pub fn failure(&self) -> Option<Value<'a>> {
        let state = annotation(self.node, "state");
        matches!(state.text(), "Degraded" | "Unreconcilable").then(|| annotation(self.node, "reason").or(state))
    }

    pub fn is_down(&self) -> bool {
        self.node.health == Health::Broken
    }
}

pub struct Pool<'a> {
    pub object: &'a Object,
    pub nodes: Vec<PoolNode<'a>>,
    /// Whether an update is under way that has yet to give it a new configuration. Its counts are of the old one.
    pub awaits_update: bool,
}

fn annotation<'a>(node: &'a Object, name: &str) -> Value<'a> {
    node.at("metadata.annotations").get(&format!("{ANNOTATION_PREFIX}{name}"))
}

impl Pool<'_> {
    fn count(&self, field: &str) -> Option<i64> {
        let printed = self.object.printed("columns").get(&field.to_ascii_uppercase());
        self.object.at("status").get(field).or(printed).integer()
    }

    pub fn machines(&self) -> Option<i64> {
        self.count("machineCount")
    }

    pub fn ready(&self) -> Option<i64> {
        self.count("readyMachineCount")
    }

    pub fn updated(&self) -> Option<i64> {
        self.count("updatedMachineCount")
    }

    pub fn degraded(&self) -> Option<i64> {
        self.count("degradedMachineCount")
    }

    pub fn is_paused(&self) -> Option<bool> {
        self.object.known("spec.paused").map(Value::is_true)
    }

    /// The machines that do not yet run what they are meant to.
    pub fn outdated(&self) -> i64 {
        let done = if self.awaits_update { Some(0) } else { self.updated() };
        self.machines().zip(done).map_or(0, |(machines, done)| (machines - done).max(0))
    }

    /// How many of its nodes may be down at once.
    pub fn most_unavailable(&self) -> i64 {
        let stated = self.object.at("spec.maxUnavailable");
        let percent = stated.text().strip_suffix('%').and_then(|percent| percent.parse::<u8>().ok());
        let share = percent.zip(self.machines()).map(|(percent, machines)| machines * i64::from(percent) / 100);
        share.or(stated.integer()).unwrap_or(1).max(1)
    }

    /// When it began to roll out what it is rolling out.
    pub fn updating_since(&self) -> Option<Time> {
        let updating = self.object.root().condition("Updating");
        updating.get("lastTransitionTime").time().filter(|_| updating.get("status").is_true())
    }

    fn phase_of(&self, node: &Object) -> Phase {
        let [current, desired] = ["currentConfig", "desiredConfig"].map(|name| annotation(node, name).text());
        let wanted = self.object.at("spec.configuration.name").text();
        let drain = annotation(node, "desiredDrain").text();
        if drain.starts_with("drain-") && drain != annotation(node, "lastAppliedDrain").text() {
            Phase::Draining
        } else if !current.is_empty() && current != desired {
            Phase::Updating
        } else if !current.is_empty() && current == wanted && !self.awaits_update {
            Phase::Updated
        } else if self.is_paused() == Some(true) {
            Phase::Paused
        } else {
            Phase::Pending
        }
    }
}

impl<'a> Cluster<'a> {
    pub fn pools(&self) -> Vec<Pool<'a>> {
        let coming = self.releases().into_iter().next().filter(|release| self.has_yet_to_reach_pools(release));
        let pool = |object: &'a Object| {
            let changed = object.root().condition("Updated").get("lastTransitionTime").time();
            let awaits_update = coming.as_ref().is_some_and(|release| changed.is_none() || changed < release.started);
            Pool { object, nodes: Vec::new(), awaits_update }
        };
        let mut pools: Vec<Pool> = self.objects(kinds::MACHINE_CONFIG_POOL).into_iter().map(pool).collect();
        // A node that several pools select is the master pool's, or else a custom pool's.
        pools.sort_by_key(|pool| (&*pool.object.name != "master", &*pool.object.name == "worker"));
        let selector = |pool: &Pool| {
            let fields = pool.object.at("spec.nodeSelector");
            (!fields.is_empty()).then(|| Selector::from_fields(fields))
        };
        let selectors: Vec<Option<Selector>> = pools.iter().map(selector).collect();
        for node in self.objects(kinds::NODE) {
            let selects = |selector: &Option<Selector>| {
                selector.as_ref().is_some_and(|selector| selector.matches(node.at("metadata.labels")))
            };
            if let Some((pool, _)) = pools.iter_mut().zip(&selectors).find(|(_, selector)| selects(selector)) {
                pool.nodes.push(PoolNode { node, phase: pool.phase_of(node) });
            }
        }
        pools
    }

    /// The machine config operator comes last in an update, and only it touches the pools.
    fn has_yet_to_reach_pools(&self, release: &Release) -> bool {
        let is_there = self
            .operators()
            .into_iter()
            .any(|operator| &*operator.object.name == "machine-config" && operator.version() == Some(release.version));
        !release.is_complete && !release.is_installation && !is_there
    }
}
