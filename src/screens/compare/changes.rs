//! The objects that differ, by kind, and their fields.

use super::{Shown, links, paging, part_id};
use crate::api::view::{
    Cell, ComparedFold, ComparedLine, ComparedPart, ComparedSection, MarkedField, PartName, Stretch,
};
use crate::model::difference::Difference;
use crate::report::compare::marks::{self, excerpt};
use crate::report::compare::{Era, Fate, ObjectChange, shown_value};

pub const KIND: &str = "kind";
pub const OBJECT: &str = "object";
pub const WHOLE: &str = "whole";
const FIRST_ROWS: usize = 30;
/// With no more changes than these, every kind starts open.
const FEW_CHANGES: usize = 40;

pub fn section(shown: &Shown) -> Option<ComparedSection> {
    let selection = &shown.selection;
    let starts_open = selection.changes.len() <= FEW_CHANGES || selection.kinds().count() == 1;
    let fold = |(kind, changes): (&str, &[&ObjectChange])| ComparedFold {
        id: part_id(KIND, kind),
        name: kind.into(),
        text: Fate::tally(Fate::counts(changes), selection.compared.kinship.relation).into(),
        content: if starts_open { rows(shown, kind, 0) } else { None },
        ..ComparedFold::default()
    };
    let content = ComparedPart { folds: selection.kinds().map(fold).collect(), ..ComparedPart::default() };
    (!content.folds.is_empty()).then(|| ComparedSection {
        title: "What changed".into(),
        remark: "By kind.".into(),
        content,
    })
}

pub fn rows(shown: &Shown, kind: &str, offset: usize) -> Option<ComparedPart> {
    let (_, changes) = shown.selection.kinds().find(|(own, _)| *own == kind)?;
    let (changes, part) = paging::page(changes, part_id(KIND, kind), offset, FIRST_ROWS);
    let fold = |change: &&ObjectChange| ComparedFold {
        id: part_id(OBJECT, &change.reference),
        label: Cell::of(format!(
            "{} {}",
            sign(change.fate),
            change.fate.label(shown.selection.compared.kinship.relation)
        )),
        name: change.reference[kind.len()..].trim_start_matches('/').into(),
        text: change.headline.as_str().into(),
        content: None,
    };
    Some(ComparedPart { folds: changes.iter().map(fold).collect(), ..part })
}

fn sign(fate: Fate) -> char {
    match fate {
        Fate::Added => '+',
        Fate::Changed => '~',
        Fate::Removed => '−',
    }
}

fn find<'a>(shown: &Shown<'a>, reference: &str) -> Option<&'a ObjectChange> {
    shown.selection.changes.iter().copied().find(|change| change.reference == reference)
}

pub fn fields(shown: &Shown, reference: &str, offset: usize) -> Option<ComparedPart> {
    let change = find(shown, reference)?;
    let (differences, mut part) = paging::page(&change.differences, part_id(OBJECT, reference), offset, FIRST_ROWS);
    for difference in differences {
        let whole = marked(difference);
        let shortened = MarkedField { before: excerpt(&whole.before), after: excerpt(&whole.after), name: whole.name };
        part.fields.push(shortened);
    }
    if part.more.is_none() {
        let whole = PartName { id: part_id(WHOLE, reference), offset: 0 };
        part.more = cut_fields(change).next().map(|_| ("Show whole values".into(), whole));
        part.lines = object_links(shown, change);
    }
    Some(part)
}

pub fn whole_values(shown: &Shown, reference: &str) -> Option<ComparedPart> {
    Some(ComparedPart { fields: cut_fields(find(shown, reference)?).collect(), ..ComparedPart::default() })
}

fn cut_fields(change: &ObjectChange) -> impl Iterator<Item = MarkedField> {
    let is_cut = |value: &[Stretch]| excerpt(value) != value;
    change.differences.iter().map(marked).filter(move |field| is_cut(&field.before) || is_cut(&field.after))
}

fn marked(difference: &Difference) -> MarkedField {
    let [old, new] = [&difference.before, &difference.after].map(shown_value);
    let is_set_in_both = !difference.before.is_null() && !difference.after.is_null();
    let [before, after] =
        if is_set_in_both { marks::marked(&old, &new) } else { [marks::unmarked(&old), marks::unmarked(&new)] };
    MarkedField { name: links::plain(difference.path.to_string()), before, after }
}

fn object_links(shown: &Shown, change: &ObjectChange) -> Vec<ComparedLine> {
    let mut lines = Vec::new();
    for located in change.counterpart.into_iter().chain([change.object]) {
        let label = Cell::of(if located.era == Era::Before { "Before" } else { "After" });
        let object = shown.selection.dumps.object(located);
        lines.push(ComparedLine {
            label,
            link: shown.object_link(object.title(), located),
            remark: object.status.clone(),
        });
    }
    lines
}
