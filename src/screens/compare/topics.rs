//! The rows that lead the comparison.

use super::{Shown, links, paging, part_id};
use crate::api::view::{ComparedFold, ComparedPart, ComparedSection, MarkedField};
use crate::model::words;
use crate::report::compare::{Contrast, NOT_THERE, marks};

pub const TOPIC: &str = "topic";
const FIRST_ROWS: usize = 4;

pub fn section(shown: &Shown) -> Option<ComparedSection> {
    let (mut folds, mut same) = (Vec::new(), Vec::new());
    for (topic, contrasts) in shown.selection.topics.iter().filter(|(topic, _)| topic.is_compared) {
        if topic.contrasts.is_empty() {
            same.push(topic.title.to_lowercase());
        } else if !contrasts.is_empty() {
            folds.push(ComparedFold {
                id: part_id(TOPIC, topic.title),
                name: topic.title.into(),
                text: words::count(contrasts.len(), "difference").into(),
                content: rows(shown, topic.title, 0),
                ..ComparedFold::default()
            });
        }
    }
    if folds.is_empty() && same.is_empty() {
        return None;
    }
    Some(ComparedSection {
        title: "At a glance".into(),
        remark: if same.is_empty() { String::new() } else { format!("No difference in {}.", same.join(", ")) },
        content: ComparedPart { folds, ..ComparedPart::default() },
    })
}

pub fn rows(shown: &Shown, title: &str, offset: usize) -> Option<ComparedPart> {
    let (_, contrasts) = shown.selection.topics.iter().find(|(topic, _)| topic.title == title)?;
    let (contrasts, part) = paging::page(contrasts, part_id(TOPIC, title), offset, FIRST_ROWS);
    Some(ComparedPart { fields: contrasts.iter().map(|contrast| row(shown, contrast)).collect(), ..part })
}

fn row(shown: &Shown, contrast: &Contrast) -> MarkedField {
    let [before, after] = match [&contrast.before, &contrast.after] {
        [Some(before), Some(after)] => marks::marked(before, after),
        values => values.map(|value| marks::unmarked(value.as_deref().unwrap_or(NOT_THERE))),
    };
    let name = match contrast.object {
        Some(object) => shown.object_link(contrast.name.clone(), object),
        None => links::plain(contrast.name.clone()),
    };
    MarkedField { name, before, after }
}
