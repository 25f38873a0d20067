//! The objects and events that hold a text in any field.

use super::columns::{KIND, NAME, NAMESPACE};
use super::events;
use crate::api::view::Style;
use crate::query::list::Width::AtLeast;
use crate::query::list::{Column, Datum, Definition, Members, Words, trouble_first};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Ordered(objects_then_events),
    frame: None,
    words: Words::SearchFields,
    columns: &[
        NAME,
        KIND,
        NAMESPACE,
        Column { title: "Match", style: Style::Text, width: AtLeast(420), value: |_, item| Datum::Match(item) },
    ],
    groupings: &[],
};

fn objects_then_events(analysis: &Analysis) -> Vec<Item> {
    let stated = analysis.dump.objects.iter().filter(|object| !object.is_inferred() && !object.name.is_empty());
    let mut items = trouble_first(analysis, stated);
    items.extend(events::latest_first(analysis));
    items
}
