//! What the page shows, as a value. All of it goes into the URL's fragment, so that a link opens the same view.

mod key;
mod parse;
#[cfg(test)]
mod tests;
mod upgrade;
mod write;

use std::borrow::Cow;

use strum::{EnumIter, EnumString, IntoStaticStr};

pub use self::key::Named;
use super::choices::Noise;
use super::protocol::Side;
use super::view::{Level, Place, Scope};
use crate::model::time::Time;

/// The names in a fragment, `#/screen?name=value&…`. They are a public contract.
mod parameter {
    pub const NAMESPACE: &str = "ns";
    pub const FILTER: &str = "q";
    pub const ZONE: &str = "tz";
    pub const SORT: &str = "sort";
    pub const GROUP: &str = "group";
    pub const COLUMNS: &str = "cols";
    pub const VIEW: &str = "view";
    pub const TOGGLED: &str = "fold";
    pub const LANES: &str = "by";
    pub const LANE: &str = "lane";
    pub const OPENED: &str = "finding";
    pub const FROM: &str = "from";
    pub const TO: &str = "to";
    pub const LEVEL: &str = "level";
    pub const EVENTS: &str = "events";
    pub const PATTERN: &str = "pattern";
    pub const HIDDEN: &str = "hide";
    pub const AROUND: &str = "around";
    pub const NOISE: &str = "noise";
    pub const SWAP: &str = "swap";
    pub const SELECTION: &str = "sel";
    pub const TAB: &str = "tab";
    pub const PICK: &str = "pick";
    pub const WIDE: &str = "wide";
    pub const FILE: &str = "file";
    /// Stands for [`FILE`] where a link of the first release gave only a file's position.
    pub const FILE_POSITION: &str = "nth";
    pub const BYTES: &str = "bytes";
    pub const FOCUS: &str = "at";
    pub const FIELD: &str = "field";
    pub const NEEDLE: &str = "find";
    pub const LOG: &str = "log";
    pub const OPEN: &str = "open";
}

/// Stands between the ids of toggled folders and lanes, and between patterns, which may hold any other character.
const ID_SEPARATOR: &str = "\n";

#[derive(Clone, PartialEq, Debug)]
pub struct ScreenName(Cow<'static, str>);

impl ScreenName {
    // The screens that others link to.
    pub const OVERVIEW: Self = Self::new("overview");
    pub const TIMELINE: Self = Self::new("timeline");
    pub const LOGS: Self = Self::new("logs");
    pub const EVENTS: Self = Self::new("events");
    pub const CLUSTER: Self = Self::new("cluster");
    pub const SEARCH: Self = Self::new("search");
    pub const MAP: Self = Self::new("map");
    pub const PODS: Self = Self::new("pods");
    pub const COMPARE: Self = Self::new("compare");
    pub const SOURCES: Self = Self::new("sources");

    pub const fn new(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it is one of the screens that share a chosen object and a time range.
    pub fn shares_choices(&self) -> bool {
        [Self::TIMELINE, Self::LOGS, Self::EVENTS, Self::MAP].contains(self)
    }
}

impl Default for ScreenName {
    fn default() -> Self {
        Self::OVERVIEW
    }
}

/// How times are shown.
#[derive(Clone, Copy, PartialEq, Debug, Default, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Zone {
    #[default]
    #[strum(serialize = "")]
    Utc,
    Local,
    /// As a span before capture.
    Capture,
}

/// The second face of a screen that has two.
#[derive(Clone, Copy, PartialEq, Debug, Default, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ScreenView {
    #[default]
    #[strum(serialize = "")]
    Usual,
    Pulls,
    Text,
    Logs,
}

/// What the timeline's lanes are nested under.
#[derive(Clone, Copy, PartialEq, Debug, Default, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum LanesBy {
    #[default]
    #[strum(serialize = "")]
    Workload,
    Node,
}

/// A tab of the panel.
#[derive(Clone, Copy, PartialEq, Debug, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Tab {
    Summary,
    Events,
    Related,
    Revisions,
    Startup,
    Logs,
    Journal,
    Yaml,
    Original,
}

/// One of the texts that a tab offers.
#[derive(Clone, PartialEq, Debug)]
pub enum Pick {
    /// By the name of its file, and its start in that.
    Named { file: String, start: u64 },
    /// By its position in the picker, as the first release wrote it.
    Position(usize),
}

impl Pick {
    pub fn of(place: &Place) -> Self {
        Self::Named { file: place.file.clone(), start: place.text.start }
    }

    pub fn position_among(&self, places: &[Place]) -> Option<usize> {
        match self {
            Self::Named { .. } => places.iter().position(|place| Self::of(place) == *self),
            Self::Position(position) => (*position < places.len()).then_some(*position),
        }
    }
}

