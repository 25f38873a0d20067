//! The Revisions tab of a workload.

use super::section::MOST_ROWS;
use crate::api::view::RevisionView;
use crate::diagnose::change::{self, Revision};
use crate::kinds::pod;
use crate::link::Object;
use crate::model::form::Form;
use crate::model::health::Health;
use crate::model::words;
use crate::query::Analysis;
use crate::screens::finding::changed_field;

const MOST_REVISIONS: usize = 30;

/// Newest first, each with what it changed in the one before.
pub fn views(analysis: &Analysis, workload: &Object, caveats: &mut Vec<String>) -> Vec<RevisionView> {
    let revisions = change::revisions(&analysis.dump, workload);
    if revisions.len() > MOST_REVISIONS {
        let all = words::count(revisions.len(), "revision");
        caveats.push(format!("The Revisions tab shows the newest {MOST_REVISIONS} of its {all}."));
    }
    let mut views = Vec::new();
    for (position, revision) in revisions.iter().enumerate().rev().take(MOST_REVISIONS) {
        let previous = position.checked_sub(1).and_then(|position| revisions.get(position));
        let changes = previous.and_then(|previous| change::changes(previous, revision));
        views.push(RevisionView {
            title: format!("Revision {}", revision.number),
            holder: analysis.titled_link(revision.holder),
            began: analysis.when_cell(revision.began, revision.holder.file),
            note: note(revision, previous, changes.as_ref().map(Vec::len)),
            fields: changes.iter().flatten().take(MOST_ROWS).map(changed_field).collect(),
            undo: revision.undo(workload).filter(|_| !views.is_empty()),
        });
    }
    views
}

fn note(revision: &Revision, previous: Option<&Revision>, changes: Option<usize>) -> String {
    let is_live = |pod: &&&Object| !pod.former && !pod.is_inferred() && !pod::is_deleted(pod.root());
    let pods = revision.pods.iter().filter(is_live);
    let mut note = match (pods.clone().count(), pods.filter(|pod| pod.health == Health::Healthy).count()) {
        (0, _) => "No pods in this dump. ".into(),
        (all, ready) => format!("{ready} of {} ready. ", words::count(all, "pod")),
    };
    let Some(previous) = previous.map(|previous| previous.number) else {
        return note + "It is the oldest revision in the dump.";
    };
    note += &match changes {
        None => format!("The dump does not show it and revision {previous} in forms that can be compared."),
        Some(0) if revision.holder.form == Form::Described => {
            format!("It differs from revision {previous} in nothing that describe prints.")
        }
        Some(0) => format!("Its pods are the same as those of revision {previous}."),
        Some(count) if count > MOST_ROWS => {
            format!("The first {MOST_ROWS} of {count} changes from revision {previous}:")
        }
        Some(_) => format!("Changes from revision {previous}:"),
    };
    if let Some(cause) = revision.holder.at("metadata.annotations").get("kubernetes.io/change-cause").non_empty() {
        note = format!("“{}”. {note}", words::shorten(cause, super::section::VALUE_LENGTH));
    }
    note
}
