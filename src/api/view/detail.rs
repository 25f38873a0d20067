//! The panel of one object, event or file.

use super::{Cell, FindingView, Place, When};
use crate::model::time::Time;

plain_data! {
    /// A table under a heading. Without columns, it has no header row. A cell beyond the columns is a message, which
    /// gets a line of its own below its row.
    pub struct Section {
        pub title: String,
        pub columns: Vec<String>,
        pub rows: Vec<Vec<Cell>>,
    }

    /// One step of a pod's start-up.
    pub struct PhaseView {
        pub step: String,
        /// Counted from the start of the first step.
        pub start: Time,
        pub length: Time,
        /// Whether the length was worked out from printed ages.
        pub uncertain: bool,
        /// The image or container that it is about.
        pub detail: String,
    }

    /// One version of a workload's pod template.
    pub struct RevisionView {
        pub title: String,
        /// The ReplicaSet or ControllerRevision that keeps it.
        pub holder: Cell,
        pub began: Cell,
        pub note: String,
        /// The path of each field that it changed, the value before and the value after.
        pub fields: Vec<(String, String, String)>,
        /// The command that brings it back.
        pub undo: Option<String>,
    }

    pub struct Detail {
        pub kind: String,
        pub namespace: String,
        pub name: String,
        pub status: Cell,
        /// What the reader should know about how much of it is known.
        pub caveats: Vec<String>,
        pub findings: Vec<FindingView>,
        pub sections: Vec<Section>,
        pub events: Section,
        pub related: Vec<Section>,
        /// Each pod with the steps of its start-up.
        pub startup: Vec<(Cell, Vec<PhaseView>)>,
        /// Newest first.
        pub revisions: Vec<RevisionView>,
        pub logs: Vec<Place>,
        /// The filter that finds its lines in the journals of nodes. Empty where it has none.
        pub journal: String,
        /// The reasons and times of its events, to which a log can jump.
        pub moments: Vec<(String, When)>,
        /// Where it stands in the user's files.
        pub origins: Vec<Place>,
        pub has_yaml: bool,
        pub has_secret: bool,
        /// The range of the timeline that holds its events.
        pub span: Option<(Time, Time)>,
    }

    pub struct Yaml {
        /// With JSON annotations spread over lines.
        pub shown: String,
        /// What to copy or save.
        pub to_save: String,
        pub has_managed_fields: bool,
    }
}
