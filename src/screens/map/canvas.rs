//! The grid on which a map's boxes stand.

use rustc_hash::{FxHashMap, FxHashSet};
use strum::{EnumCount, EnumIter};

use super::layout;
use crate::api::view::{Map, MapBox, MapEdge};
use crate::link::{Object, ObjectId};

/// More boxes in one column than anyone can follow, and than a browser draws without a pause.
const MOST_BOXES_OF_A_COLUMN: usize = 500;

/// From left to right.
#[derive(Clone, Copy, PartialEq, Eq, EnumCount, EnumIter)]
pub enum Column {
    Routes,
    Services,
    Workloads,
    Pods,
    /// Nodes, configuration and storage. In one column, no line to them passes behind another box.
    Needs,
}

#[derive(Clone, Copy)]
pub struct Square {
    /// `None` for a heading, which takes its whole row.
    pub column: Option<Column>,
    pub row: usize,
}

#[derive(Default)]
pub struct Canvas {
    boxes: Vec<MapBox>,
    squares: Vec<Square>,
    edges: Vec<MapEdge>,
    /// Where each object's latest box since the last heading stands among the boxes.
    placed: FxHashMap<ObjectId, usize>,
    /// Every object with every box that stands for it, alone or among others.
    shown: Vec<(ObjectId, usize)>,
    crowded_out: FxHashSet<ObjectId>,
    joined: FxHashSet<(usize, usize)>,
    free_rows: [usize; Column::COUNT],
    box_counts: [usize; Column::COUNT],
}

impl Canvas {
    pub fn position_of(&self, object: &Object) -> Option<usize> {
        self.placed.get(&object.id).copied()
    }

    pub fn is_unwell(&self, position: usize) -> bool {
        self.boxes[position].health.is_bad()
    }

    pub fn boxes_of(&self, object: &Object) -> Vec<usize> {
        self.shown.iter().filter(|(id, _)| *id == object.id).map(|(_, position)| *position).collect()
    }

    /// Adds a box for some objects, and gives its position. `None` where its column is full.
    pub fn add(&mut self, map_box: MapBox, objects: &[&Object], column: Column) -> Option<usize> {
        if self.box_counts[column as usize] == MOST_BOXES_OF_A_COLUMN {
            self.crowded_out.extend(objects.iter().map(|object| object.id));
            return None;
        }
        let position = self.boxes.len();
        self.boxes.push(map_box);
        self.squares.push(Square { column: Some(column), row: self.free_rows[column as usize] });
        self.free_rows[column as usize] += 1;
        self.box_counts[column as usize] += 1;
        self.shown.extend(objects.iter().map(|object| (object.id, position)));
        if let [only] = objects {
            self.placed.insert(only.id, position);
        }
        Some(position)
    }

    /// What follows a heading shares no box with what came before it.
    pub fn add_heading(&mut self, heading: MapBox) {
        self.start_band();
        let row = self.free_rows[0];
        self.boxes.push(MapBox { is_heading: true, ..heading });
        self.squares.push(Square { column: None, row });
        self.free_rows.fill(row + 1);
        self.placed.clear();
    }

    /// Two boxes are joined once.
    pub fn join(&mut self, edge: MapEdge) {
        if self.joined.insert((edge.from, edge.to)) {
            self.edges.push(edge);
        }
    }

    /// Moves below all that has been placed.
    pub fn start_band(&mut self) {
        self.level_from(Column::Routes);
    }

    /// Moves a column and those to its right below all that they hold.
    pub fn level_from(&mut self, first: Column) {
        let rows = &mut self.free_rows[first as usize..];
        rows.fill(rows.iter().copied().max().unwrap_or(0));
    }

    /// The number of objects for which there was no room.
    pub fn crowded_out(&self) -> usize {
        self.crowded_out.len()
    }

    pub fn finish(mut self) -> Map {
        let frame = layout::lay_out(&self.squares, &mut self.boxes, &mut self.edges);
        Map { frame, boxes: self.boxes, edges: self.edges, ..Map::default() }
    }
}
