//! Reads dates as programs write them.

use crate::model::time::{DAY, HOUR, MINUTE, SECOND, Time};

/// A date as it was written, with whatever it left out.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Date {
    pub year: Option<u16>,
    pub month: u8,
    pub day: u8,
    /// Milliseconds since midnight.
    pub clock: i32,
    /// Minutes east of UTC.
    pub zone: Option<i16>,
}

const MONTHS: [&[u8; 3]; 12] =
    [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"];
const WEEKDAYS: [&[u8; 3]; 7] = [b"Mon", b"Tue", b"Wed", b"Thu", b"Fri", b"Sat", b"Sun"];
const DAYS_BEFORE_MONTH: [i64; 13] = [0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335, 366];
/// Go's zero time and the epoch mean "not set", and a far year is some other number.
const YEARS: std::ops::Range<u32> = 1980..2200;

/// The zone names that mean one thing the world over, with their minutes east of UTC.
const ZONES: [(&[u8], i16); 12] = [
    (b"UTC", 0),
    (b"GMT", 0),
    (b"CEST", 120),
    (b"CET", 60),
    (b"EEST", 180),
    (b"EET", 120),
    (b"EDT", -240),
    (b"EST", -300),
    (b"PDT", -420),
    (b"PST", -480),
    (b"JST", 540),
    (b"KST", 540),
];

/// Days since 1970 in the Gregorian calendar. `chrono` takes several times as long for this.
pub(super) fn days_since_1970(year: i64, month: u8, day: u8) -> i64 {
    const LEAP_DAYS_BEFORE_1970: i64 = 477;
    let leap_days_through = |year: i64| year / 4 - year / 100 + year / 400;
    let leap_days = leap_days_through(if month > 2 { year } else { year - 1 }) - LEAP_DAYS_BEFORE_1970;
    let day_of_common_year = day_of_leap_year(month, day) - i64::from(month > 2);
    (year - 1970) * 365 + leap_days + day_of_common_year
}

/// From 0.
pub(super) fn day_of_leap_year(month: u8, day: u8) -> i64 {
    let before = DAYS_BEFORE_MONTH.get(usize::from(month).wrapping_sub(1)).copied().unwrap_or_default();
    before + i64::from(day) - 1
}

pub(super) fn is_month_or_weekday(word: &[u8]) -> bool {
    <&[u8; 3]>::try_from(word).is_ok_and(|word| MONTHS.contains(&word) || WEEKDAYS.contains(&word))
}

impl Date {
    /// The time, where the date has a year. One without a zone is taken for UTC.
    pub fn time(self) -> Option<Time> {
        let days = days_since_1970(self.year?.into(), self.month, self.day);
        Some(days * DAY + Time::from(self.clock) - Time::from(self.zone.unwrap_or(0)) * MINUTE)
    }

    /// The date that `text` starts with, and what follows it.
    pub fn read(text: &[u8]) -> Option<(Self, &[u8])> {
        let mut cursor = Cursor(text);
        let date = match text {
            [b'1' | b'2', _, _, _, b'-' | b'/', ..] => cursor.year_first(),
            [b'0'..=b'3', _, b'/' | b'-' | b' ', b'A'..=b'S', ..] => cursor.day_first(),
            [b'A'..=b'W', b'a'..=b'u', _, b' ', ..] => cursor.month_first(),
            _ => None,
        }?;
        Some((date, cursor.0))
    }

    /// klog's `1024 14:36:08.897765`.
    pub fn read_klog(text: &[u8]) -> Option<(Self, &[u8])> {
        let mut cursor = Cursor(text);
        let (month, day) = (cursor.digits::<2>()?, cursor.digits::<2>()?);
        cursor.one_of(b" ")?;
        let date = Self::new(None, month, day, cursor.clock()?)?;
        Some((date, cursor.0))
    }

    /// Seconds, milliseconds, microseconds or nanoseconds since 1970, as zap and pino write them.
    pub fn from_epoch(text: &[u8]) -> Option<Self> {
        use chrono::{Datelike, Timelike};
        const LATEST_MILLISECONDS: f64 = 7e12;
        let mut milliseconds = std::str::from_utf8(text).ok()?.parse::<f64>().ok()? * 1e3;
        for _ in ["milliseconds", "microseconds", "nanoseconds"] {
            if milliseconds > LATEST_MILLISECONDS {
                milliseconds /= 1e3;
            }
        }
        // A float may fall short of the millisecond that was written.
        let time = chrono::DateTime::from_timestamp_millis((milliseconds + 5e-4) as Time)?;
        let clock = time.num_seconds_from_midnight() * 1000 + time.timestamp_subsec_millis();
        let date = Self::new(Some(time.year().try_into().ok()?), time.month(), time.day(), clock as i32)?;
        Some(Self { zone: Some(0), ..date })
    }

    fn new(year: Option<u32>, month: u32, day: u32, clock: i32) -> Option<Self> {
        let end = DAYS_BEFORE_MONTH.get(month as usize)?;
        let days_in_month = end - DAYS_BEFORE_MONTH.get(month.checked_sub(1)? as usize)?;
        if !(1..=days_in_month).contains(&day.into()) || year.is_some_and(|year| !YEARS.contains(&year)) {
            return None;
        }
        Some(Self { year: year.map(|year| year as u16), month: month as u8, day: day as u8, clock, zone: None })
    }
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    /// `2024-10-24T14:43:38.149Z`, `2024-10-24 13:07:27,831 UTC`, `2024/10/24 13:22:28`.
    fn year_first(&mut self) -> Option<Date> {
        let year = self.digits::<4>()?;
        self.one_of(b"-/")?;
        let month = self.digits::<2>()?;
        self.one_of(b"-/")?;
        let day = self.digits::<2>()?;
        self.one_of(b"T ")?;
        let date = Date::new(Some(year), month, day, self.clock()?)?;
        Some(Date { zone: self.attempt(Self::zone), ..date })
    }

    /// Access logs' `26/Dec/2026:19:39:56 +0000`, Tomcat's `26-Dec-2026 19:39:56.123`, Redis' `26 Dec 2026 19:39:56`.
    fn day_first(&mut self) -> Option<Date> {
        let day = self.digits::<2>()?;
        self.one_of(b"/- ")?;
        let month = self.name(&MONTHS)?;
        self.one_of(b"/- ")?;
        let year = self.digits::<4>()?;
        self.one_of(b": ")?;
        let date = Date::new(Some(year), month, day, self.clock()?)?;
        Some(Date { zone: self.attempt(Self::zone), ..date })
    }

    /// syslog's `Oct  4 14:43:48.034498`, and `Thu Oct 24 14:43:48 2024` of `dmesg -T` and Apache.
    fn month_first(&mut self) -> Option<Date> {
        let has_weekday = self.attempt(|cursor| cursor.name(&WEEKDAYS)).is_some();
        if has_weekday {
            self.one_of(b" ")?;
            // `journalctl -o short-full`
            if let Some(date) = self.attempt(Self::year_first) {
                return Some(date);
            }
        }
        let month = self.name(&MONTHS)?;
        self.one_of(b" ")?;
        self.one_of(b" ");
        let day = self.digits::<2>().or_else(|| self.digits::<1>())?;
        self.one_of(b" ")?;
        let clock = self.clock()?;
        if !has_weekday {
            return Date::new(None, month, day, clock);
        }
        let zone = self.attempt(Self::zone);
        self.one_of(b" ")?;
        Some(Date { zone, ..Date::new(Some(self.digits::<4>()?), month, day, clock)? })
    }

    fn clock(&mut self) -> Option<i32> {
        let hour = self.digits::<2>()?;
        self.one_of(b":")?;
        let minute = self.digits::<2>()?;
        self.one_of(b":")?;
        let second = self.digits::<2>()?;
        if hour > 23 || minute > 59 || second > 60 {
            return None;
        }
        let whole = Time::from(hour) * HOUR + Time::from(minute) * MINUTE + Time::from(second) * SECOND;
        Some(whole as i32 + self.milliseconds())
    }

    fn milliseconds(&mut self) -> i32 {
        let [b'.' | b',', fraction @ ..] = self.0 else { return 0 };
        let length = fraction.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if length == 0 {
            return 0;
        }
        self.0 = &fraction[length..];
        fraction[..length].iter().zip([100, 10, 1]).map(|(digit, weight)| i32::from(digit - b'0') * weight).sum()
    }

    fn zone(&mut self) -> Option<i16> {
        if self.one_of(b"Z").is_some() {
            return Some(0);
        }
        self.one_of(b" ");
        let offset = self.attempt(Self::offset);
        if offset.is_some() {
            // Go writes the name after the offset.
            self.attempt(|cursor| cursor.one_of(b" ").and_then(|_| cursor.zone_name()));
            return offset;
        }
        self.zone_name()
    }

    fn offset(&mut self) -> Option<i16> {
        let sign = if self.one_of(b"+-")? == b'-' { -1 } else { 1 };
        let hours = self.digits::<2>().filter(|hours| *hours <= 14)?;
        let minutes = self.attempt(|cursor| {
            cursor.one_of(b":");
            cursor.digits::<2>()
        });
        Some(sign * (hours * 60 + minutes.unwrap_or(0)) as i16)
    }

    fn zone_name(&mut self) -> Option<i16> {
        let length = self.0.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        let (name, rest) = self.0.split_at(length);
        self.0 = rest;
        ZONES.iter().find(|zone| zone.0 == name).map(|zone| zone.1)
    }

    /// The place of the next word among `names`, from 1.
    fn name(&mut self, names: &[&[u8; 3]]) -> Option<u32> {
        let (word, rest) = self.0.split_first_chunk::<3>()?;
        self.0 = rest;
        names.iter().position(|name| *name == word).map(|index| index as u32 + 1)
    }

    #[inline(always)]
    fn digits<const COUNT: usize>(&mut self) -> Option<u32> {
        let (digits, rest) = self.0.split_first_chunk::<COUNT>()?;
        let mut number = 0;
        for digit in digits {
            if !digit.is_ascii_digit() {
                return None;
            }
            number = number * 10 + u32::from(digit - b'0');
        }
        self.0 = rest;
        Some(number)
    }

    #[inline(always)]
    fn one_of<const COUNT: usize>(&mut self, choices: &[u8; COUNT]) -> Option<u8> {
        let (first, rest) = self.0.split_first()?;
        choices.iter().find(|choice| *choice == first)?;
        self.0 = rest;
        Some(*first)
    }

    /// Moves on only where `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let value = read(&mut trial)?;
        *self = trial;
        Some(value)
    }
}
