//! Narrowing a list of many kinds to one, which gives it that kind's columns.

use std::rc::Rc;

use super::columns::{AGE, FINDING, NAME, NAMESPACE, STATUS};
use super::{Shape, shape};
use crate::api::view::{FieldColumn, List};
use crate::kinds::Kind;
use crate::model::words;
use crate::query::list::{Frame, Members};
use crate::query::{Analysis, Item, filter};

pub const FRAME: Frame = Frame { name: NAME, namespace: NAMESPACE, status: STATUS, closing: &[FINDING, AGE] };

/// The lists of objects, the more particular first.
const OBJECT_LISTS: [List; 5] = [List::Pods, List::Services, List::Nodes, List::Workloads, List::Resources];

/// The filter that chooses each kind, and its label. The first chooses none.
pub fn choices(kinds: &[(Rc<Kind>, usize)]) -> Vec<(String, String)> {
    if kinds.is_empty() {
        return Vec::new();
    }
    let mut choices = vec![(String::new(), "All kinds".to_owned())];
    for (kind, count) in kinds {
        let word = word(kind, kinds);
        choices.push((filter::kind_term(&word), format!("{word} ({})", words::grouped(*count as u64))));
    }
    choices
}

/// `Kind`, or `Kind.group` where another of the kinds has its name too.
pub fn word(kind: &Kind, kinds: &[(Rc<Kind>, usize)]) -> String {
    let is_shared = kinds.iter().any(|(other, _)| other.name.eq_ignore_ascii_case(&kind.name) && !other.is(kind.id()));
    if is_shared { format!("{}.{}", kind.name, kind.group()) } else { kind.name.to_string() }
}

/// Where a column for a field of this item can go. `kinds` are those of the list of all objects.
pub fn field_column(analysis: &Analysis, item: Item, path: String, kinds: &[(Rc<Kind>, usize)]) -> FieldColumn {
    let Item::Object(id) = item else { return FieldColumn { path, lists: vec![List::Events], filter: String::new() } };
    let object = &analysis.dump[id];
    let definition = |list: List| if let Shape::Items(definition) = shape(list) { Some(definition) } else { None };
    let holds = |list: &List| {
        definition(*list)
            .is_some_and(|it| matches!(it.members, Members::Objects(is_member) if is_member(analysis, object)))
    };
    let lists: Vec<List> = OBJECT_LISTS.into_iter().filter(holds).collect();
    let has_many_kinds = lists.first().and_then(|best| definition(*best)).is_some_and(|best| best.frame.is_some());
    let filter = if has_many_kinds { filter::kind_term(&word(&object.kind, kinds)) } else { String::new() };
    FieldColumn { path, lists, filter }
}
