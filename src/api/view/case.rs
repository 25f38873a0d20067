//! An investigation: what was pinned, and what was noted.

use serde::{Deserialize, Serialize};

use super::{Cell, Place, Section, TextQuery};
use crate::api::questions::GetYaml;
use crate::model::health::Health;
use crate::model::time::Time;

/// What the user points at in the open dump. The worker makes a pin of it that outlasts this reading of the dump.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PinTarget {
    /// By its rank.
    Finding(usize),
    /// An event or an object, by its key.
    Item(String),
    /// `line` counts from 0 in the YAML that is shown.
    Field {
        yaml: GetYaml,
        line: usize,
    },
    /// The line at which the place's focus starts.
    Line(Place),
    /// Counted as the viewer counts them for this query.
    Rows {
        query: TextQuery,
        first: usize,
        last: usize,
    },
    Range(Time, Time),
}

impl PinTarget {
    /// Equals the [`PinView::mark`] of its pin. Empty where only the worker can tell whether it has one.
    pub fn mark(&self) -> String {
        match self {
            Self::Finding(rank) => rank.to_string(),
            Self::Item(key) => key.clone(),
            Self::Range(from, to) => format!("{from}..{to}"),
            Self::Field { .. } | Self::Line(_) | Self::Rows { .. } => String::new(),
        }
    }
}

plain_data! {
    pub struct Pin {
        /// The pin as a case file has it, but for the note. Only the worker looks inside.
        pub record: String,
        pub note: String,
    }

    /// The page holds it, so that no note is lost with a worker.
    pub struct Case {
        pub title: String,
        pub notes: String,
        pub pins: Vec<Pin>,
        /// The dump's name, and the fragments of the view and of the screen before it, when it was last saved.
        pub dump: String,
        pub view: String,
        pub previous_view: String,
    }

    pub struct PinView {
        pub record: String,
        pub mark: String,
        pub title: Cell,
        /// None, one, or the two ends of a range.
        pub times: Vec<Cell>,
        pub quote: String,
        /// The file and the line.
        pub source: String,
        pub place: Option<Place>,
        pub range: Option<(Time, Time)>,
        /// Why it was not placed, or what differs in this dump.
        pub remark: String,
    }

    pub struct CasePage {
        pub verdict: String,
        pub health: Health,
        pub sections: Vec<Section>,
        /// In the order of time.
        pub pins: Vec<PinView>,
        /// Counts the pins that were not placed.
        pub hint: String,
    }

    /// One input of the dump that a case file holds.
    pub struct CaseMember {
        pub path: String,
        /// Whether the range is one of what unpacking gives, or else of the case file itself.
        pub is_unpacked: bool,
        pub start: u64,
        pub end: u64,
    }

    pub struct OpenedCaseFile {
        /// Among the files that were asked about.
        pub position: usize,
        pub case: Option<Case>,
        /// Why there is no case.
        pub problem: String,
        /// What takes the file's place in the dump. Without it, the file is read like any other.
        pub members: Option<Vec<CaseMember>>,
    }
}

impl Case {
    pub fn is_empty(&self) -> bool {
        self.pins.is_empty() && self.title.is_empty() && self.notes.is_empty()
    }

    pub fn records(&self) -> Vec<String> {
        self.pins.iter().map(|pin| pin.record.clone()).collect()
    }

    pub fn note(&self, record: &str) -> &str {
        self.pins.iter().find(|pin| pin.record == record).map_or("", |pin| &pin.note)
    }

    /// Adds what another case has. Where both have written on one thing, both texts stay.
    pub fn merge(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        }
        join(&mut self.title, other.title, " / ");
        join(&mut self.notes, other.notes, "\n\n");
        self.add_pins(other.pins);
    }

    /// No two pins of a case have the same record.
    pub fn add_pins(&mut self, pins: Vec<Pin>) {
        for pin in pins {
            match self.pins.iter_mut().find(|own| own.record == pin.record) {
                Some(own) => join(&mut own.note, pin.note, "\n\n"),
                None => self.pins.push(pin),
            }
        }
    }
}

fn join(own: &mut String, other: String, separator: &str) {
    if other.starts_with(own.as_str()) {
        *own = other;
    } else if !own.starts_with(&other) && !own.ends_with(&other) {
        *own += separator;
        *own += &other;
    }
}
