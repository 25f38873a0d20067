//! One object as one file printed it.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::kind::Kind;
use super::tree::{Tree, Value};

/// The top-level key under which a tree keeps what kubectl printed that is no field of the object: `age`, `firstAge`,
/// `status`, `ready`, `restarts`, `restartAge`, `terminating`, `noSelector`, `columns` and the like.
pub const PRINTED: &str = "(printed)";

/// A range of bytes in the decoded text of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    pub file: usize,
    pub start: u64,
    pub end: u64,
}

impl Origin {
    pub fn range(self) -> Range<u64> {
        self.start..self.end
    }
}

/// How much of an object is known, poorest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Form {
    /// No record of its own: something else names it.
    Inferred,
    Row,
    /// YAML that ends before the object may have.
    Cut,
    Described,
    Rebuilt,
    Whole,
}

impl Form {
    /// Whether a field that is not there is really not set.
    pub fn is_complete(self) -> bool {
        self >= Self::Rebuilt
    }
}

#[derive(Clone, Debug)]
pub struct Record {
    pub kind: Rc<Kind>,
    pub tree: Tree,
    pub form: Form,
    pub origin: Origin,
    /// Which list, table or `Events:` section of its file holds it.
    pub listing: u32,
    /// Whether that listing claims to hold every object of the kind, in the namespaces that it names.
    pub listed: bool,
    /// Whether the tree lacks the `managedFields` that the origin has.
    pub trimmed: bool,
    /// For a Secret, the tree with its values. `tree` has them hidden.
    pub secret: Option<Box<Tree>>,
}

impl Record {
    pub fn root(&self) -> Value<'_> {
        self.tree.root()
    }

    /// What stands under [`PRINTED`]. The form spares YAML and JSON a look into their trees.
    pub fn printed(&self) -> Value<'_> {
        if self.form.is_complete() { Value::default() } else { self.root().get(PRINTED) }
    }

    /// A table prints the kind in lower case.
    pub fn is_secret(&self) -> bool {
        self.kind.name.eq_ignore_ascii_case("Secret")
    }

    pub fn is_event(&self) -> bool {
        self.kind.well_known() == "Event"
    }
}
