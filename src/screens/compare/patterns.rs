//! The patterns that are new in the later dump's logs.

use super::{Shown, paging, part_id};
use crate::api::view::{Cell, ComparedLine, ComparedPart, ComparedSection, Level, Place};
use crate::model::health::Health;
use crate::model::words;
use crate::report::compare::{Era, NewPattern};

pub const PATTERNS: &str = "patterns";
const FIRST_ROWS: usize = 6;

pub fn section(shown: &Shown) -> Option<ComparedSection> {
    let remark = match shown.selection.patterns.as_ref()?.len() {
        0 => "None among the warnings and errors.".into(),
        count => format!("{} of warnings and errors that the earlier logs lack.", words::count(count, "pattern")),
    };
    Some(ComparedSection { title: "New log patterns".into(), remark, content: rows(shown, 0)? })
}

pub fn rows(shown: &Shown, offset: usize) -> Option<ComparedPart> {
    let (patterns, part) =
        paging::page(shown.selection.patterns.as_ref()?, part_id(PATTERNS, "new"), offset, FIRST_ROWS);
    Some(ComparedPart { lines: patterns.iter().filter_map(|new| line(shown, new)).collect(), ..part })
}

fn line(shown: &Shown, new: &NewPattern) -> Option<ComparedLine> {
    let after = shown.selection.dumps.after;
    let (log, spot) = *new.examples.first()?;
    let place = after.log_place(log);
    let start = place.text.start + spot.offset;
    let others = match new.examples.len() - 1 {
        0 => String::new(),
        others => format!(" and {}", words::count(others, "more log")),
    };
    // A line in a log is no proof that anything is broken now, so it is never red.
    let health = if new.level >= Some(Level::Error) { Health::Degraded } else { Health::Unknown };
    Some(ComparedLine {
        label: Cell::of(new.level.map_or("", Level::name)).with(health),
        link: shown.text_link(new.pattern.clone(), Era::After, Place { focus: Some((start, start + 1)), ..place }),
        remark: format!("{} in {}{others}", words::count(new.count as usize, "time"), after.log_title(log)),
    })
}
