//! Times of lines whose year may be known only later.
//!
//! klog and journals write no year, and the file that tells the capture time may be the last of an archive. So a log is
//! read with [`Stamp`]s, and a [`Calendar`] turns them into times afterwards.

use chrono::{DateTime, Datelike};
use serde::{Deserialize, Serialize};

use super::date::{Date, day_of_leap_year, days_since_1970};
use crate::model::time::{DAY, MINUTE, Time};

/// A time, or else a place on an axis of leap years that lies before 1970. A log has stamps without a year only before
/// its first with one, so the stamps of one log are ordered as their times are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub struct Stamp(pub(super) i64);

const LEAP_YEAR: i64 = 366 * DAY;
/// Where a log's first year lies on the axis, and how far later years may stray from it.
const FIRST_YEAR: i64 = -1000;
const MOST_YEARS: i64 = 100;
/// A date that would lie further back than this from the one before it is of the next year.
const LONGEST_STEP_BACK: i64 = 120 * DAY;
/// Logs are fetched after the time that a collector notes, and clocks differ.
const LATEST_AFTER_CAPTURE: Time = 7 * DAY;

impl Stamp {
    /// The time, where the log itself told the year.
    pub fn dated(self) -> Option<Time> {
        (self.0 >= 0).then_some(self.0)
    }
}

/// The first and the last of some stamps.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Span {
    pub first: Stamp,
    pub last: Stamp,
}

impl Span {
    pub fn at(stamp: Stamp) -> Self {
        Self { first: stamp, last: stamp }
    }

    pub fn union(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (one, other) {
            (Some(one), Some(other)) => {
                Some(Self { first: one.first.min(other.first), last: one.last.max(other.last) })
            }
            _ => one.or(other),
        }
    }
}

/// What a log has told so far about its year and zone, for the dates that leave them out.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Chronicle {
    latest: Option<Stamp>,
    /// Minutes east of UTC.
    zone: i16,
}

impl Chronicle {
    /// The stamp of the last date that was read.
    pub fn latest(self) -> Option<Stamp> {
        self.latest
    }

    pub fn stamp(&mut self, date: Date) -> Stamp {
        self.zone = date.zone.unwrap_or(self.zone);
        let stamp = match (Date { zone: Some(self.zone), ..date }).time() {
            Some(time) => Stamp(time),
            None => self.stamp_without_year(date),
        };
        self.latest = Some(stamp);
        stamp
    }

    fn stamp_without_year(&self, date: Date) -> Stamp {
        let in_year = day_of_leap_year(date.month, date.day) * DAY + Time::from(date.clock);
        let in_year = in_year - Time::from(self.zone) * MINUTE;
        let Some(latest) = self.latest else { return Stamp(FIRST_YEAR * LEAP_YEAR + in_year) };
        if let Some(time) = latest.dated() {
            return Stamp(latest_until(in_year, time + LEAP_YEAR - LONGEST_STEP_BACK).max(0));
        }
        let year = (latest.0 + LEAP_YEAR - LONGEST_STEP_BACK - in_year).div_euclid(LEAP_YEAR);
        Stamp(year.clamp(FIRST_YEAR - MOST_YEARS, FIRST_YEAR + MOST_YEARS) * LEAP_YEAR + in_year)
    }
}

fn year_of(time: Time) -> i64 {
    DateTime::from_timestamp_millis(time).unwrap_or_default().year().into()
}

/// The time in `year` that lies as far into it, by month and day, as `in_year` lies into a leap year.
fn place_in_year(in_year: i64, year: i64) -> Time {
    let leap_day = day_of_leap_year(2, 29) * DAY;
    let march = days_since_1970(year, 3, 1) * DAY;
    if in_year >= leap_day + DAY {
        return march + in_year - leap_day - DAY;
    }
    // A 29 February that the year lacks ends the 28th, so that the order of lines holds.
    (days_since_1970(year, 1, 1) * DAY + in_year).min(march - 1)
}

/// The last year in which a place in the year is not after `limit`.
fn latest_year_until(in_year: i64, limit: Time) -> i64 {
    let year = year_of(limit);
    if place_in_year(in_year, year) <= limit { year } else { year - 1 }
}

fn latest_until(in_year: i64, limit: Time) -> Time {
    place_in_year(in_year, latest_year_until(in_year, limit))
}

/// Turns the stamps of one log into times. It keeps their order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Calendar {
    /// What to add to a year of the stamps' axis.
    years: Option<i64>,
}

impl Calendar {
    /// For a log in which `last` is the last stamp without a year, and was written by the time `reference`.
    pub fn new(last: Stamp, reference: Time) -> Self {
        let year = latest_year_until(last.0.rem_euclid(LEAP_YEAR), reference.saturating_add(LATEST_AFTER_CAPTURE));
        Self { years: Some(year - last.0.div_euclid(LEAP_YEAR)) }
    }

    /// `None` only for a stamp without a year, where nothing told one.
    pub fn time(self, stamp: Stamp) -> Option<Time> {
        if let Some(time) = stamp.dated() {
            return Some(time);
        }
        Some(place_in_year(stamp.0.rem_euclid(LEAP_YEAR), stamp.0.div_euclid(LEAP_YEAR) + self.years?))
    }
}
