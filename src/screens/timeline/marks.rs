//! The marks of a lane: one for each run of events that would otherwise overlap.

use super::series::{Series, Slice};
use super::{Viewport, is_rough};
use crate::api::view::Mark;
use crate::link::Event;
use crate::model::health::Health;
use crate::model::time::Moment;
use crate::model::words;
use crate::query::Analysis;

/// Up to this many events in a lane, a repeated one is drawn with its span. Among more, spans would hide one another.
const FEW_EVENTS: usize = 80;

/// The room that a mark takes, and that its count takes before it, in pixels.
const MARK_WIDTH: f32 = 12.0;
const COUNT_WIDTH: f32 = 56.0;

/// A mark's text has a line for so many events, and then counts the rest.
const MOST_LINES: usize = 4;
const ONLY_MESSAGE_LENGTH: usize = 300;
const MESSAGE_LENGTH: usize = 110;

#[derive(Clone, Copy, PartialEq)]
enum Repeats {
    AsSpans,
    AsPoints,
}

pub fn of(analysis: &Analysis, series: &Series, viewport: &Viewport) -> Vec<Mark> {
    let repeats = if series.whole().count() <= FEW_EVENTS { Repeats::AsSpans } else { Repeats::AsPoints };
    let mut marks = spaced(analysis, series, viewport, repeats);
    if repeats == Repeats::AsPoints {
        return marks;
    }
    // A repeated event that ends past the view's edge may still run through it.
    let (_, edge) = viewport.range;
    for point in series.whole().worst_first().into_iter().rev().flatten() {
        if point.at >= edge && analysis.dump[point.event].first.is_some_and(|first| first.at < edge) {
            let alone = Slice { normal: std::slice::from_ref(point), ..Slice::default() };
            marks.extend(mark(analysis, alone, viewport, repeats));
        }
    }
    marks
}

/// Each mark stands at the first event that the one before leaves, and takes in all that it covers.
fn spaced(analysis: &Analysis, series: &Series, viewport: &Viewport, repeats: Repeats) -> Vec<Mark> {
    let time_at = viewport.axis.timer(viewport.range);
    let (mut start, edge) = viewport.range;
    let mut marks: Vec<Mark> = Vec::new();
    while let Some(first) = series.between(start, edge).first_time() {
        let at = (viewport.position)(first) as f32;
        start = time_at((at + MARK_WIDTH / viewport.width).into()).max(first + 1);
        let Some(own) = mark(analysis, series.between(first, start.min(edge)), viewport, repeats) else { continue };
        let room = at - marks.last().map_or(0.0, |before| before.at).max(own.from);
        let is_counted = own.repeated && own.health >= Health::Recovered && room * viewport.width >= COUNT_WIDTH;
        marks.push(Mark { from: own.from.min(at), at, is_counted, ..own });
    }
    marks
}

/// Drawn as the most repeated of the slice's worst events.
fn mark(analysis: &Analysis, slice: Slice, viewport: &Viewport, repeats: Repeats) -> Option<Mark> {
    let worst = slice.worst_first().into_iter().find(|points| !points.is_empty())?;
    let event =
        worst.iter().take(FEW_EVENTS).map(|point| &analysis.dump[point.event]).max_by_key(|event| event.count)?;
    let last = event.last?;
    let is_span = repeats == Repeats::AsSpans && event.count > Some(1);
    let start = event.first.filter(|first| is_span && first.is_dated() == last.is_dated());
    Some(Mark {
        from: (viewport.position)(start.map_or(last.earliest(), Moment::middle)) as f32,
        at: (viewport.position)(last.middle()) as f32,
        count: event.count.unwrap_or(1),
        repeated: start.is_some(),
        is_counted: false,
        uncertain: is_rough(last),
        health: if event.warning { analysis.event_health(event) } else { Health::Unknown },
        text: text(analysis, slice),
        when: analysis.when(last, event.file()),
    })
}

/// The worst and latest events first.
fn text(analysis: &Analysis, slice: Slice) -> String {
    let length = if slice.count() == 1 { ONLY_MESSAGE_LENGTH } else { MESSAGE_LENGTH };
    let line = |event: &Event| {
        format!("{}{}: {}", event.reason(), event.repeats(" ", ""), words::shorten(event.message(), length))
    };
    let points = slice.worst_first().into_iter().flat_map(|points| points.iter().rev());
    let mut lines: Vec<String> = points.take(MOST_LINES).map(|point| line(&analysis.dump[point.event])).collect();
    if slice.count() > MOST_LINES {
        lines.push(format!("and {} more", slice.count() - MOST_LINES));
    }
    lines.join("\n")
}
