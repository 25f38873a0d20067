//! Changes as people read them: under their workload, with a headline.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::fields::COLUMNS;
use super::{Fate, Findings, ObjectChange};
use crate::api::view::{Change, ChangeGroup};
use crate::kinds;
use crate::link::{Dump, Object, Relation};
use crate::model::difference::{self, Difference};
use crate::model::words;

/// The edits that a headline spells out. It counts the others.
const HEADLINE_EDITS: usize = 3;
const HEADLINE_VALUE_CHARACTERS: usize = 80;

/// Groups that someone edited, or whose findings changed, come before those whose status merely drifted.
pub fn of(changes: &[ObjectChange], findings: &Findings) -> Vec<ChangeGroup> {
    let mut by_title = BTreeMap::<String, Vec<&ObjectChange>>::new();
    for change in changes {
        by_title.entry(change.dump.reference(home(change.dump, change.object))).or_default().push(change);
    }
    let mut news = news_by_object(findings);
    let (mut telling, mut drifting) = (Vec::new(), Vec::new());
    for (title, mut members) in by_title {
        members.sort_by_key(|member| (member.reference != title, member.fate, &member.reference));
        let mut phrases = edit_phrases(&title, &members);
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
fn edit_phrases(title: &str, members: &[&ObjectChange]) -> Vec<String> {
    let set_by_hand = members.iter().filter(|member| member.reference == title || member.object.is(kinds::SERVICE));
    let mut edits: Vec<&Difference> = set_by_hand.flat_map(|member| intended(member)).collect();
    let mut phrases = Vec::new();
    match members.iter().find(|member| member.reference == title) {
        Some(own) if own.fate != Fate::Changed => phrases.push(fate_word(own.fate).into()),
        Some(_) => {}
        // Where the dumps lack the workload, its pods tell of a new image.
        None => {
            edits.extend(members.iter().flat_map(|member| intended(member)).find(|edit| edit.path.ends_with("image")))
        }
    }
    phrases.extend(edits.iter().take(HEADLINE_EDITS).map(|edit| edit_phrase(edit)));
    if edits.len() > HEADLINE_EDITS {
        phrases.push(words::count(edits.len() - HEADLINE_EDITS, "more edit"));
    }
    phrases
}

/// The differences that someone asked for, as opposed to those that the cluster reports.
fn intended<'a>(change: &'a ObjectChange) -> impl Iterator<Item = &'a Difference> {
    change.differences.iter().filter(|difference| {
        let path = &difference.path;
        let is_column = COLUMNS.iter().any(|column| path.starts_with(&[column]));
        !is_column && !path.starts_with(&["status"]) && !path.starts_with(&["metadata", "annotations"])
    })
}

fn edit_phrase(edit: &Difference) -> String {
    let (before, after) = (shown_value(&edit.before), shown_value(&edit.after));
    // The first words of a whole file are mostly the same on both sides, and redaction needs its lines.
    if before.trim().contains('\n') || after.trim().contains('\n') {
        return format!("{} edited", edit.path.tail());
    }
    let [before, after] = [before, after].map(|value| words::shorten(&value, HEADLINE_VALUE_CHARACTERS));
    format!("{} {before} → {after}", edit.path.tail())
}

fn shown_change(change: &ObjectChange) -> Change {
    let field = |difference: &Difference| {
        (difference.path.to_string(), shown_value(&difference.before), shown_value(&difference.after))
    };
    Change {
        what: fate_word(change.fate).into(),
        reference: change.reference.clone(),
        fields: change.differences.iter().map(field).collect(),
    }
}

fn shown_value(value: &Json) -> String {
    if value.is_null() { words::NOT_SET.into() } else { difference::text(value) }
}

fn fate_word(fate: Fate) -> &'static str {
    match fate {
        Fate::Added => "added",
        Fate::Changed => "changed",
        Fate::Removed => "removed",
    }
}
