//! Changes as people read them: under their workload, with a headline.

use super::Findings;
use crate::api::view::{Change, ChangeGroup};
use crate::link::{Dump, Object, Relation};
use crate::model::words;

/// The object under which a change is shown: the workload that it belongs to or serves.
pub fn home<'a>(dump: &'a Dump, object: &'a Object) -> &'a Object {
    let service = object.linked_from(Relation::HasEndpoints).next().map_or(object, |id| &dump[id]);
    dump.workload(service.linked(Relation::Selects).next().map_or(service, |id| &dump[id]))
}

/// A group with its headline, and whether someone changed it or a finding did, as opposed to its status drifting.
pub fn group(title: String, mut changes: Vec<Change>, findings: &Findings) -> (bool, ChangeGroup) {
    changes.sort_by(|one, other| {
        (one.reference != title, &one.what, &one.reference).cmp(&(
            other.reference != title,
            &other.what,
            &other.reference,
        ))
    });
    let own = changes.first().filter(|change| change.reference == title);
    let is_intent = |path: &str| {
        !path.starts_with("status")
            && !path.starts_with("metadata.annotations")
            && !path.starts_with(char::is_uppercase)
    };
    let set_by_hand =
        changes.iter().filter(|change| change.reference == title || change.reference.starts_with("Service/"));
    // Where the dumps lack the workload, its pods tell of a new image.
    let image = changes
        .iter()
        .flat_map(|change| &change.fields)
        .find(|field| own.is_none() && is_intent(&field.0) && field.0.ends_with(".image"));
    let edits = set_by_hand.flat_map(|change| &change.fields).filter(|field| is_intent(&field.0)).chain(image);
    let edits = edits.map(|(path, before, after)| {
        format!(
            "{} {} → {}",
            path.rsplit('.').next().unwrap_or(""),
            words::shorten(before, 80),
            words::shorten(after, 80)
        )
    });
    let concerning =
        [("new", &findings.new), ("resolved", &findings.resolved)].into_iter().flat_map(|(word, findings)| {
            findings
                .iter()
                .filter(|finding| finding.subject == title || finding.affected.binary_search(&title).is_ok())
                .map(move |finding| format!("{} is {word}", finding.rule))
        });
    let parts: Vec<String> = own
        .filter(|change| change.what != "changed")
        .map(|change| change.what.clone())
        .into_iter()
        .chain(edits.take(3))
        .chain(concerning)
        .collect();
    let headline = if parts.is_empty() {
        format!("{} with a new status, or replaced", words::count(changes.len(), "object"))
    } else {
        parts.join("; ")
    };
    (!parts.is_empty(), ChangeGroup { title, headline, changes })
}
