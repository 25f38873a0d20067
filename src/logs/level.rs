//! How grave a line is, and the words by which programs say so.

use serde::{Deserialize, Serialize};

/// Mildest first. Where a line states no level, it is an `Option` that is `None`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Info,
    Warning,
    Error,
    Fatal,
}

/// The longest word that [`Level::from_word`] knows.
const LONGEST_WORD: usize = "informational".len();

impl Level {
    pub const ALL: [Self; 5] = [Self::Debug, Self::Info, Self::Warning, Self::Error, Self::Fatal];

    pub fn name(self) -> &'static str {
        match self {
            Self::Debug => "debug",
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::Fatal => "fatal",
        }
    }

    /// The names of syslog, Go's loggers, Java's, Python's, Serilog, .NET's console, MySQL and PostgreSQL, in any case.
    pub fn from_word(word: &[u8]) -> Option<Self> {
        let mut buffer = [0; LONGEST_WORD];
        let lower = buffer.get_mut(..word.len())?;
        // In wasm, a copy of unknown length is a slow call out of the module.
        for (slot, letter) in lower.iter_mut().zip(word) {
            *slot = letter.to_ascii_lowercase();
        }
        match &*lower {
            b"debug" | b"dbg" | b"dbug" | b"trace" | b"trc" | b"trce" | b"verbose" | b"vrb" | b"fine" | b"finer"
            | b"finest" => Some(Self::Debug),
            b"info" | b"inf" | b"information" | b"informational" | b"notice" | b"note" | b"log" | b"system" => {
                Some(Self::Info)
            }
            b"warn" | b"warning" | b"wrn" => Some(Self::Warning),
            b"error" | b"err" | b"erro" | b"eror" | b"fail" | b"severe" | b"dpanic" => Some(Self::Error),
            b"fatal" | b"fata" | b"ftl" | b"panic" | b"crit" | b"critical" | b"alert" | b"emerg" | b"emer"
            | b"emergency" => Some(Self::Fatal),
            _ => None,
        }
    }

    /// The single letters of klog, MongoDB and Ruby's logger.
    pub fn from_letter(letter: u8) -> Option<Self> {
        match letter {
            b'D' => Some(Self::Debug),
            b'I' => Some(Self::Info),
            b'W' => Some(Self::Warning),
            b'E' => Some(Self::Error),
            b'F' => Some(Self::Fatal),
            _ => None,
        }
    }

    /// The value of a structured line's level field: a word, a letter, or a number of pino and bunyan.
    pub fn from_field(value: &[u8]) -> Option<Self> {
        match value {
            b"10" | b"20" => Some(Self::Debug),
            b"30" => Some(Self::Info),
            b"40" => Some(Self::Warning),
            b"50" => Some(Self::Error),
            b"60" => Some(Self::Fatal),
            [letter] => Self::from_letter(*letter),
            word => Self::from_word(word),
        }
    }
}

/// Whether a line is at least as grave as `least`. One without a level is ordinary output, and ranks as info.
pub fn reaches(level: Option<Level>, least: Level) -> bool {
    level.unwrap_or(Level::Info) >= least
}

/// Numbers of records by their level.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct LevelCounts([u64; Level::ALL.len() + 1]);

impl LevelCounts {
    fn slot(level: Option<Level>) -> usize {
        level.map_or(Level::ALL.len(), |level| level as usize)
    }

    pub fn add(&mut self, level: Option<Level>) {
        self.0[Self::slot(level)] += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        for (own, added) in self.0.iter_mut().zip(other.0) {
            *own += added;
        }
    }

    pub fn of(&self, level: Option<Level>) -> u64 {
        self.0[Self::slot(level)]
    }

    /// The records for which [`reaches`] holds.
    pub fn reaching(&self, least: Level) -> u64 {
        let levels = Level::ALL.into_iter().map(Some).chain([None]);
        levels.filter(|level| reaches(*level, least)).map(|level| self.of(level)).sum()
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

/// How a line is painted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Warning,
    Error,
}

impl Tone {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl From<Option<Level>> for Tone {
    fn from(level: Option<Level>) -> Self {
        match level {
            None | Some(Level::Debug | Level::Info) => Self::Plain,
            Some(Level::Warning) => Self::Warning,
            Some(Level::Error | Level::Fatal) => Self::Error,
        }
    }
}
