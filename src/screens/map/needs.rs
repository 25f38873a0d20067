//! Draws what pods run on and use. What is well is folded where there is much of it, and what is not always shows.

use itertools::Itertools;

use super::canvas::Column;
use super::drawing::{Drawing, edge};
use crate::api::view::{MapBox, MapEdge};
use crate::kinds;
use crate::link::{Link, Object, Relation};
use crate::model::words;

/// More config maps, secrets and claims that are well share one box.
const MOST_PLAIN_USES: usize = 3;

impl<'a> Drawing<'a> {
    /// A node that is well gets a box in each band, since lines from all over would hide the others. Several share one
    /// box, which opens by `fold`.
    pub fn draw_nodes(&mut self, pods: &[&Object], from: usize, fold: Option<(String, bool)>) {
        let plain = self.draw_notable(pods, Relation::RunsOn, from);
        let nodes = self.targets(&plain);
        let map_box = match nodes[..] {
            [] => return,
            [only] => self.box_of(only),
            [first, ..] => MapBox { fold, ..self.group_box(first, words::count(nodes.len(), "node"), &nodes) },
        };
        if let Some(to) = self.canvas.add(map_box, &nodes, Column::Needs) {
            self.join_need(from, plain[0], to);
        }
    }

    pub fn draw_uses(&mut self, users: &[&Object], from: usize) {
        let plain = self.draw_notable(users, Relation::Uses, from);
        let used = self.targets(&plain);
        if let (Some(user), true) = (users.first(), used.len() > MOST_PLAIN_USES) {
            let id = format!("{} uses", self.analysis.dump.reference(user));
            let is_unfolded = self.is_toggled(&id);
            let kinds = used.iter().map(|object| &*object.kind.name).sorted().dedup_with_count();
            let kinds = kinds.map(|(count, kind)| words::count(count, kind)).join(", ");
            let group = MapBox { fold: Some((id, is_unfolded)), ..self.group_box(used[0], kinds, &used) };
            if let Some(to) = self.canvas.add(group, &used, Column::Needs) {
                self.join_need(from, plain[0], to);
            }
            if !is_unfolded {
                return;
            }
        }
        for link in plain {
            self.draw_need(from, link);
        }
    }

    fn targets(&self, links: &[Link]) -> Vec<&'a Object> {
        links.iter().map(|link| &self.analysis.dump[link.other]).collect()
    }

    fn group_box(&self, first: &Object, kind: String, members: &[&Object]) -> MapBox {
        let name = format!("{} +{}", first.display_name(), members.len() - 1);
        MapBox { kind, name, ..self.box_of(first) }
    }

    /// Draws the targets that are unwell or the centre, and gives the links to the others.
    fn draw_notable(&mut self, users: &[&Object], relation: Relation, from: usize) -> Vec<Link> {
        let links = users.iter().flat_map(|user| &user.links).filter(|link| link.relation == relation);
        let mut plain = Vec::new();
        for link in links.unique_by(|link| link.other).copied() {
            let needed = &self.analysis.dump[link.other];
            let is_singled_out = self.fault(needed).is_some() || self.centre == Some(needed.id);
            if is_given_to_every_pod(needed) && !is_singled_out {
                continue;
            }
            if is_singled_out || self.analysis.health(needed).is_bad() {
                self.draw_need(from, link);
            } else {
                plain.push(link);
            }
        }
        plain
    }

    fn draw_need(&mut self, from: usize, link: Link) {
        if let Some(to) = self.place(&self.analysis.dump[link.other]) {
            self.join_need(from, link, to);
        }
    }

    fn join_need(&mut self, from: usize, link: Link, to: usize) {
        let needed = &self.analysis.dump[link.other];
        // A node that is cordoned, under pressure or out of addresses still runs the pods that are well.
        let broken = if needed.is(kinds::NODE) {
            self.fault(needed).is_some() && self.canvas.is_unwell(from)
        } else {
            self.fault(needed).is_some() || self.analysis.health(needed).is_bad()
        };
        let (phrase, _) = link.relation.phrases();
        self.canvas.join(MapEdge {
            broken,
            inferred: link.inferred || needed.is_inferred(),
            ..edge(from, &phrase.to_lowercase(), to)
        });
    }
}

/// A service account, the cluster's certificate bundles and OpenShift's pull secret would only add lines.
fn is_given_to_every_pod(object: &Object) -> bool {
    object.is(kinds::SERVICE_ACCOUNT) || object.name.ends_with("-ca.crt") || object.name.contains("-dockercfg-")
}
