//! The list of image pulls, which are the events that tell how long one took.

use std::cmp::Reverse;

use super::columns::{BY_NODE, LAST_SEEN, NODE, OBJECT};
use crate::api::view::{Need, Style};
use crate::link::Event;
use crate::model::{time, words};
use crate::query::list::{Column, Datum, Definition, Members, Words};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Ordered(slowest_first),
    frame: None,
    words: Words::FilterRows,
    columns: &[
        Column::new("Image", Style::Name, image).need(Need::Essential).least(260),
        Column::new("Took", Style::Number, took).need(Need::High),
        Column::new("Size", Style::Number, size),
        OBJECT,
        NODE,
        LAST_SEEN,
    ],
    groupings: &[BY_NODE],
};

fn slowest_first(analysis: &Analysis) -> Vec<Item> {
    let mut pulls = Vec::new();
    for event in &analysis.dump.events {
        if let Some((took, _)) = event.pull() {
            pulls.push((Reverse(took), event.id));
        }
    }
    pulls.sort();
    pulls.into_iter().map(|(_, id)| Item::Event(id)).collect()
}

fn image(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::text(analysis.event(item).and_then(Event::image).unwrap_or(""))
}

fn took(analysis: &Analysis, item: Item) -> Datum<'_> {
    let took = analysis.event(item).and_then(Event::pull).map(|(took, _)| took);
    Datum::number(took, time::duration)
}

fn size(analysis: &Analysis, item: Item) -> Datum<'_> {
    let size = analysis.event(item).and_then(Event::pull).and_then(|(_, size)| size);
    Datum::number(size.map(u64::cast_signed), |size| words::bytes(size.cast_unsigned()))
}
