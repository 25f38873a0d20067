//! The list of nodes.

use itertools::Itertools;

use super::columns::{self, FINDING, NAME, STATUS};
use crate::api::view::Style;
use crate::kinds::{self, pod};
use crate::link::{Dump, Object, Relation};
use crate::model::form::Form;
use crate::model::health::Health;
use crate::model::quantity;
use crate::model::tree::Value;
use crate::query::list::Width::{AtLeast, Fixed};
use crate::query::list::{Column, Datum, Definition, Members, Words};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Objects(|_, object| object.is(kinds::NODE)),
    frame: None,
    words: Words::FilterRows,
    columns: &[
        Column { width: AtLeast(160), ..NAME },
        Column { width: Fixed(140), ..STATUS },
        Column { title: "Pods", style: Style::Number, width: Fixed(54), value: pod_count },
        Column { title: "CPU requests", style: Style::Text, width: Fixed(140), value: cpu_requests },
        Column { title: "Memory requests", style: Style::Text, width: Fixed(196), value: memory_requests },
        Column { title: "Conditions", style: Style::Text, width: AtLeast(120), value: columns::conditions },
        Column { title: "Taints", style: Style::Name, width: AtLeast(150), value: taints },
        Column { width: Fixed(130), ..FINDING },
        Column { title: "Version", style: Style::Text, width: Fixed(90), value: version },
    ],
    groupings: &[],
};

/// The pods on a node at capture. Those that are only named count where the dump holds a record of none.
fn pods_on<'a>(dump: &'a Dump, node: &Object) -> Vec<&'a Object> {
    let linked = node.linked_from(Relation::RunsOn).map(|id| &dump[id]);
    let mut pods: Vec<&Object> = linked.filter(|pod| !pod.former && !dump.is_absent(pod)).collect();
    if pods.iter().any(|pod| !pod.is_inferred()) {
        pods.retain(|pod| !pod.is_inferred());
    }
    pods
}

fn pod_count(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::count(Some(pods_on(&analysis.dump, analysis.object(item)).len() as i64))
}

fn cpu_requests(analysis: &Analysis, item: Item) -> Datum<'_> {
    requests(&analysis.dump, analysis.object(item), "cpu")
}

fn memory_requests(analysis: &Analysis, item: Item) -> Datum<'_> {
    requests(&analysis.dump, analysis.object(item), "memory")
}

/// What the pods on a node request, against what it offers.
fn requests<'a>(dump: &Dump, node: &Object, resource: &str) -> Datum<'a> {
    let Some(offered) = quantity::parse(node.at("status.allocatable").get(resource).text()) else {
        return Datum::Unknown;
    };
    let offer = quantity::format(resource, offered);
    let printed = quantity::parse(node.printed("requested").get(resource).text());
    let Some(requested) = printed.or_else(|| summed_requests(dump, node, resource)) else {
        return Datum::Share { share: 0.0, text: format!("? of {offer}") };
    };
    let share = if offered > 0.0 { requested / offered } else { 0.0 };
    Datum::Share {
        share,
        text: format!("{} of {offer} ({:.0}%)", quantity::format(resource, requested), share * 100.0),
    }
}

/// `None` where the dump holds no pod of the node, or does not tell what one of them requests.
fn summed_requests(dump: &Dump, node: &Object, resource: &str) -> Option<f64> {
    let pods = pods_on(dump, node);
    if pods.is_empty() {
        return None;
    }
    let mut sum = 0.0;
    for pod in pods.into_iter().filter(|pod| !has_finished(pod)) {
        if pod.form <= Form::Row {
            return None;
        }
        sum += pod::request(pod.root(), resource);
    }
    Some(sum)
}

/// The scheduler reserves nothing for such a pod.
fn has_finished(pod: &Object) -> bool {
    match pod.at("status.phase").non_empty() {
        Some(phase) => matches!(phase, "Succeeded" | "Failed"),
        None => pod.health == Health::Done,
    }
}

fn taints(analysis: &Analysis, item: Item) -> Datum<'_> {
    let written = |taint: Value| format!("{}:{}", taint.text_at("key"), taint.text_at("effect"));
    Datum::text(analysis.object(item).root().each("spec.taints").map(written).join(", "))
}

fn version(analysis: &Analysis, item: Item) -> Datum<'_> {
    columns::field(analysis, item, "status.nodeInfo.kubeletVersion")
}
