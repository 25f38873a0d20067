//! A description as an outline: `Key: value` entries, each with the rows that are indented under it.

use itertools::Itertools;

/// A longer text before a colon is a sentence.
const KEY_BYTES: usize = 60;

/// A line of a description.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub indent: usize,
    pub text: &'a str,
}

impl Row<'_> {
    /// Its text, indented by as much as it stands beyond a margin.
    pub fn text_beyond(&self, margin: usize) -> String {
        " ".repeat(self.indent.saturating_sub(margin)) + self.text
    }
}

/// Rows that hold entries at one level. A row that is less indented continues a value of several lines.
#[derive(Clone, Copy, Default)]
pub struct Section<'a> {
    pub rows: &'a [Row<'a>],
    is_top: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub body: Section<'a>,
}

fn key_and_value(text: &str) -> Option<(&str, &str)> {
    match text.split_once(": ") {
        Some((key, value)) => Some((key, value.trim_ascii())),
        None => Some((text.strip_suffix(':')?, "")),
    }
}

/// Whether a row at the margin starts an entry. The later lines of a value may stand there too.
pub fn starts_top_entry(text: &str) -> bool {
    let Some((key, _)) = key_and_value(text) else { return false };
    key.len() < KEY_BYTES
        && key.starts_with(|first: char| first.is_ascii_uppercase())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -()/".contains(&byte))
}

pub fn is_nothing(value: &str) -> bool {
    matches!(value, "" | "<none>" | "<unset>" | "<nil>")
}

impl<'a> Section<'a> {
    pub fn top(rows: &'a [Row<'a>]) -> Self {
        Self { rows, is_top: true }
    }

    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        let level = self.filled_rows().next().map_or(0, |row| row.indent);
        let starts_entry = move |row: &Row| {
            row.indent == level
                && if self.is_top { starts_top_entry(row.text) } else { key_and_value(row.text).is_some() }
        };
        let split_at_entry =
            move |rows: &'a [Row<'a>]| rows.split_at(rows.iter().position(starts_entry).unwrap_or(rows.len()));
        let (_, mut rest) = split_at_entry(self.rows);
        std::iter::from_fn(move || {
            let (first, below) = rest.split_first()?;
            let (body, after) = split_at_entry(below);
            rest = after;
            let (key, value) = key_and_value(first.text)?;
            Some(Entry { key, value, body: Section { rows: body, is_top: false } })
        })
    }

    pub fn get(self, key: &str) -> Option<Entry<'a>> {
        self.entries().find(|entry| entry.key == key)
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// An entry's value, unless it stands for nothing.
    pub fn value(self, key: &str) -> Option<&'a str> {
        self.get(key)?.non_empty()
    }

    pub fn section(self, key: &str) -> Self {
        self.get(key).unwrap_or_default().body
    }

    pub fn filled_rows(self) -> impl Iterator<Item = &'a Row<'a>> + Clone {
        self.rows.iter().filter(|row| !row.text.is_empty())
    }

    pub fn lines(self) -> impl Iterator<Item = &'a str> {
        self.filled_rows().map(|row| row.text)
    }

    /// The rows of a small table, without its header and the dashes under it.
    pub fn table_lines(self) -> impl Iterator<Item = &'a str> {
        self.lines().skip(1).filter(|line| !line.starts_with("--"))
    }

    /// The same rows, as words.
    pub fn table(self) -> impl Iterator<Item = Vec<&'a str>> {
        self.table_lines().map(|line| line.split_ascii_whitespace().collect())
    }
}

impl<'a> Entry<'a> {
    pub fn non_empty(self) -> Option<&'a str> {
        Some(self.value).filter(|value| !is_nothing(value))
    }

    /// The value and the lines under it, one item a line.
    pub fn lines(self) -> impl Iterator<Item = &'a str> {
        self.non_empty().into_iter().chain(self.body.lines())
    }

    /// The value and the lines under it as one text, with their own indentation.
    pub fn text(self) -> String {
        let margin = self.body.filled_rows().map(|row| row.indent).min().unwrap_or(0);
        let first = (!self.value.is_empty()).then(|| self.value.to_owned());
        let below = self.body.rows.iter().map(|row| row.text_beyond(margin));
        first.into_iter().chain(below).join("\n").trim_end().into()
    }
}
