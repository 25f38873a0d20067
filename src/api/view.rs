//! What a screen asks for, and what it gets: no more than it shows.

use serde::{Deserialize, Serialize};

use super::axis::Axis;
pub use crate::logs::line::Level;
use crate::model::health::Health;
use crate::model::origin::Origin;
use crate::model::path::FieldPath;
use crate::model::sentence::Sentence;
use crate::model::time::Time;

/// Gives each type what it needs to cross between page and worker.
macro_rules! plain_data {
    ($($item:item)*) => { $(#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)] $item)* };
}

plain_data! {
    /// The namespace picker and the filter box. Empty means everything.
    pub struct Scope { pub namespace: String, pub filter: String }

    #[derive(Copy)]
    pub struct When { pub at: Time, pub slack: Time, pub ago: Time }

    pub struct Cell {
        pub text: String,
        pub health: Option<Health>,
        pub when: Option<When>,
        /// The key of what a click on it opens.
        pub link: Option<String>,
    }

    #[derive(Copy, Eq, Hash)]
    pub enum List { #[default] Pods, Services, Workloads, Nodes, Events, Resources, Pulls, Search, Files }

    pub struct ListQuery {
        pub list: List,
        pub scope: Scope,
        /// A column's title, with `-` before it for descending. Empty puts trouble first.
        pub sort: String,
        pub group: String,
        pub range: Option<(Time, Time)>,
        /// Folders that are not as open or closed as they start.
        pub toggled: Vec<String>,
    }

    #[derive(Copy)]
    pub enum Style { #[default] Text, Name, Number, Status }

    pub struct Column { pub title: String, pub style: Style, pub width: u16, pub grows: bool }

    pub struct Row {
        /// Empty for the heading of a group.
        pub key: String,
        pub cells: Vec<Cell>,
        pub inferred: bool,
        pub depth: usize,
        /// For a folder, whether it is open.
        pub open: Option<bool>,
    }

    pub struct Table {
        pub columns: Vec<Column>,
        pub groups: Vec<String>,
        pub rows: Vec<Row>,
        pub offset: usize,
        /// Rows with headings; items that match; items in all.
        pub length: usize,
        pub matching: usize,
        pub total: usize,
        pub hint: String,
    }

    /// What the frame shows.
    pub struct Summary {
        pub counts: Vec<(List, usize)>,
        pub namespaces: Vec<String>,
        pub title: String,
        pub logs: usize,
        pub active: usize,
        pub health: Health,
        pub anything_read: bool,
        /// Files that were not read whole, with the cause.
        pub problems: Vec<(String, String)>,
    }

    /// A stretch of a file to show, and the part of it to bring into view.
    pub struct Place { pub text: Origin, pub focus: Option<(u64, u64)>, pub field: Option<FieldPath>, pub needle: String, pub title: String, pub is_log: bool }

    pub struct FindingView {
        pub index: usize,
        pub name: String,
        pub label: String,
        pub health: Health,
        pub active: bool,
        pub headline: Sentence,
        pub details: Vec<Sentence>,
        pub explanation: String,
        pub subject: Cell,
        pub chain: Vec<String>,
        pub affected: Vec<Cell>,
        pub affected_count: usize,
        pub evidence: Vec<(String, Place)>,
        pub next: Vec<String>,
        /// The latest time that it broke.
        pub broke: Option<When>,
    }

    #[derive(Copy)]
    pub struct Bin { pub normal: u32, pub over: u32, pub active: u32 }

    pub struct Overview {
        pub verdict: String,
        pub health: Health,
        pub facts: Vec<(String, String)>,
        /// Active warnings and worse; active notes; what is over. Each with its full number.
        pub groups: [(Vec<FindingView>, usize); 3],
        pub axis: Axis,
        pub histogram: Vec<Bin>,
        pub namespaces: Vec<(String, Vec<(Health, usize)>)>,
        pub more_namespaces: usize,
        pub hint: String,
    }

    pub struct Section { pub title: String, pub columns: Vec<String>, pub rows: Vec<Vec<Cell>> }

    pub struct PhaseView { pub step: String, pub start: Time, pub length: Time, pub uncertain: bool, pub detail: String }

    pub struct Detail {
        pub kind: String,
        pub namespace: String,
        pub name: String,
        pub status: Cell,
        /// What the reader should know about how much of it is known.
        pub caveats: Vec<String>,
        pub findings: Vec<FindingView>,
        pub sections: Vec<Section>,
        pub events: Section,
        pub related: Vec<Section>,
        pub startup: Vec<(Cell, Vec<PhaseView>)>,
        pub logs: Vec<Place>,
        /// The times of its events, to which a log can jump.
        pub moments: Vec<(String, When)>,
        pub origins: Vec<Place>,
        pub has_yaml: bool,
        pub has_secret: bool,
        pub span: Option<(Time, Time)>,
    }

    /// `shown` has JSON annotations spread over lines; `clean` is what to copy or save.
    pub struct Yaml { pub shown: String, pub clean: String, pub has_managed_fields: bool }

    pub struct TextQuery { pub place: Place, pub pattern: String, pub only_matches: bool, pub reveal: bool }

    #[derive(Copy)]
    pub enum SeekTarget { #[default] Focus, FirstError, Time(Time), NextMatch(usize), PreviousMatch(usize) }

    /// A run of text with one look. `class` is ours, never the dump's.
    pub struct Span { pub text: String, pub class: String }

    /// `number` is 0 on the later rows of a long line.
    pub struct TextRow { pub number: u64, pub spans: Vec<Span>, pub level: Level, pub focused: bool }

    pub struct Text { pub rows: Vec<TextRow>, pub offset: usize, pub length: usize, pub matches: usize, pub hint: String, pub hides: bool }

    pub struct ChartQuery {
        pub scope: Scope,
        pub by_node: bool,
        pub toggled: Vec<String>,
        pub range: Option<(Time, Time)>,
        pub width: usize,
    }

    /// Places run from 0 to 1 across the view.
    pub struct Bar { pub from: f32, pub to: f32, pub state: String, pub health: Health, pub uncertain: bool, pub start: When }

    pub struct Mark {
        /// Where a repeated or uncertain event starts.
        pub from: f32,
        pub at: f32,
        pub count: i64,
        pub repeated: bool,
        pub uncertain: bool,
        pub health: Health,
        pub text: String,
        pub when: When,
    }

    pub struct Lane {
        pub id: String,
        pub key: String,
        pub kind: String,
        pub name: String,
        pub depth: usize,
        pub open: Option<bool>,
        pub health: Health,
        pub inferred: bool,
        pub finding: String,
        pub bars: Vec<Bar>,
        pub marks: Vec<Mark>,
    }

    pub struct Chart {
        pub axis: Axis,
        pub range: (Time, Time),
        pub lanes: Vec<Lane>,
        pub offset: usize,
        pub length: usize,
        pub histogram: Vec<Bin>,
        pub hint: String,
    }

    pub struct MapBox { pub key: String, pub kind: String, pub name: String, pub health: Health, pub inferred: bool, pub column: usize, pub row: usize }

    pub struct MapEdge { pub from: usize, pub to: usize, pub phrase: String, pub broken: bool, pub inferred: bool }

    pub struct Map { pub title: String, pub boxes: Vec<MapBox>, pub edges: Vec<MapEdge>, pub note: String }

    /// An object, and the field by which it was found.
    pub struct Suggestion { pub object: Cell, pub kind: String, pub context: String }

    pub struct LogHit { pub place: Place, pub line: u64, pub spans: Vec<Span> }

    pub struct Change { pub what: String, pub reference: String, pub fields: Vec<(String, String, String)> }

    /// The changes of one workload with its pods and services, or of one other object.
    pub struct ChangeGroup { pub title: String, pub headline: String, pub changes: Vec<Change> }

    pub struct Comparison {
        pub titles: (String, String),
        /// New, resolved and persisting.
        pub findings: [Vec<FindingView>; 3],
        /// Of the earlier dump and of the later one.
        pub unconfirmed: [Vec<FindingView>; 2],
        pub groups: Vec<ChangeGroup>,
        pub group_count: usize,
        pub note: String,
    }

    #[derive(Copy)]
    pub enum Format { #[default] Text, Markdown, Json, Yaml }
}

impl Cell {
    pub fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn with(self, health: Health) -> Self {
        Self { health: Some(health), ..self }
    }
}

/// The headings of [`Comparison::unconfirmed`].
pub const UNCONFIRMED: [&str; 2] =
    ["Only before, and the later dump cannot tell", "Only after, and the earlier dump cannot tell"];
