//! Lists, a page at a time.

use super::{Cell, Scope};
use crate::model::health::Health;
use crate::model::time::Time;

plain_data! {
    #[derive(Copy, Eq, Hash)]
    pub enum List {
        #[default]
        Pods,
        Services,
        Workloads,
        Nodes,
        Events,
        Resources,
        Pulls,
        Search,
        Files,
    }

    pub struct ListQuery {
        pub list: List,
        pub scope: Scope,
        /// A column's title, with `-` before it for descending. Empty puts trouble first.
        pub sort: String,
        /// One of [`Table::groups`], or empty.
        pub group: String,
        /// Keeps only the events that touch this range.
        pub range: Option<(Time, Time)>,
        /// The key of the object to keep to, or empty.
        pub around: String,
        /// Folders that are not as open or closed as they start.
        pub toggled: Vec<String>,
        /// The JSONPaths of the columns that the user added. Each is also its column's title.
        pub columns: Vec<String>,
        /// The key of a row whose place is wanted, or empty. It does not change the list.
        pub locate: String,
    }

    /// How the cells of a column are set.
    #[derive(Copy)]
    pub enum Style {
        #[default]
        Text,
        Name,
        Number,
        Time,
        /// Each cell is one stage of a path, which goes on in the next column of this style.
        Stage,
    }

    /// How much a column is missed where not all of them fit, most first.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Need {
        Essential,
        /// The user added it, sorts by it, or chose its width.
        Asked,
        High,
        #[default]
        Middle,
        Low,
        /// No row has anything in it.
        Empty,
    }

    pub struct Column {
        pub title: String,
        pub style: Style,
        /// In pixels: what all its content takes, and the least at which it is still of use.
        pub width: u16,
        pub least: u16,
        pub need: Need,
        /// What most of its names start with, and so gives way first. See [`crate::api::names`].
        pub shared_start: String,
        /// How to read it, where that is not plain.
        pub help: String,
        /// Whether it is one of [`ListQuery::columns`].
        pub is_added: bool,
    }

    #[derive(Copy, strum::IntoStaticStr)]
    #[strum(serialize_all = "kebab-case")]
    pub enum Shape {
        #[default]
        Words,
        /// Words that matter less than those beside them.
        Aside,
        /// Words that are left out whole where they do not fit.
        Extra,
        /// The words that a search found.
        Match,
        /// A container or an endpoint, in the shape of its health.
        Unit,
        InitContainer,
        /// Stands between the init containers and the others.
        Divider,
        /// A number that keeps its place however many digits it has.
        Count,
        /// A count of nothing, which is to catch no eye.
        Zero,
        /// A route, a port or the pods of a service.
        Step,
        /// On a cell's track: a pod's life, a stretch of it, and a moment.
        Line,
        Band,
        Tick,
        /// On a cell's track: a share of the whole.
        Fill,
    }

    /// One part of a drawn cell.
    pub struct Piece {
        pub shape: Shape,
        pub health: Option<Health>,
        pub text: String,
        /// What a piece without words stands for.
        pub label: String,
        /// Where it starts and ends on the cell's track, in percent.
        pub extent: Option<(u8, u8)>,
    }

    /// What is drawn in place of a cell's text.
    pub struct Figure {
        pub pieces: Vec<Piece>,
        /// All of it in words.
        pub description: String,
    }

    pub struct Row {
        /// Empty for the heading of a group.
        pub key: String,
        pub cells: Vec<Cell>,
        /// The cells that are drawn, each with its position.
        pub figures: Vec<(usize, Figure)>,
        /// Whether the dump only names the object, and holds no record of it.
        pub inferred: bool,
        /// Whether the object was gone at capture: an earlier incarnation, or one that only an older bundle holds.
        pub former: bool,
        pub depth: usize,
        /// For a folder, whether it is open.
        pub open: Option<bool>,
    }

    pub struct Table {
        pub columns: Vec<Column>,
        /// What the list can be grouped by.
        pub groups: Vec<String>,
        pub rows: Vec<Row>,
        /// The position of the first of `rows` in the whole list.
        pub offset: usize,
        /// The rows of the whole list, headings included.
        pub length: usize,
        /// The items that the query lets through, inferred ones included.
        pub matching: usize,
        /// The items that the list has without a query, inferred ones included.
        pub total: usize,
        /// How many of `matching`, and of `total`, are inferred.
        pub matching_inferred: usize,
        pub total_inferred: usize,
        /// What is wrong with the filter, or with an added column.
        pub hint: String,
        /// For a list of several kinds, the filter that chooses each, and its label.
        pub kinds: Vec<(String, String)>,
        /// The filter of the kind whose columns it has, or empty.
        pub kind: String,
        /// The place of [`ListQuery::locate`], where the query lets it through.
        pub located: Option<RowPlace>,
    }

    /// Where something stands in a list.
    pub struct RowPlace {
        pub position: usize,
        /// The folders to open first.
        pub toggle: Vec<String>,
    }

    /// A column for one field of an object.
    pub struct FieldColumn {
        pub path: String,
        /// The lists that hold the object, best first.
        pub lists: Vec<List>,
        /// What narrows the best of them to the object's kind.
        pub filter: String,
    }
}

impl Piece {
    pub fn new(shape: Shape, text: impl Into<String>) -> Self {
        Self { shape, text: text.into(), ..Self::default() }
    }

    pub fn mark(shape: Shape, health: Health, label: String) -> Self {
        Self { shape, health: Some(health), label, ..Self::default() }
    }

    pub fn on_track(shape: Shape, health: Health, start: u8, end: u8) -> Self {
        Self { shape, health: Some(health), extent: Some((start, end)), ..Self::default() }
    }

    pub fn with(self, health: Health) -> Self {
        Self { health: Some(health), ..self }
    }
}
