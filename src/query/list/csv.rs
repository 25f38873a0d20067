//! A table as CSV for a spreadsheet.

use itertools::Itertools;

use crate::api::view::{Cell, Table};
use crate::model::time;

/// Tells a spreadsheet that the file is UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A spreadsheet runs a cell that starts with one of these, by OWASP's page on CSV injection.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub fn of(table: &Table) -> String {
    let mut csv = String::from(BYTE_ORDER_MARK);
    csv += &line(table.columns.iter().map(|column| column.title.clone()));
    let is_heading = |key: &str| key.is_empty();
    for row in table.rows.iter().filter(|row| !is_heading(&row.key)) {
        csv += &line(row.cells.iter().map(text));
    }
    csv
}

fn text(cell: &Cell) -> String {
    match cell.when {
        Some(when) if when.at > 0 => time::format(when.at),
        Some(when) => format!("{} before capture", time::age(when.ago)),
        None => cell.text.clone(),
    }
}

fn line(texts: impl Iterator<Item = String>) -> String {
    texts.map(|text| field(&text)).join(",") + "\r\n"
}

/// A spreadsheet runs a cell that starts like a formula, and reads `1/2` as a date; an apostrophe keeps both text.
fn field(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(FORMULA_STARTS);
    let guard = if is_formula || is_ratio(text) { "'" } else { "" };
    let harmless = text.replace(steers_the_display, "\u{fffd}");
    format!("\"{guard}{}\"", harmless.replace('"', "\"\""))
}

fn is_ratio(text: &str) -> bool {
    text.split_once('/').is_some_and(|(left, right)| left.parse::<u32>().is_ok() && right.parse::<u32>().is_ok())
}

/// A control character, which a terminal obeys, or one of Unicode's overrides of the writing direction.
fn steers_the_display(letter: char) -> bool {
    let is_override = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    is_override || (letter.is_control() && !matches!(letter, '\t' | '\n' | '\r'))
}
