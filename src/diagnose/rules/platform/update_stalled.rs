use crate::cluster::Cluster;
use crate::cluster::update::{Hold, Obstacle, names_in};
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "update-stalled",
    explanation: "An update of OpenShift, or a pool's new configuration, cannot go on. Where the operator, node or \
        disruption budget that holds it up has a finding, it is part of that one, which says so. A paused pool is \
        `info` unless an update waits for it.",
    causes: &[OPERATORS, DRAIN, NODE, PAUSED_POOL, REJECTED],
    role: Role::Root,
    claims: no_signs,
    check,
};

const OPERATORS: Cause =
    Cause::new("operators", "the cluster version operator fails, or has waited too long for others");
const DRAIN: Cause = Cause::new("drain", "a node cannot be drained");
const NODE: Cause = Cause::new("node", "a node is degraded, or as many are down as its pool allows");
const PAUSED_POOL: Cause = Cause::new("paused-pool", "a pool with outdated nodes is paused");
const REJECTED: Cause = Cause::new("rejected", "the release that was asked for is not accepted");

const SHOWN_NODES: usize = 4;

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    for cluster in Cluster::all(case.dump) {
        for hold in cluster.holds_on_update() {
            // Outside an update, a degraded pool's own report says it all.
            if hold.release.is_some() || hold.obstacle == Obstacle::Rejected || !hold.object.health.is_bad() {
                drafts.push(draft(case.dump, &hold));
            }
        }
    }
    drafts
}

fn draft<'a>(dump: &'a Dump, hold: &Hold<'a>) -> Draft<'a> {
    let Hold { object, report, .. } = *hold;
    let what = match hold.release {
        Some(version) => format!("The update to {version}"),
        None if object.is(kinds::CLUSTER_VERSION) => "The update".into(),
        None => "A new machine configuration".into(),
    };
    let why = hold.in_words();
    let message = hold.nodes.iter().find_map(|(_, reason)| reason.non_empty()).unwrap_or(report.text_at("message"));
    let waiting = (hold.outdated > 0).then(|| {
        format!(
            "{} of the pool {} outdated",
            words::count(hold.outdated as usize, "node"),
            if hold.outdated == 1 { "is" } else { "are" }
        )
    });
    let nodes = || hold.nodes.iter().map(|(node, _)| *node);
    let names = (hold.nodes.len() > 1).then(|| format!("It waits for {}", words::list(nodes().map(|node| &node.name))));
    let of_nodes = hold.nodes.iter().take(SHOWN_NODES).map(|(node, reason)| match reason.non_empty() {
        Some(text) => Evidence::field(node, *reason, words::shorten(text, wording::MESSAGE_CHARACTERS)),
        None => Evidence::status(node, "the pool waits for it"),
    });
    let named =
        names_in(report.text_at("message")).filter_map(|name| dump.find_named(kinds::CLUSTER_OPERATOR, "", name));
    let operators: Vec<&Object> = named.filter(|_| hold.obstacle == Obstacle::Operators).collect();
    let is_note = hold.obstacle == Obstacle::Paused && hold.release.is_none();
    Draft::new(Trouble::seen(object), format!("{what} is stalled: {why}"))
        .details(names)
        .details(quoted(message))
        .details(waiting)
        .cause(cause(hold.obstacle))
        .severity(if is_note { Severity::Info } else { Severity::Warning })
        .since(hold.since.map(Moment::exact))
        .victims(nodes().filter(|_| hold.obstacle != Obstacle::LostNode).map(Trouble::seen))
        .evidence(of_nodes)
        .evidence([Evidence::field(object, report.get("message").or(report), "it cannot go on")])
        .remark(format!("{what} is stalled by it"))
        .caused_by(nodes().chain(operators))
        .next([command::get(object)])
}

fn cause(obstacle: Obstacle) -> Cause {
    match obstacle {
        Obstacle::Rejected => REJECTED,
        Obstacle::Operators => OPERATORS,
        Obstacle::Drain => DRAIN,
        Obstacle::DegradedNode | Obstacle::LostNode => NODE,
        Obstacle::Paused => PAUSED_POOL,
    }
}
