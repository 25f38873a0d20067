//! The list of workloads.

use super::columns::{self, AGE, FINDING, KIND, NAME, NAMESPACE, STATUS};
use crate::api::view::Style;
use crate::kinds::{self, health};
use crate::link::Object;
use crate::query::list::Width::{AtLeast, Fixed};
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
        Column { title: "Ready", style: Style::Number, width: Fixed(62), value: ready },
        STATUS,
        FINDING,
        AGE,
        Column { title: "Images", style: Style::Name, width: AtLeast(180), value: images },
    ],
    groupings: &[],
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
