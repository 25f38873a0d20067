//! The list of pods.

use std::borrow::Cow;

use super::columns::{self, AGE, BY_NODE, FINDING, NAME, NAMESPACE, NODE, STATUS};
use crate::api::view::Style;
use crate::kinds;
use crate::query::list::Width::Fixed;
use crate::query::list::{Column, Datum, Definition, Grouping, Members, Words};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Objects(|_, object| object.is(kinds::POD)),
    frame: None,
    words: Words::FilterRows,
    columns: &[
        NAME,
        NAMESPACE,
        Column { title: "Ready", style: Style::Number, width: Fixed(62), value: ready },
        STATUS,
        Column { title: "Restarts", style: Style::Number, width: Fixed(76), value: restarts },
        AGE,
        FINDING,
        NODE,
        Column { title: "IP", style: Style::Name, width: Fixed(116), value: address },
    ],
    groupings: &[
        BY_NODE,
        Grouping { name: "owner", group_of: workload },
        Grouping { name: "image", group_of: columns::images },
    ],
};

fn ready(analysis: &Analysis, item: Item) -> Datum<'_> {
    let pod = analysis.object(item);
    match &pod.summary {
        Some(summary) if !pod.former => Datum::ratio(summary.ready.into(), summary.total.into()),
        _ => Datum::Unknown,
    }
}

fn restarts(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::count(analysis.object(item).summary.as_ref().map(|summary| summary.restarts))
}

fn address(analysis: &Analysis, item: Item) -> Datum<'_> {
    columns::field(analysis, item, "status.podIP")
}

fn workload(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    analysis.dump.workload(analysis.object(item)).title().into()
}
