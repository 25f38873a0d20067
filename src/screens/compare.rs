//! The Compare screen.

use crate::api::view::Comparison;
use crate::model::words;
use crate::query::Analysis;
use crate::report::compare::{findings, with_findings};

/// The most objects of a group, and fields of an object, that the page shows.
const SHOWN: usize = 60;

pub fn view(before: &Analysis, after: &Analysis, noise: bool) -> Comparison {
    let sorted = findings::sort(before, after);
    let mut diff = with_findings(before, after, noise, &sorted);
    let group_count = diff.groups.len();
    diff.groups.truncate(200);
    for group in &mut diff.groups {
        let more = group.changes.len().saturating_sub(SHOWN);
        group.changes.truncate(SHOWN);
        group
            .headline
            .extend((more > 0).then(|| format!(" ({} not shown; the report has them)", words::count(more, "object"))));
        for change in group.changes.iter_mut().filter(|change| change.fields.len() > SHOWN) {
            let more = words::count(change.fields.drain(SHOWN..).len(), "more field");
            change.fields.push((format!("and {more}, in the JSON report"), String::new(), String::new()));
        }
    }
    let views = |analysis: &Analysis, indexes: Vec<usize>| {
        indexes.into_iter().map(|index| analysis.finding_view(index)).collect()
    };
    let [first, second] = std::mem::take(&mut diff.dumps);
    Comparison {
        titles: (first, second),
        findings: [views(after, sorted.new), views(before, sorted.resolved), views(after, sorted.persisting)],
        unconfirmed: [views(before, sorted.unconfirmed_before), views(after, sorted.unconfirmed_after)],
        note: diff.note(),
        groups: diff.groups,
        group_count,
    }
}
