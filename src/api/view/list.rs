//! Lists, a page at a time.

use super::{Cell, Scope};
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
        /// Folders that are not as open or closed as they start.
        pub toggled: Vec<String>,
        /// The JSONPaths of the columns that the user added. Each is also its column's title.
        pub columns: Vec<String>,
    }

    /// How the cells of a column are set.
    #[derive(Copy)]
    pub enum Style {
        #[default]
        Text,
        Name,
        Number,
        Status,
    }

    pub struct Column {
        pub title: String,
        pub style: Style,
        /// In pixels. Where the column grows, this is its least width.
        pub width: u16,
        pub grows: bool,
        /// Whether it is one of [`ListQuery::columns`].
        pub is_added: bool,
    }

    pub struct Row {
        /// Empty for the heading of a group.
        pub key: String,
        pub cells: Vec<Cell>,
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
        /// The items that the query lets through.
        pub matching: usize,
        /// The items that the list has without a query.
        pub total: usize,
        /// What is wrong with the filter, or with an added column.
        pub hint: String,
        /// For a list of several kinds, the filter that chooses each, and its label.
        pub kinds: Vec<(String, String)>,
        /// The filter of the kind whose columns it has, or empty.
        pub kind: String,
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
