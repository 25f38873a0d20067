//! Objects and times as the cells that every screen shows.

use super::{Analysis, Item};
use crate::api::view::{Cell, When};
use crate::link::Object;
use crate::model::time::Moment;

impl Analysis {
    /// An object's name as a link.
    pub fn link(&self, object: &Object) -> Cell {
        let name = Cell::of(object.display_name()).with(self.health(object));
        Cell { link: Some(self.key(Item::Object(object.id))), ..name }
    }

    /// An object's kind and name as a link.
    pub fn titled_link(&self, object: &Object) -> Cell {
        Cell { text: format!("{} {}", object.kind.name, object.display_name()), ..self.link(object) }
    }

    /// A moment by the clock of one file.
    pub fn when(&self, moment: Moment, file: usize) -> When {
        When { at: moment.at, slack: moment.slack, ago: self.dump.ago(moment, file) }
    }

    pub fn when_cell(&self, moment: Option<Moment>, file: usize) -> Cell {
        Cell { when: moment.map(|moment| self.when(moment, file)), ..Cell::default() }
    }
}
