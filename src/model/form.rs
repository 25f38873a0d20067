//! How much of an object a form of output carries.

/// The top-level key under which a tree keeps what kubectl printed that is no field of the object: `age`, `firstAge`,
/// `status`, `ready`, `restarts`, `restartAge`, `terminating`, `noSelector`, `columns` and the like.
pub const PRINTED: &str = "(printed)";

/// The annotation in which an exported table row carries what stands under [`PRINTED`], as JSON.
pub const PRINTED_ANNOTATION: &str = "dumpscope/printed";

/// How much of an object is known, poorest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Form {
    /// No record of its own: something else names it.
    Inferred,
    Row,
    /// A piece of its status, which someone picked out.
    Fragment,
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
