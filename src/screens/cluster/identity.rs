//! What the cluster is, and what its nodes offer.

use itertools::Itertools;

use super::{Page, number, table};
use crate::api::view::{Cell, ClusterPart};
use crate::cluster::capacity::{NodeGroup, RESOURCES};
use crate::model::health::Health;
use crate::model::{quantity, words};

impl Page<'_> {
    pub(super) fn identity(&self) -> Option<ClusterPart> {
        let cluster = &self.cluster;
        let version = cluster.version_name().map(|name| match cluster.version {
            Some(version) => Cell { text: name.into(), ..self.name(version) },
            None => Cell::of(name),
        });
        let channel = cluster.version.and_then(|version| version.at("spec.channel").non_empty());
        let facts = [
            ("Distribution", cluster.distribution().map(Cell::of)),
            ("Version", version),
            ("Channel", channel.map(Cell::of)),
            ("Platform", cluster.platform().map(Cell::of)),
            ("Control plane", cluster.topology().map(Cell::of)),
            ("Network", cluster.network().map(Cell::of)),
            ("Kubelets", self.kubelets()),
        ];
        table("Cluster", &[], facts.into_iter().filter_map(|(name, value)| Some(vec![Cell::of(name), value?])))
    }

    fn kubelets(&self) -> Option<Cell> {
        let versions = self.cluster.kubelet_versions();
        let listed = versions.iter().map(|(version, nodes)| format!("{version} on {}", words::count(*nodes, "node")));
        let text = Some(listed.format(", ").to_string()).filter(|text| !text.is_empty())?;
        Some(match &self.cluster.unsupported_kubelets()[..] {
            [] => Cell::of(text),
            outside => {
                let skew = format!("{text}. Outside the supported skew from the API server: {}", words::list(outside));
                Cell::of(skew).with(Health::Degraded)
            }
        })
    }

    pub(super) fn capacity(&self) -> Option<ClusterPart> {
        let groups = self.cluster.capacity();
        let columns = ["Roles", "Nodes", "Pods", "CPU", "Requests", "Limits", "Memory", "Requests", "Limits"];
        let mut part = table("Capacity", &columns, groups.iter().map(|(roles, group)| capacity_row(roles, group)))?;
        if groups.values().any(|group| group.pods > 0) {
            part.remarks.push("Requests and limits are those of the running pods that this dump holds.".into());
        }
        Some(part)
    }
}

fn capacity_row(roles: &str, group: &NodeGroup) -> Vec<Cell> {
    let nodes = match group.not_ready {
        0 => Cell::of(group.nodes.to_string()),
        down => Cell::of(format!("{}, {down} not ready", group.nodes)).with(Health::Broken),
    };
    let mut row = vec![
        Cell::of(if roles.is_empty() { "(none)" } else { roles }),
        nodes,
        number((group.pods > 0).then_some(group.pods as i64)),
    ];
    for (resource, amounts) in RESOURCES.into_iter().zip(group.amounts) {
        let is_known = amounts.allocatable > 0.0;
        let share = |amount: f64| {
            let text = format!("{} ({:.0}%)", quantity::format(resource, amount), amount / amounts.allocatable * 100.0);
            Cell::of(if is_known && group.pods > 0 { text } else { String::new() })
        };
        row.push(Cell::of(if is_known { quantity::format(resource, amounts.allocatable) } else { String::new() }));
        row.extend([share(amounts.requests), share(amounts.limits)]);
    }
    row
}
