//! The Map: boxes on a grid, and the links between them.

use super::Scope;
use crate::model::health::Health;

plain_data! {
    pub struct MapQuery {
        pub scope: Scope,
        /// The key of the object to draw around, or empty for whole namespaces.
        pub centre: String,
        /// The key of what the panel shows.
        pub selection: String,
        /// The folds that are not as open or closed as they start.
        pub toggled: Vec<String>,
    }

    pub struct MapBox {
        pub key: String,
        pub kind: String,
        pub name: String,
        pub health: Health,
        pub inferred: bool,
        /// The rule of its finding, where it is the object to fix.
        pub fault: String,
        /// Where it stands for several objects, the id that unfolds them and whether they are unfolded.
        pub fold: Option<(String, bool)>,
        /// Whether it is a namespace's heading, as wide as the map.
        pub is_heading: bool,
        /// Its place and size, as CSS.
        pub style: String,
    }

    /// Its ends are positions in [`Map::boxes`].
    pub struct MapEdge {
        pub from: usize,
        pub to: usize,
        pub phrase: String,
        pub broken: bool,
        pub inferred: bool,
        /// Whether it leads from a client to what that needs, and so against the order of the columns.
        pub is_dependency: bool,
        /// SVG paths of its line, and of the arrowhead or cross on it.
        pub line: String,
        pub mark: String,
    }

    /// The drawing stretches with the screen, so it is measured in shares of its width.
    pub struct MapFrame {
        /// Each title, with its place as CSS.
        pub columns: Vec<(String, String)>,
        pub style: String,
        pub view_box: String,
    }

    pub struct Map {
        pub title: String,
        pub frame: MapFrame,
        pub boxes: Vec<MapBox>,
        pub edges: Vec<MapEdge>,
        /// The positions of the boxes that stand for the selection.
        pub chosen: Vec<usize>,
        /// The key of the selected object, unless that is the centre already.
        pub next_centre: Option<String>,
        /// That of the centre, where it has one.
        pub namespace: String,
        /// What was left out, or what is wrong with the filter.
        pub note: String,
        /// Whether the object to draw around is one that the dump does not hold.
        pub not_in_dump: bool,
    }
}