#[derive(Clone, PartialEq, Debug, Default)]
pub struct Route {
    pub screen: ScreenName,
    pub scope: Scope,
    pub zone: Zone,
    /// A column's title, with `-` before it for descending.
    pub sort: String,
    pub group: String,
    /// The JSONPaths of the columns that were added to the list.
    pub columns: Vec<String>,
    pub view: ScreenView,
    /// Folders and lanes that are not as open or closed as they start.
    pub toggled: Vec<String>,
    pub lanes_by: LanesBy,
    /// The key of the object whose lane the timeline brings into view.
    pub lane: String,
    /// Findings, and parts of them, that are not as open or closed as they start.
    pub opened: Vec<String>,
    pub range: Option<(Time, Time)>,
    /// The mildest level of the lines of logs that are shown.
    pub level: Option<Level>,
    /// Whether events stand among those lines.
    pub with_events: bool,
    /// The one pattern whose lines are shown, and those whose lines are not.
    pub pattern: String,
    pub hidden_patterns: Vec<String>,
    /// The key of the chosen object. It is the centre of the map, and narrows the timeline, the logs and the events.
    pub around: String,
    pub noise: Noise,
    /// Which of two compared dumps counts as the earlier one.
    pub earlier: Side,
    /// The key of what the panel shows.
    pub selection: String,
    pub tab: Option<Tab>,
    pub pick: Option<Pick>,
    /// Whether the panel covers the screen.
    pub wide: bool,
    /// A stretch of a file, which the panel shows in front of the selection.
    pub text: Option<Place>,
    /// The address of the dump, where the link brings that along.
    pub open: String,
}

impl Route {
    /// Another screen, with what is not particular to this one.
    pub fn on(self, screen: ScreenName) -> Self {
        let keeps_choices = self.screen.shares_choices() && screen.shares_choices();
        Self {
            range: self.range.filter(|_| keeps_choices),
            around: if keeps_choices { self.around } else { String::new() },
            screen,
            scope: Scope { namespace: self.scope.namespace, filter: String::new() },
            zone: self.zone,
            selection: self.selection,
            tab: self.tab,
            open: self.open,
            ..Self::default()
        }
    }

    /// As [`Self::on`], where the user names the screen alone. What the panel shows becomes the chosen object.
    pub fn carried_to(self, screen: ScreenName) -> Self {
        let chooses = screen != self.screen && screen.shares_choices() && Named::by(&self.selection).is_some();
        let mut next = self.on(screen);
        if chooses {
            next.choose_selection();
        }
        next
    }

    pub fn choose_selection(&mut self) {
        let key = self.selection.clone();
        self.uncover(&key);
        self.around = key;
    }

    /// Drops a namespace that would hide the object with this key.
    pub fn uncover(&mut self, key: &str) {
        if Named::by(key).is_some_and(|named| named.namespace != self.scope.namespace) {
            self.scope.namespace.clear();
        }
    }

    /// Its panel closes too, or the next screen would choose it again.
    pub fn forget_object(&mut self) {
        if self.selection == std::mem::take(&mut self.around) {
            self.select("");
        }
    }

    pub fn has_panel(&self) -> bool {
        !self.selection.is_empty() || self.text.is_some()
    }

    pub fn select(&mut self, key: &str) {
        self.selection = key.into();
        self.pick = None;
        self.text = None;
        self.wide = false;
    }

    pub fn show_tab(&mut self, tab: Tab) {
        self.tab = Some(tab);
        self.pick = None;
    }

    /// Closes the text where one is open, and otherwise the selection.
    pub fn close_panel(&mut self) {
        self.wide = false;
        if self.text.take().is_none() {
            self.selection.clear();
            self.tab = None;
            self.pick = None;
        }
    }

    pub fn add_column(&mut self, path: String) {
        if !self.columns.contains(&path) {
            self.columns.push(path);
        }
    }

    pub fn remove_column(&mut self, path: &str) {
        self.columns.retain(|other| other != path);
        if self.sort.trim_start_matches('-') == path {
            self.sort.clear();
        }
        if self.group == path {
            self.group.clear();
        }
    }

    pub fn toggle(&mut self, id: &str) {
        flip(&mut self.toggled, id);
    }

    pub fn toggle_opened(&mut self, id: &str) {
        flip(&mut self.opened, id);
    }
}

fn flip(ids: &mut Vec<String>, id: &str) {
    match ids.iter().position(|other| other == id) {
        Some(position) => drop(ids.remove(position)),
        None => ids.push(id.into()),
    }
}

/// What a fragment says.
#[derive(Clone, PartialEq, Debug)]
pub struct ParsedLink {
    pub route: Route,
    /// The names of the parameters that were left out, because they or their values mean nothing to this release.
    pub not_understood: Vec<String>,
}
