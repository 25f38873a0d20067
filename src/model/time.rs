//! Dates, ages and the uncertainty between them.

use chrono::{DateTime, NaiveDate, SecondsFormat};
use serde::{Deserialize, Serialize};

/// Milliseconds since 1970. A source that has ages alone is captured at 0, so its times are not positive.
pub type Time = i64;

pub const SECOND: Time = 1000;
pub const MINUTE: Time = 60 * SECOND;
pub const HOUR: Time = 60 * MINUTE;
pub const DAY: Time = 24 * HOUR;
const YEAR: Time = 365 * DAY;

/// No date in a form that is read is shorter than this one.
const SHORTEST_DATE: &str = "2026-01-01T00:00:00Z";

/// The units of kubectl's ages.
const AGE_UNITS: [(&str, Time); 5] = [("s", SECOND), ("m", MINUTE), ("h", HOUR), ("d", DAY), ("y", YEAR)];
/// kubectl prints two units at most, and Go's durations have three.
const AGE_PARTS: usize = 3;

/// The units of Go's durations, in milliseconds.
const DURATION_UNITS: [(&str, f64); 6] =
    [("ns", 1e-6), ("µs", 1e-3), ("ms", 1.0), ("s", SECOND as f64), ("m", MINUTE as f64), ("h", HOUR as f64)];

/// A time that is known to lie in `at - slack ..= at`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub struct Moment {
    pub at: Time,
    pub slack: Time,
}

impl Moment {
    pub fn exact(at: Time) -> Self {
        Self { at, slack: 0 }
    }

    pub fn earliest(self) -> Time {
        self.at - self.slack
    }

    pub fn middle(self) -> Time {
        self.at - self.slack / 2
    }

    pub fn is_dated(self) -> bool {
        self.at > 0
    }
}

/// Reads RFC 3339, the dates of `describe` and Go's default form.
pub fn parse(text: &str) -> Option<Time> {
    if text.len() < SHORTEST_DATE.len() {
        return None;
    }
    let date = DateTime::parse_from_rfc3339(text)
        .or_else(|_| DateTime::parse_from_rfc2822(text))
        .or_else(|_| DateTime::parse_from_str(without_zone_name(text), "%Y-%m-%d %H:%M:%S%.f %z"));
    unless_unset(date.ok()?.timestamp_millis())
}

/// Go prints the day, the time and the offset, and then the zone's name and perhaps a monotonic clock.
fn without_zone_name(text: &str) -> &str {
    match text.match_indices(' ').nth(2) {
        Some((third_space, _)) => &text[..third_space],
        None => text,
    }
}

/// Go's zero time, and the epoch in any zone, mean "not set".
fn unless_unset(time: Time) -> Option<Time> {
    (time > DAY).then_some(time)
}

/// Year, month, day, hour, minute and second, in UTC.
pub fn from_parts([year, month, day, hour, minute, second]: [u32; 6]) -> Option<Time> {
    let date = NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)?.and_hms_opt(hour, minute, second)?;
    unless_unset(date.and_utc().timestamp_millis())
}

