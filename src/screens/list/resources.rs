//! The list of all objects, whatever their kind.

use std::borrow::Cow;

use super::columns::{self, AGE, FINDING, KIND, NAME, NAMESPACE, STATUS};
use crate::api::view::Style;
use crate::query::list::Width::{AtLeast, Fixed};
use crate::query::list::{Column, Definition, Grouping, Members, Words};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Objects(|_, _| true),
    frame: Some(&super::kinds::FRAME),
    words: Words::FilterRows,
    columns: &[
        NAME,
        Column { width: Fixed(190), ..KIND },
        NAMESPACE,
        STATUS,
        FINDING,
        AGE,
        Column { title: "Conditions", style: Style::Text, width: AtLeast(180), value: columns::conditions },
    ],
    groupings: &[Grouping { name: "kind", group_of: kind }],
};

fn kind(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    Cow::Borrowed(&analysis.object(item).kind.name)
}
