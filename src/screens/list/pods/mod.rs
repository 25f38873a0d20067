//! The list of pods.

mod containers;
mod last_reason;
mod restarts;

use std::borrow::Cow;

use super::columns::{self, AGE, BY_NODE, FINDING, NAME, NAMESPACE, NODE, STATUS};
use crate::api::view::{Need, Style};
use crate::kinds;
use crate::query::list::{Column, Datum, Definition, Grouping, Members, Words};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Objects(|_, object| object.is(kinds::POD)),
    frame: None,
    words: Words::FilterRows,
    columns: &[
        NAME,
        NAMESPACE,
        Column::new("Ready", Style::Text, ready)
            .drawn(containers::marks)
            .help(containers::HELP)
            .need(Need::High)
            .least(128),
        STATUS,
        Column::new("Restarts", Style::Text, restarts::count)
            .drawn(restarts::over_time)
            .help(restarts::HELP)
            .need(Need::High)
            .unsought(),
        Column::new("Last reason", Style::Text, last_reason::value)
            .drawn(last_reason::figure)
            .help(last_reason::HELP)
            .least(140)
            .appended(),
        AGE,
        FINDING,
        NODE,
        Column::new("IP", Style::Name, address).need(Need::Low).least(130).unsought(),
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

fn address(analysis: &Analysis, item: Item) -> Datum<'_> {
    columns::field(analysis, item, "status.podIP")
}

fn workload(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    analysis.dump.workload(analysis.object(item)).title().into()
}
