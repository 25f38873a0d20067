//! The events of a time range, each with a time that lies in it.

use std::cmp::Reverse;

use crate::api::view::{Cell, Style, Table};
use crate::model::time::{Moment, Time};
use crate::query::{Analysis, Item};

/// The title that the column of times has in a range.
const TITLE: &str = "Seen in range";

/// Keeps the events that touch the range. Those that only repeat right through it tell the least, and come last.
pub fn keep(analysis: &Analysis, items: &mut Vec<Item>, range: (Time, Time), sort: &str) {
    let touching = items.iter().copied().filter(|item| touches(analysis, *item, range));
    let mut timed: Vec<_> = touching.map(|item| (moment_in(analysis, item, range), item)).collect();
    if sort.is_empty() || sort.trim_start_matches('-') == TITLE {
        // They come nearly in this order, which this sort profits from.
        timed.sort_by_key(|(moment, _)| Reverse(*moment));
    }
    *items = timed.into_iter().map(|(_, item)| item).collect();
    if sort == TITLE {
        items.reverse();
    }
}

/// Puts each event's time in the range in place of its last time. `items` has one for each row, but for headings.
pub fn show(analysis: &Analysis, table: &mut Table, items: impl Iterator<Item = Option<Item>>, range: (Time, Time)) {
    let Some(column) = table.columns.iter().position(|column| column.style == Style::Time) else { return };
    table.columns[column].title = TITLE.into();
    for (row, item) in table.rows.iter_mut().zip(items) {
        let Some((item, event)) = item.and_then(|item| Some((item, analysis.event(item)?))) else { continue };
        row.cells[column] = match moment_in(analysis, item, range) {
            None => Cell::of("throughout"),
            moment => analysis.when_cell(moment, event.file()),
        };
    }
}

fn touches(analysis: &Analysis, item: Item, (start, end): (Time, Time)) -> bool {
    let Some((event, last)) = analysis.event(item).and_then(|event| Some((event, event.last?))) else { return false };
    last.at >= start && event.first.unwrap_or(last).earliest() <= end
}

/// An event's last time, or else its first.
fn moment_in(analysis: &Analysis, item: Item, (start, end): (Time, Time)) -> Option<Moment> {
    let event = analysis.event(item)?;
    [event.last, event.first].into_iter().flatten().find(|moment| moment.at >= start && moment.earliest() <= end)
}
