//! A table as CSV for a spreadsheet.

use crate::api::view::{Cell, Table};
use crate::model::time;

pub fn of(table: &Table) -> String {
    let text = |cell: &Cell| match cell.when {
        Some(when) if when.at > 0 => time::format(when.at),
        Some(when) => format!("{} before capture", time::age(when.ago)),
        None => cell.text.clone(),
    };
    let line = |fields: Vec<String>| fields.iter().map(|text| field(text)).collect::<Vec<_>>().join(",") + "\r\n";
    let header = line(table.columns.iter().map(|column| column.title.clone()).collect());
    let rows =
        table.rows.iter().filter(|row| !row.key.is_empty()).map(|row| line(row.cells.iter().map(text).collect()));
    // The mark tells a spreadsheet that the file is UTF-8.
    ["\u{feff}".into(), header].into_iter().chain(rows).collect()
}

/// A spreadsheet runs a cell that starts like a formula, and reads `1/2` as a date; an apostrophe keeps both text.
fn field(text: &str) -> String {
    let is_ratio =
        text.split_once('/').is_some_and(|(left, right)| left.parse::<u32>().is_ok() && right.parse::<u32>().is_ok());
    let guard = if is_ratio
        || text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    {
        "'"
    } else {
        ""
    };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}
