//! Changes as people read them: under their workload, with a headline.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::headline::{self, shown_value};
use super::json::{Change, ChangeGroup, Findings};
use super::{Dumps, Fate, ObjectChange};
use crate::kinds;
use crate::link::{Dump, Object, Relation};
use crate::model::difference::Difference;
use crate::model::words;

/// Groups that someone edited, or whose findings changed, come before those whose status merely drifted.
pub fn of(dumps: Dumps, changes: &[&ObjectChange], findings: &Findings) -> Vec<ChangeGroup> {
    let mut by_title = BTreeMap::<String, Vec<&ObjectChange>>::new();
    for change in changes {
        let dump = &dumps.of(change.object.era).dump;
        by_title.entry(dump.reference(home(dump, &dump[change.object.id]))).or_default().push(change);
    }
    let mut news = news_by_object(findings);
    let (mut telling, mut drifting) = (Vec::new(), Vec::new());
    for (title, mut members) in by_title {
        members.sort_by_key(|member| (member.reference != title, member.fate.word(), &member.reference));
        let mut phrases = edit_phrases(dumps, &title, &members);
        phrases.extend(news.remove(title.as_str()).unwrap_or_default());
        let changes = members.iter().map(|member| shown_change(member)).collect();
        if phrases.is_empty() {
            let headline = format!("{} with a new status, or replaced", words::count(members.len(), "object"));
            drifting.push(ChangeGroup { title, headline, changes });
        } else {
            telling.push(ChangeGroup { title, headline: phrases.join("; "), changes });
        }
    }
    telling.append(&mut drifting);
    telling
}

/// The object under which a change is shown: the workload that it belongs to or serves.
fn home<'a>(dump: &'a Dump, object: &'a Object) -> &'a Object {
    let service = object.linked_from(Relation::HasEndpoints).next().map_or(object, |id| &dump[id]);
    let served = service.linked(Relation::Selects).next().map_or(service, |id| &dump[id]);
    dump.workload(served)
}

/// For each object's reference, a phrase on each new or resolved finding that concerns it.
fn news_by_object(findings: &Findings) -> FxHashMap<&str, Vec<String>> {
    let mut news = FxHashMap::<&str, Vec<String>>::default();
    for (outcome, list) in [("new", &findings.new), ("resolved", &findings.resolved)] {
        for finding in list {
            let concerned: BTreeSet<&String> = finding.affected.iter().chain([&finding.subject]).collect();
            for reference in concerned {
                news.entry(reference).or_default().push(format!("{} is {outcome}", finding.rule));
            }
        }
    }
    news
}

/// What someone did to a group.
fn edit_phrases(dumps: Dumps, title: &str, members: &[&ObjectChange]) -> Vec<String> {
    let set_by_hand =
        members.iter().filter(|member| member.reference == title || dumps.object(member.object).is(kinds::SERVICE));
    let mut edits: Vec<&Difference> = set_by_hand.flat_map(|member| intended(member)).collect();
    let mut phrases = Vec::new();
    match members.iter().find(|member| member.reference == title) {
        Some(own) if own.fate != Fate::Changed => phrases.push(own.fate.word().into()),
        Some(_) => {}
        // Where the dumps lack the workload, its pods tell of a new image.
        None => {
            edits.extend(members.iter().flat_map(|member| intended(member)).find(|edit| edit.path.ends_with("image")))
        }
    }
    phrases.extend(headline::edit_phrases(&edits));
    phrases
}

fn intended(change: &ObjectChange) -> impl Iterator<Item = &Difference> {
    change.differences.iter().filter(|difference| headline::is_intended(difference))
}

fn shown_change(change: &ObjectChange) -> Change {
    let field = |difference: &Difference| {
        (difference.path.to_string(), shown_value(&difference.before), shown_value(&difference.after))
    };
    Change {
        what: change.fate.word().into(),
        reference: change.reference.clone(),
        fields: change.differences.iter().map(field).collect(),
    }
}
