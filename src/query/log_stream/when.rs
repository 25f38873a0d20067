//! The ends of a range, as they are typed.

use crate::logs::date::Date;
use crate::model::time::{self, Age, Time};

#[derive(Clone, Copy)]
pub enum When {
    At(Time),
    /// So long before the dump's capture, since time is the dump's and not today's.
    Before(Time),
}

impl When {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (clock, zone) = text.strip_suffix('Z').map_or((text, ""), |clock| (clock, "Z"));
        for completion in ["", ":00", "T00:00:00"] {
            if let Some((date, [])) = Date::read(format!("{clock}{completion}{zone}").as_bytes())
                && let Some(time) = date.time()
            {
                return Ok(Self::At(time));
            }
        }
        let span = time::parse_duration(text).or_else(|| Some(Age::parse(text)?.least));
        span.map(Self::Before).ok_or_else(|| {
            "a time is 2024-10-24T14:30:00Z, '2024-10-24 14:30', 2024-10-24, or a span such as 10m".into()
        })
    }

    pub fn date(self) -> Option<Time> {
        match self {
            Self::At(time) => Some(time),
            Self::Before(_) => None,
        }
    }

    pub fn time(self, capture: Time) -> Time {
        match self {
            Self::At(time) => time,
            Self::Before(span) => capture - span,
        }
    }
}
