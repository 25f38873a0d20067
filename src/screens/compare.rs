//! The Compare screen.

use crate::api::view::{ChangeGroup, Comparison, FindingView};
use crate::model::words;
use crate::query::Analysis;
use crate::report::compare::{findings, with_findings};

/// The most that the page shows. Each cut says how much it leaves out.
const MOST_GROUPS: usize = 200;
const MOST_OBJECTS_OF_A_GROUP: usize = 60;
const MOST_FIELDS_OF_AN_OBJECT: usize = 60;

pub fn view(before: &Analysis, after: &Analysis, noise: bool) -> Comparison {
    let sorted = findings::sort(before, after);
    let diff = with_findings(before, after, noise, &sorted);
    let note = diff.note();
    let [title_before, title_after] = diff.dumps;
    Comparison {
        titles: (title_before, title_after),
        findings: [views(after, &sorted.new), views(before, &sorted.resolved), views(after, &sorted.persisting)],
        unconfirmed: [views(before, &sorted.unconfirmed_before), views(after, &sorted.unconfirmed_after)],
        note,
        group_count: diff.groups.len(),
        groups: diff.groups.into_iter().take(MOST_GROUPS).map(shown).collect(),
    }
}

fn views(analysis: &Analysis, positions: &[usize]) -> Vec<FindingView> {
    positions.iter().map(|position| analysis.finding_view(*position)).collect()
}

fn shown(mut group: ChangeGroup) -> ChangeGroup {
    if group.changes.len() > MOST_OBJECTS_OF_A_GROUP {
        let left_out = words::count(group.changes.drain(MOST_OBJECTS_OF_A_GROUP..).len(), "object");
        group.headline += &format!(" ({left_out} not shown; the report has them)");
    }
    for change in &mut group.changes {
        // A reference keeps the place of a missing namespace for programs. To a reader, `Node//name` looks like a slip.
        change.reference = change.reference.replacen("//", "/", 1);
        if change.fields.len() > MOST_FIELDS_OF_AN_OBJECT {
            let left_out = words::count(change.fields.drain(MOST_FIELDS_OF_AN_OBJECT..).len(), "more field");
            change.fields.push((format!("and {left_out}, in the JSON report"), String::new(), String::new()));
        }
    }
    group
}
