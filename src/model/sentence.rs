//! Sentences whose times stay times, so that each reader sees them in their own zone.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::time::{self, Time};

/// More words than these before a quotation say something of their own.
const LONGEST_LEAD_IN: usize = 5;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub enum Piece {
    Text(String),
    Time(Time),
}

/// Without its full stop. It displays with times in RFC 3339.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
pub struct Sentence(Vec<Piece>);

impl Sentence {
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.0.push(Piece::Text(text.into()));
        self
    }

    pub fn time(mut self, time: Time) -> Self {
        self.0.push(Piece::Time(time));
        self
    }

    /// What it quotes, where it does no more than introduce a quotation.
    pub fn bare_quotation(&self) -> Option<&str> {
        let [Piece::Text(text)] = &self.0[..] else { return None };
        let (lead_in, quoted) = text.strip_suffix('”')?.split_once('“')?;
        (lead_in.split_whitespace().count() <= LONGEST_LEAD_IN).then_some(quoted)
    }

    pub fn written(&self, write_time: impl Fn(Time) -> String) -> String {
        let mut written = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => written += text,
                Piece::Time(time) => written += &write_time(*time),
            }
        }
        written
    }
}

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        Self::default().text(text)
    }
}

impl From<&str> for Sentence {
    fn from(text: &str) -> Self {
        Self::default().text(text)
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.written(time::format))
    }
}
