//! The list of nodes.

use std::borrow::Cow;

use itertools::Itertools;

use super::columns::{self, CONDITIONS, FINDING, NAME, STATUS};
use crate::api::view::{Figure, Need, Piece, Shape, Style};
use crate::cluster::identity;
use crate::kinds;
use crate::model::tree::Value;
use crate::query::list::{Column, Datum, Definition, Grouping, Members, Words};
use crate::query::{Analysis, Item};
use crate::screens::node_load::{CPU_LIMITS, CPU_REQUESTS, MEMORY_LIMITS, MEMORY_REQUESTS, pods_on};

pub const LIST: Definition = Definition {
    members: Members::Objects(|_, object| object.is(kinds::NODE)),
    frame: None,
    words: Words::FilterRows,
    columns: &[
        NAME.least(170),
        STATUS,
        Column::new("Roles", Style::Text, |analysis, item| Datum::Text(roles(analysis, item))).least(104).appended(),
        Column::new("Pods", Style::Number, pod_count).heavy(),
        load_column("CPU requests", |analysis, item| CPU_REQUESTS.value(analysis, item))
            .drawn(|analysis, item| CPU_REQUESTS.gauge(analysis, item)),
        load_column("CPU limits", |analysis, item| CPU_LIMITS.value(analysis, item))
            .drawn(|analysis, item| CPU_LIMITS.gauge(analysis, item))
            .appended(),
        load_column("Memory requests", |analysis, item| MEMORY_REQUESTS.value(analysis, item))
            .drawn(|analysis, item| MEMORY_REQUESTS.gauge(analysis, item)),
        load_column("Memory limits", |analysis, item| MEMORY_LIMITS.value(analysis, item))
            .drawn(|analysis, item| MEMORY_LIMITS.gauge(analysis, item))
            .appended(),
        CONDITIONS,
        Column::new("Taints", Style::Text, taints).drawn(short_taints),
        FINDING.need(Need::High),
        Column::new("Version", Style::Text, version).need(Need::High),
    ],
    groupings: &[
        Grouping { name: "role", group_of: roles },
        Grouping { name: "zone", group_of: zone },
        Grouping { name: "version", group_of: |analysis, item| analysis.object(item).at(VERSION).text().into() },
    ],
};

const VERSION: &str = "status.nodeInfo.kubeletVersion";
/// The label of a node's zone, and its spelling until 1.17.
const ZONE_LABELS: [&str; 2] = ["topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone"];

const fn load_column(title: &'static str, value: for<'a> fn(&'a Analysis, Item) -> Datum<'a>) -> Column {
    let help = "What the node's unfinished pods add up to, as a share of what it can allocate.";
    Column::new(title, Style::Text, value).help(help).heavy()
}

fn pod_count(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::count(Some(pods_on(&analysis.dump, analysis.object(item)).len() as i64))
}

fn taints(analysis: &Analysis, item: Item) -> Datum<'_> {
    let written = |taint: Value| format!("{}:{}", taint.text_at("key"), taint.text_at("effect"));
    Datum::text(analysis.object(item).root().each("spec.taints").map(written).join(", "))
}

/// Without the domains of their keys, which are mostly the same.
fn short_taints(analysis: &Analysis, item: Item) -> Option<Figure> {
    let taints = analysis.object(item).root().each("spec.taints");
    let short = |taint: Value| {
        let key = taint.text_at("key");
        format!("{}:{}", key.split_once('/').map_or(key, |(_, name)| name), taint.text_at("effect"))
    };
    let whole = |taint: Value| {
        let value = taint.get("value").non_empty().map(|value| format!("={value}")).unwrap_or_default();
        format!("{}{value}:{}", taint.text_at("key"), taint.text_at("effect"))
    };
    let text = Some(taints.clone().map(short).join(", ")).filter(|text| !text.is_empty())?;
    Some(Figure { pieces: vec![Piece::new(Shape::Words, text)], description: taints.map(whole).join("\n") })
}

fn version(analysis: &Analysis, item: Item) -> Datum<'_> {
    columns::field(analysis, item, VERSION)
}

fn roles(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    identity::roles(analysis.object(item)).into()
}

fn zone(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    let labels = analysis.object(item).at("metadata.labels");
    ZONE_LABELS.into_iter().find_map(|key| labels.get(key).non_empty()).unwrap_or("").into()
}
