//! The fields in which the pod templates of two revisions differ.

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::Revision;
use crate::model::difference::{self, Difference, Path};
use crate::model::form::Form;
use crate::privacy::{secrets, settings};

/// Labels and annotations by which a controller tells its revisions apart.
const REVISION_MARKS: [&str; 4] = [
    "pod-template-hash",
    "deployment",
    "openshift.io/deployment-config.latest-version",
    "openshift.io/deployment.name",
];

pub const POD_SPEC: [&str; 3] = ["spec", "template", "spec"];

/// With credentials hidden.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldChange {
    /// From the top of the workload.
    pub path: Path,
    /// `None` where the field was not set.
    pub before: Option<String>,
    pub after: Option<String>,
}

impl FieldChange {
    /// `containers[app].image`, or `metadata.labels.tier`.
    pub fn path_in_template(&self) -> String {
        let is_in_spec = self.path.starts_with(&POD_SPEC) && self.path.length() > POD_SPEC.len();
        self.path.after(POD_SPEC.len() - usize::from(!is_in_spec)).to_string()
    }

    /// As that, but without its container.
    pub fn name(&self) -> String {
        // The list's key, and the container's name.
        const TO_CONTAINER: usize = 2;
        let in_spec = self.path.after(POD_SPEC.len());
        let is_in_container = ["containers", "initContainers"].iter().any(|list| in_spec.starts_with(&[list]));
        if is_in_container && in_spec.length() > TO_CONTAINER {
            return in_spec.after(TO_CONTAINER).to_string();
        }
        self.path_in_template()
    }
}

/// `None` where the dump does not show both templates in the same way.
pub fn changes(old: &Revision, new: &Revision) -> Option<Vec<FieldChange>> {
    let forms = [old.holder.form, new.holder.form];
    let forms = match forms {
        _ if !old.template.exists() || !new.template.exists() => return None,
        // What `describe` prints of one, it would print of the other.
        [Form::Described, Form::Described] => [Form::Whole; 2],
        _ if forms.iter().all(|form| form.is_complete()) => forms,
        _ => return None,
    };
    let (mut before, mut after) = (comparable(old), comparable(new));
    let differences = difference::between(&before, &after, forms);
    settings::hide_credentials(&mut before);
    settings::hide_credentials(&mut after);
    let mut shown = FxHashMap::<Path, Vec<Difference>>::default();
    for difference in difference::between(&before, &after, forms).into_iter().rev() {
        shown.entry(difference.path.clone()).or_default().push(difference);
    }
    let change = |difference: Difference| {
        // Two credentials look the same once they are hidden.
        let (before, after) = match shown.get_mut(&difference.path).and_then(Vec::pop) {
            Some(Difference { before, after, .. }) => (before, after),
            None => (secrets::HIDDEN.into(), secrets::HIDDEN.into()),
        };
        FieldChange { path: difference.path, before: text(&before), after: text(&after) }
    };
    Some(differences.into_iter().map(change).collect())
}

/// The template at its place in a workload.
fn comparable(revision: &Revision) -> Json {
    let mut metadata = json!({});
    for key in ["labels", "annotations"] {
        let entries =
            revision.template.get("metadata").each(key).filter(|entry| !REVISION_MARKS.contains(&entry.key()));
        metadata[key] = entries.map(|entry| (entry.key(), entry.text())).collect();
    }
    json!({ "spec": { "template": { "metadata": metadata, "spec": revision.template.get("spec").to_json() } } })
}

fn text(value: &Json) -> Option<String> {
    (!value.is_null()).then(|| difference::text(value))
}
