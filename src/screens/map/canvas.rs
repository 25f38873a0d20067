//! The grid on which a map's boxes stand.

use rustc_hash::{FxHashMap, FxHashSet};
use strum::EnumCount;

use crate::api::view::{Map, MapBox, MapEdge};
use crate::link::{Object, ObjectId};
use crate::query::{Analysis, Item};

/// More boxes in one column than anyone can follow, and than a browser draws without a pause.
const MOST_BOXES_OF_A_COLUMN: usize = 500;

/// From left to right.
#[derive(Clone, Copy, PartialEq, Eq, EnumCount)]
pub enum Column {
    Routes,
    Services,
    Workloads,
    Pods,
    Configuration,
    Nodes,
}

#[derive(Default)]
pub struct Canvas {
    map: Map,
    /// Where each object's box stands in [`Map::boxes`].
    placed: FxHashMap<ObjectId, usize>,
    crowded_out: FxHashSet<ObjectId>,
    joined: FxHashSet<(usize, usize)>,
    free_rows: [usize; Column::COUNT],
    box_counts: [usize; Column::COUNT],
}

impl Canvas {
    pub fn position_of(&self, object: &Object) -> Option<usize> {
        self.placed.get(&object.id).copied()
    }

    /// The position of an object's box, which is added unless it is there. `None` where its column is full.
    pub fn place(&mut self, analysis: &Analysis, object: &Object, column: Column) -> Option<usize> {
        if let Some(known) = self.position_of(object) {
            return Some(known);
        }
        if self.box_counts[column as usize] == MOST_BOXES_OF_A_COLUMN {
            self.crowded_out.insert(object.id);
            return None;
        }
        self.map.boxes.push(MapBox {
            key: analysis.key(Item::Object(object.id)),
            kind: object.kind.name.to_string(),
            name: object.display_name().into(),
            health: analysis.health(object),
            inferred: object.is_inferred(),
            column: column as usize,
            row: self.free_rows[column as usize],
        });
        self.free_rows[column as usize] += 1;
        self.box_counts[column as usize] += 1;
        let position = self.map.boxes.len() - 1;
        self.placed.insert(object.id, position);
        Some(position)
    }

    pub fn leave_out(&mut self, objects: &[&Object]) {
        self.crowded_out.extend(objects.iter().map(|object| object.id));
    }

    /// Adds a box that stands for no object of its own, in the row of another and with its key.
    pub fn place_beside(&mut self, neighbour: usize, column: Column) -> usize {
        self.map.boxes.push(MapBox { column: column as usize, inferred: true, ..self.map.boxes[neighbour].clone() });
        self.map.boxes.len() - 1
    }

    pub fn label(&mut self, position: usize, kind: String, name: &str) {
        self.map.boxes[position].kind = kind;
        self.map.boxes[position].name = name.into();
    }

    /// Two boxes are joined once.
    pub fn join(&mut self, edge: MapEdge) {
        if self.joined.insert((edge.from, edge.to)) {
            self.map.edges.push(edge);
        }
    }

    /// Moves below all that has been placed. Nodes are shared by the bands, and keep rows of their own.
    pub fn start_band(&mut self) {
        let banded = &mut self.free_rows[..Column::Nodes as usize];
        banded.fill(banded.iter().copied().max().unwrap_or(0));
    }

    /// The map, and the number of objects for which there was no room.
    pub fn finish(self) -> (Map, usize) {
        (self.map, self.crowded_out.len())
    }
}
