//! The update under way, and those before it.

use itertools::Itertools;

use super::{Page, message, part, table};
use crate::api::view::{Cell, ClusterPart};
use crate::cluster::operators::Operator;
use crate::cluster::pools::{Phase, Pool, PoolNode};
use crate::cluster::update::{Progress, Release};
use crate::model::health::Health;
use crate::model::time;

const FIRST_NODES: usize = 12;
const FIRST_RELEASES: usize = 5;

fn fact(name: &str, value: Cell) -> Vec<Cell> {
    vec![Cell::of(name), value]
}

fn names(operators: &[Operator]) -> String {
    operators.iter().map(|operator| &operator.object.name).join(", ")
}

impl Page<'_> {
    pub(super) fn update(&self) -> Option<ClusterPart> {
        let (version, update) = (self.cluster.version?, self.cluster.update()?);
        let holds = self.cluster.holds_on_update();
        if update.progress == Progress::Completed && holds.iter().all(|hold| hold.object.id != version.id) {
            return None;
        }
        let release = &update.release;
        let from = update.from.map(|from| format!("{from} to ")).unwrap_or_default();
        let mut rows = vec![
            fact("Release", Cell::of(format!("{from}{}", release.version))),
            fact("Started", self.time(release.started, version.file)),
        ];
        let [updated, updating, waiting] = [&update.updated, &update.updating, &update.waiting].map(Vec::len);
        if updated + updating + waiting > 0 {
            rows.push(fact(
                "Operators",
                Cell::of(format!("{updated} updated, {updating} updating, {waiting} waiting")),
            ));
        }
        rows.extend((updating > 0).then(|| fact("Updating", Cell::of(names(&update.updating)))));
        for pool in self.cluster.pools() {
            rows.push(fact(&format!("Pool {}", pool.object.name), Cell::of(pool_progress(&pool))));
        }
        let progressing = version.root().condition("Progressing").get("message").non_empty();
        rows.extend(progressing.map(|text| fact("It reports", message(text))));
        for hold in &holds {
            rows.push(fact("Held up", self.link_as(hold.object, hold.in_words(), Health::Degraded)));
        }
        let health = if update.progress == Progress::Stalled { Health::Degraded } else { Health::Unknown };
        let title = if release.is_installation { "Installation" } else { "Update" };
        Some(ClusterPart { status: Cell::of(update.progress.name()).with(health), ..part(title, &[], rows) })
    }

    /// All of the pools' nodes, while any is outdated.
    pub(super) fn updating_nodes(&self) -> Option<ClusterPart> {
        let pools = self.cluster.pools();
        if pools.iter().all(|pool| pool.outdated() == 0) {
            return None;
        }
        let mut members: Vec<(&Pool, &PoolNode)> =
            pools.iter().flat_map(|pool| pool.nodes.iter().map(move |member| (pool, member))).collect();
        members.sort_by_key(|(_, member)| (member.failure().is_none(), !member.is_down(), member.phase));
        let row = |(pool, member): (&Pool, &PoolNode)| {
            let (health, trouble) = match member.failure() {
                Some(reason) => (Health::Degraded, reason.text()),
                None if member.is_down() => (Health::Broken, "It is not ready"),
                None if member.phase == Phase::Updated => (Health::Healthy, ""),
                None => (Health::Unknown, ""),
            };
            let phase = Cell::of(member.phase.name()).with(health);
            let kubelet = Cell::of(member.node.at("status.nodeInfo.kubeletVersion").text());
            vec![self.name(member.node), Cell::of(&*pool.object.name), phase, kubelet, message(trouble)]
        };
        let columns = ["Node", "Pool", "Phase", "Kubelet", "Message"];
        Some(self.fitted(table("Progress by node", &columns, members.into_iter().map(row))?, FIRST_NODES))
    }

    pub(super) fn releases(&self) -> Option<ClusterPart> {
        let file = self.cluster.version?.file;
        let row = |release: Release| {
            let outcome = match release.completed {
                _ if release.is_complete => Cell::of("completed").with(Health::Done),
                Some(_) => Cell::of("never completed").with(Health::Recovered),
                None => Cell::of("under way").with(Health::Unknown),
            };
            let span = release.started.zip(release.completed.or(self.cluster.now(file)));
            vec![
                Cell::of(release.version),
                Cell::of(if release.is_installation { "installation" } else { "update" }),
                outcome,
                self.time(release.started, file),
                Cell::of(span.map(|(start, end)| time::age(end - start)).unwrap_or_default()),
            ]
        };
        let columns = ["Version", "By", "Outcome", "Started", "Duration"];
        Some(
            self.fitted(
                table("Version history", &columns, self.cluster.releases().into_iter().map(row))?,
                FIRST_RELEASES,
            ),
        )
    }
}

fn pool_progress(pool: &Pool) -> String {
    let machines = pool.machines().unwrap_or(0);
    let mut parts = vec![format!("{} of {machines} updated", machines - pool.outdated())];
    for phase in [Phase::Draining, Phase::Updating, Phase::Paused] {
        let count = pool.nodes.iter().filter(|member| member.phase == phase).count();
        parts.extend((count > 0).then(|| format!("{count} {}", phase.name())));
    }
    parts.extend(pool.degraded().filter(|count| *count > 0).map(|count| format!("{count} degraded")));
    parts.join(", ")
}
