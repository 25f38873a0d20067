//! One object as one file printed it.

use std::rc::Rc;

use crate::kinds;
use crate::kinds::Kind;
use crate::model::form::{Form, PRINTED};
use crate::model::origin::Origin;
use crate::model::tree::{Tree, Value};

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
        self.kind.is(kinds::EVENT)
    }
}
