//! The list of workloads.

use super::columns::{self, AGE, BY_KIND, BY_NAMESPACE, FINDING, KIND, NAME, NAMESPACE, STATUS};
use crate::api::view::{Need, Style};
use crate::kinds::{self, health};
use crate::link::Object;
use crate::query::list::{Column, Datum, Definition, Members, Words};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Objects(is_listed),
    frame: Some(&super::kinds::FRAME),
    words: Words::FilterRows,
    columns: &[
        NAME,
        KIND,
        NAMESPACE,
        Column::new("Ready", Style::Text, ready).need(Need::High),
        STATUS,
        FINDING,
        AGE,
        Column::new("Images", Style::Name, images).need(Need::Low).least(160),
    ],
    groupings: &[BY_NAMESPACE, BY_KIND],
};

/// A Deployment stands for its ReplicaSets. Each Job of a CronJob has an outcome of its own.
fn is_listed(analysis: &Analysis, object: &Object) -> bool {
    object.kind.is_workload() && (object.is(kinds::JOB) || analysis.dump.workload(object).id == object.id)
}

fn ready(analysis: &Analysis, item: Item) -> Datum<'_> {
    let workload = analysis.object(item);
    match health::replicas(workload.kind.id(), workload.root()) {
        Some((ready, wanted)) if !workload.former => Datum::ratio(ready, wanted),
        _ => Datum::Unknown,
    }
}

fn images(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::Text(columns::images(analysis, item))
}
