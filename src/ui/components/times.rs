//! Times as text, in the zone that the user has chosen.

use leptos::prelude::*;

use crate::api::route::Zone;
use crate::api::view::When;
use crate::model::time::{self, DAY, MINUTE, SECOND, Time};
use crate::ui::app::app;

/// A time that may be off by more than this is marked.
const UNMARKED_SLACK: Time = 2 * SECOND;

fn zone() -> Zone {
    app().router.with(|route| route.zone)
}

/// A source that has ages alone is captured at 0, and its times lie around that.
fn is_undated(at: Time) -> bool {
    at < DAY
}

/// How far the chosen zone is ahead of UTC at a time.
pub fn zone_offset(at: Time) -> Time {
    match zone() {
        Zone::Local => -js_sys::Date::new(&(at as f64).into()).get_timezone_offset() as Time * MINUTE,
        Zone::Utc | Zone::Capture => 0,
    }
}

/// Whether a time is shown as a span before capture.
pub fn is_relative(at: Time) -> bool {
    is_undated(at) || zone() == Zone::Capture
}

pub fn date_text(at: Time) -> String {
    time::plain(at + zone_offset(at))
}

pub fn time_text(when: When) -> String {
    let about = if when.slack > UNMARKED_SLACK { "~" } else { "" };
    if is_relative(when.at) {
        format!("{about}{} before", time::age(when.ago))
    } else {
        format!("{about}{}", date_text(when.at - when.slack / 2))
    }
}

/// As [`time_text`], without the day where that is the day of the capture.
pub fn brief_time_text(when: When) -> String {
    let text = time_text(when);
    text.replacen(&format!("{} ", day_text(when.at + when.ago)), "", 1)
}

/// For a time that is known exactly.
pub fn exact_time_text(at: Time, capture: Time) -> String {
    time_text(When { at, slack: 0, ago: (capture - at).max(0) })
}

/// The day and the time of day, to the second.
fn day_and_clock(at: Time) -> (String, String) {
    let text = date_text(at);
    let (day, clock) = text.split_once(' ').unwrap_or_default();
    (day.into(), clock.into())
}

pub fn day_text(at: Time) -> String {
    day_and_clock(at).0
}

/// A time among others that lie within `span` of it.
pub fn short_time_text(at: Time, span: Time, capture: Time) -> String {
    match day_and_clock(at) {
        _ if is_relative(at) => before_capture(at, capture),
        (_, clock) if span < DAY => clock,
        _ => date_text(at),
    }
}

/// Logs may go on after the time that a collector noted.
fn before_capture(at: Time, capture: Time) -> String {
    format!("{}{}", if at > capture { '+' } else { '-' }, time::age((capture - at).abs()))
}

pub fn span_text((first, last): (Time, Time), capture: Time) -> String {
    let is_on_capture_day = day_text(first) == day_text(capture) && day_text(last) == day_text(capture);
    let start = short_time_text(first, if is_on_capture_day { 0 } else { DAY }, capture);
    let end = short_time_text(last, if day_text(first) == day_text(last) { 0 } else { DAY }, capture);
    if last - first < SECOND { start } else { format!("{start}–{end}") }
}

/// The time of a log's line, to the millisecond. Its day shows on pointing at it.
pub fn clock(at: Option<Time>, capture: Time) -> AnyView {
    let text = at.map(|at| {
        let fraction = if is_relative(at) { String::new() } else { format!(".{:03}", at.rem_euclid(SECOND)) };
        short_time_text(at, 0, capture) + &fraction
    });
    view! { <span class="stamp clock" title=at.map(date_text)>{text}</span> }.into_any()
}

/// A time amid words, where no heading says how it is meant. A span before capture needs the time of capture.
pub fn time_in_sentence(at: Time, capture: Option<Time>) -> String {
    let before = |capture: Time| format!("{} before capture", time::age(capture - at));
    match (zone(), capture) {
        _ if is_undated(at) => before(0),
        (Zone::Capture, Some(capture)) => before(capture),
        (Zone::Local, _) => date_text(at),
        _ => format!("{} UTC", date_text(at)),
    }
}
