//! The capture time and the cluster's version, as collectors write them down.

use chrono::NaiveDateTime;
use regex::{Captures, Regex};

use crate::model::pattern::{groups, pattern};
use crate::model::time::{self, Time};
use crate::read::file::Collected;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Zone {
    Known,
    /// The time was read as if it were in UTC.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp {
    time: Time,
    zone: Zone,
}

impl Stamp {
    /// From a name, by a pattern whose six groups run from the year to the second.
    pub fn in_name(name: &str, pattern: &Regex, zone: Zone) -> Option<Self> {
        let parts: [&str; 6] = groups(pattern, name)?;
        Some(Self { time: time::from_parts(parts.map(|part| part.parse().unwrap_or(0)))?, zone })
    }

    pub fn apply_to(self, collected: &mut Collected) {
        collected.captured = Some(self.time);
        collected.zone_unknown = self.zone == Zone::Unknown;
    }
}

pub fn cluster_version(text: &str) -> Option<String> {
    let [version] = groups(pattern!(r#""gitVersion": *"([^"]{1,80})""#), text)?;
    Some(version.into())
}

/// The latest of the dates in RFC 3339, Go's or Python's form, or else the output of `date`.
pub fn latest_stamp(text: &str) -> Option<Stamp> {
    let dates = pattern!(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)? ?(?:(Z)|([+-]\d\d):?(\d\d))?");
    dates.captures_iter(text).filter_map(|found| numeric_stamp(&found)).max().or_else(|| output_of_date(text))
}

fn numeric_stamp(found: &Captures) -> Option<Stamp> {
    let group = |index| found.get(index).map(|group| group.as_str());
    let (date, clock, utc, hours, minutes) = (group(1)?, group(2)?, group(3), group(4), group(5));
    let zone = if utc.or(hours).is_some() { Zone::Known } else { Zone::Unknown };
    let time = time::parse(&format!("{date}T{clock}{}:{}", hours.unwrap_or("+00"), minutes.unwrap_or("00")))?;
    Some(Stamp { time, zone })
}

/// `Fri Dec 25 11:58:57 UTC 2026`. A zone's name is not enough to tell its offset, unless it is UTC.
fn output_of_date(text: &str) -> Option<Stamp> {
    let [date, zone, year] = groups(pattern!(r"^\w{3} (\w{3} +\d+ \d\d:\d\d:\d\d(?: [AP]M)?) (\S+) (\d{4})"), text)?;
    let has_twelve_hours = date.ends_with('M');
    let layout = if has_twelve_hours { "%Y %b %e %I:%M:%S %p" } else { "%Y %b %e %H:%M:%S" };
    let date = NaiveDateTime::parse_from_str(&format!("{year} {date}"), layout).ok()?;
    let zone = if matches!(zone, "UTC" | "GMT") { Zone::Known } else { Zone::Unknown };
    Some(Stamp { time: date.and_utc().timestamp_millis(), zone })
}
