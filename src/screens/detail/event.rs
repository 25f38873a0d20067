//! The panel of an event.

use super::{record_caveats, record_place, section};
use crate::api::view::{Cell, Detail};
use crate::link::Event;
use crate::model::time::MINUTE;
use crate::query::{Analysis, Item};

pub fn detail(analysis: &Analysis, event: &Event) -> Detail {
    let about = &analysis.dump[event.about];
    let facts = [
        ("About", analysis.titled_link(about)),
        ("Message", Cell::of(event.message())),
        ("Container", Cell::of(event.container().unwrap_or(""))),
        ("Count", Cell::of(event.count.map(|count| count.to_string()).unwrap_or_default())),
        ("First seen", analysis.when_cell(event.first, event.file())),
        ("Last seen", analysis.when_cell(event.last, event.file())),
        ("Age as printed", Cell::of(event.printed_age().unwrap_or(""))),
        ("Source", Cell::of(event.source())),
    ];
    let finding = analysis.finding_position(Item::Event(event.id));
    let records = [&event.record].into_iter().chain(&event.others);
    Detail {
        kind: "Event".into(),
        namespace: about.namespace.to_string(),
        name: event.reason().into(),
        status: Cell::of(event.event_type()).with(analysis.event_health(event)),
        caveats: record_caveats(analysis, event.record),
        findings: finding.into_iter().map(|position| analysis.finding_view(position)).collect(),
        sections: vec![section::facts("", facts)],
        origins: records.map(|id| record_place(analysis, *id)).collect(),
        has_yaml: true,
        span: event.last.map(|last| (event.first.unwrap_or(last).earliest() - MINUTE, last.at + MINUTE)),
        ..Detail::default()
    }
}
