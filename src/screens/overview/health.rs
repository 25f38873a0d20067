//! The cluster's health in one line. It names only the parts that were collected.

use crate::api::view::Cell;
use crate::cluster::Cluster;
use crate::cluster::operators::OperatorState;
use crate::cluster::update::Progress;
use crate::diagnose::Finding;
use crate::kinds;
use crate::link::{AlertState, Object};
use crate::model::health::Health;
use crate::model::words;
use crate::query::{Analysis, Item};

pub fn line(analysis: &Analysis) -> Vec<Cell> {
    let cluster = Cluster::main(&analysis.dump);
    let parts =
        [update(&cluster), nodes(&cluster), operators(&cluster), pools(&cluster), etcd(&cluster), alerts(&cluster)];
    let mut line: Vec<Cell> = parts.into_iter().flatten().collect();
    // Pods alone tell of no cluster.
    if !line.is_empty() {
        line.extend(pods(analysis, &cluster));
    }
    line
}

/// `6 nodes ready`, or `1 of 6 nodes not ready`.
fn tally(total: usize, noun: &str, well: &str, unwell: (usize, &str, Health)) -> Option<Cell> {
    let all = words::count(total, noun);
    (total > 0).then(|| match unwell {
        (0, ..) => Cell::of(format!("{all} {well}")).with(Health::Healthy),
        (count, state, health) => Cell::of(format!("{count} of {all} {state}")).with(health),
    })
}

fn update(cluster: &Cluster) -> Option<Cell> {
    let update = cluster.update().filter(|update| update.progress != Progress::Completed)?;
    let health = if update.progress == Progress::Stalled { Health::Degraded } else { Health::Unknown };
    let noun = if update.release.is_installation { "installation" } else { "update" };
    Some(Cell::of(format!("{noun} {}", update.progress.name())).with(health))
}

fn nodes(cluster: &Cluster) -> Option<Cell> {
    let mut nodes = cluster.objects(kinds::NODE);
    nodes.retain(|node| node.health != Health::Unknown);
    let down = nodes.iter().filter(|node| node.health == Health::Broken).count();
    tally(nodes.len(), "node", "ready", (down, "not ready", Health::Broken))
}

fn pods(analysis: &Analysis, cluster: &Cluster) -> Option<Cell> {
    let pods: Vec<_> = analysis.dump.stated(kinds::POD).filter(|pod| cluster.has_file(pod.file)).collect();
    // A pod that only a note concerns, as in a rollout's first minutes, raises no alarm.
    let suffers = |pod: &&&Object| {
        analysis.health(pod).is_bad() && analysis.finding_of(Item::Object(pod.id)).is_some_and(Finding::is_fault)
    };
    let (unwell, all) = (pods.iter().filter(suffers).count(), words::count(pods.len(), "pod"));
    (unwell > 0).then(|| Cell::of(format!("{unwell} of {all} unwell")).with(Health::Degraded))
}

fn operators(cluster: &Cluster) -> Option<Cell> {
    let states: Vec<OperatorState> =
        cluster.operators().iter().filter_map(|operator| Some(operator.state()?.0)).collect();
    let count = |wanted| states.iter().filter(|state| **state == wanted).count();
    let unwell = match (count(OperatorState::Unavailable), count(OperatorState::Degraded)) {
        (0, degraded) => (degraded, "degraded", Health::Degraded),
        (unavailable, 0) => (unavailable, "unavailable", Health::Broken),
        (unavailable, degraded) => (unavailable + degraded, "unavailable or degraded", Health::Broken),
    };
    tally(states.len(), "operator", "available", unwell)
}

/// Only where one is degraded: the nodes speak for those that are well.
fn pools(cluster: &Cluster) -> Option<Cell> {
    let degraded = cluster.pools().iter().filter(|pool| pool.degraded().is_some_and(|count| count > 0)).count();
    (degraded > 0).then(|| Cell::of(format!("{} degraded", words::count(degraded, "pool"))).with(Health::Degraded))
}

fn etcd(cluster: &Cluster) -> Option<Cell> {
    let etcd = cluster.etcd()?;
    if let Some([alarm, ..]) = etcd.alarms.as_deref() {
        return Some(Cell::of(format!("etcd alarm {}", alarm.name)).with(Health::Broken));
    }
    let checked: Vec<bool> = etcd.members.iter().flatten().filter_map(|member| member.is_healthy()).collect();
    let unhealthy = checked.iter().filter(|is_healthy| !**is_healthy).count();
    tally(checked.len(), "etcd member", "healthy", (unhealthy, "unhealthy", Health::Broken))
}

/// Some alerts always fire, so their number is no verdict.
fn alerts(cluster: &Cluster) -> Option<Cell> {
    let mut firing = cluster.alerts()?;
    firing.retain(|alert| alert.state() == AlertState::Firing);
    Some(match firing.iter().filter(|alert| alert.severity() == Some("critical")).count() {
        0 => Cell::of(format!("{} firing", words::count(firing.len(), "alert"))).with(Health::Unknown),
        critical => Cell::of(format!("{} firing", words::count(critical, "critical alert"))).with(Health::Broken),
    })
}