/// RFC 3339 in UTC, to the second.
pub fn format(time: Time) -> String {
    DateTime::from_timestamp_millis(time).unwrap_or_default().to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// RFC 3339 in UTC, to the millisecond.
pub fn format_exactly(time: Time) -> String {
    DateTime::from_timestamp_millis(time).unwrap_or_default().to_rfc3339_opts(SecondsFormat::Millis, true)
}

/// `2026-12-25 11:58:57`.
pub fn plain(time: Time) -> String {
    format(time).replace('T', " ").replace('Z', "")
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum AgePrinter {
    /// That of kubectl before 1.12, where `4m` is anything short of five minutes.
    #[default]
    OneUnit,
    /// That of later releases, where `4m` means `4m0s`.
    TwoUnits,
}

/// An age as kubectl prints it, which was cut down to its last unit.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Age {
    /// The least that it can mean.
    pub least: Time,
    unit: Time,
    /// The oldest printer that could have written it.
    pub printer: AgePrinter,
}

impl Age {
    pub fn parse(text: &str) -> Option<Self> {
        let mut age = Self { least: 0, unit: 0, printer: AgePrinter::OneUnit };
        for part in text.split_inclusive(|letter: char| !letter.is_ascii_digit()).take(AGE_PARTS) {
            let (number, unit_name) = part.split_at_checked(part.len() - 1)?;
            let (_, unit) = AGE_UNITS.into_iter().find(|(name, _)| *name == unit_name)?;
            let span = Time::from(number.parse::<u16>().ok()?) * unit;
            // The old printer used one unit, and the largest that fits.
            let is_second_unit = age.unit != 0;
            let fits_larger_unit = (unit == SECOND && span >= MINUTE) || (unit == MINUTE && span >= HOUR);
            if is_second_unit || fits_larger_unit {
                age.printer = AgePrinter::TwoUnits;
            }
            age.least += span;
            age.unit = unit;
        }
        (age.unit != 0).then_some(age)
    }

    /// How much older than `least` the truth may be.
    pub fn slack(self, printer: AgePrinter) -> Time {
        let drops_zero = printer == AgePrinter::TwoUnits;
        match self.unit {
            MINUTE if drops_zero && self.least < 10 * MINUTE => SECOND,
            HOUR if drops_zero && self.least < 8 * HOUR => MINUTE,
            DAY if drops_zero && self.least < 8 * DAY => HOUR,
            unit => unit,
        }
    }
}

/// A span in the manner of kubectl's AGE column, with the thresholds of apimachinery's `HumanDuration`.
pub fn age(span: Time) -> String {
    let span = span.max(0);
    let in_two_units = |large: Time, large_name: char, small: Time, small_name: char| match span % large / small {
        0 => format!("{}{large_name}", span / large),
        rest => format!("{}{large_name}{rest}{small_name}", span / large),
    };
    if span < 2 * MINUTE {
        format!("{}s", span / SECOND)
    } else if span < 10 * MINUTE {
        in_two_units(MINUTE, 'm', SECOND, 's')
    } else if span < 3 * HOUR {
        format!("{}m", span / MINUTE)
    } else if span < 8 * HOUR {
        in_two_units(HOUR, 'h', MINUTE, 'm')
    } else if span < 2 * DAY {
        format!("{}h", span / HOUR)
    } else if span < 8 * DAY {
        in_two_units(DAY, 'd', HOUR, 'h')
    } else if span < 2 * YEAR {
        format!("{}d", span / DAY)
    } else {
        in_two_units(YEAR, 'y', DAY, 'd')
    }
}

/// A measured span: `482 ms`, `20.217 s`, `4m10s`.
pub fn duration(span: Time) -> String {
    if (1..SECOND).contains(&span) {
        format!("{span} ms")
    } else if span >= 2 * MINUTE {
        age(span)
    } else if span % SECOND == 0 {
        format!("{} s", span / SECOND)
    } else {
        format!("{}.{:03} s", span / SECOND, span % SECOND)
    }
}

/// Reads a Go duration such as `1m2.5s` or `482ms`. It is held to a year, so that sums of many cannot overflow.
pub fn parse_duration(mut text: &str) -> Option<Time> {
    let is_number = |letter: char| letter.is_ascii_digit() || letter == '.';
    let mut total = 0.0;
    loop {
        let (number, rest) = text.split_at(text.find(|letter| !is_number(letter))?);
        let (unit_name, rest) = rest.split_at(rest.find(is_number).unwrap_or(rest.len()));
        let (_, unit) = DURATION_UNITS.into_iter().find(|(name, _)| *name == unit_name)?;
        total += number.parse::<f64>().ok()? * unit;
        text = rest;
        if text.is_empty() {
            return Some((total.round() as Time).min(YEAR));
        }
    }
}
