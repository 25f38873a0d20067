//! The Map: boxes on a grid, and the links between them.

use crate::model::health::Health;

plain_data! {
    pub struct MapBox {
        pub key: String,
        pub kind: String,
        pub name: String,
        pub health: Health,
        pub inferred: bool,
        pub column: usize,
        pub row: usize,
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
    }

    pub struct Map {
        pub title: String,
        pub boxes: Vec<MapBox>,
        pub edges: Vec<MapEdge>,
        /// What was left out, or what is wrong with the filter.
        pub note: String,
        /// Whether the object to draw around is one that the dump does not hold.
        pub not_in_dump: bool,
    }
}
