//! Narrowing a list of many kinds to one, which gives it that kind's columns.

use std::rc::Rc;

use super::columns::{AGE, FINDING, NAME, NAMESPACE, STATUS};
use super::{Shape, shape};
use crate::api::view::{FieldColumn, List};
use crate::kinds::Kind;
use crate::model::words;
use crate::query::list::{Frame, Tally};
use crate::query::{Analysis, Item, filter};

pub const FRAME: Frame = Frame { name: NAME, namespace: NAMESPACE, status: STATUS, closing: &[FINDING, AGE] };

/// The lists of objects, the more particular first.
const OBJECT_LISTS: [List; 5] = [List::Pods, List::Services, List::Nodes, List::Workloads, List::Resources];

/// The filter that chooses each kind, and its label. The first chooses none.
pub fn choices(kinds: &[(Rc<Kind>, Tally)]) -> Vec<(String, String)> {
    if kinds.is_empty() {
        return Vec::new();
    }
    let mut choices = vec![(String::new(), "All kinds".to_owned())];
    for (kind, tally) in kinds {
        let word = word(kind, kinds);
        let count = match *tally {
            Tally { stated: 0, inferred: inferred @ 1.. } => format!("{} inferred", words::grouped(inferred as u64)),
            Tally { stated, .. } => words::grouped(stated as u64),
        };
        choices.push((filter::kind_term(&word), format!("{word} ({count})")));
    }
    choices
}

/// `Kind`, or `Kind.group` where another of the kinds has its name too.
pub fn word(kind: &Kind, kinds: &[(Rc<Kind>, Tally)]) -> String {
    let is_shared = kinds.iter().any(|(other, _)| other.name.eq_ignore_ascii_case(&kind.name) && !other.is(kind.id()));
    if is_shared { format!("{}.{}", kind.name, kind.group()) } else { kind.name.to_string() }
}

/// Where a column for a field of this item can go. `kinds` are those of the list of all objects.
pub fn field_column(analysis: &Analysis, item: Item, path: String, kinds: &[(Rc<Kind>, Tally)]) -> FieldColumn {
    let Item::Object(id) = item else { return FieldColumn { path, lists: vec![List::Events], filter: String::new() } };
    let object = &analysis.dump[id];
    let definition = |list: List| if let Shape::Items(definition) = shape(list) { Some(definition) } else { None };
    let holds = |list: &List| {
        definition(*list).and_then(|it| it.members.test()).is_some_and(|is_member| is_member(analysis, object))
    };
    let lists: Vec<List> = OBJECT_LISTS.into_iter().filter(holds).collect();
    let has_many_kinds = lists.first().and_then(|best| definition(*best)).is_some_and(|best| best.frame.is_some());
    let filter = if has_many_kinds { filter::kind_term(&word(&object.kind, kinds)) } else { String::new() };
    FieldColumn { path, lists, filter }
}
