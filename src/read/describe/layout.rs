//! The indented `Key: value` layout that `describe` prints for every kind.

/// The most lines that a container's termination message is taken to have.
pub const MESSAGE_LINES: usize = 200;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub indent: usize,
    pub text: &'a str,
}

/// Rows that hold entries at one level. A row that is less indented continues a value of several lines.
#[derive(Clone, Copy, Default)]
pub struct Section<'a> {
    pub rows: &'a [Row<'a>],
    top: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub body: Section<'a>,
}

fn split(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(": ").or_else(|| Some((text.strip_suffix(':')?, "")))?;
    Some((key, value.trim_ascii()))
}

pub fn is_top_key(text: &str) -> bool {
    let is_key = |key: &str| {
        key.starts_with(|first: char| first.is_ascii_uppercase())
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -()".contains(&byte))
    };
    split(text).is_some_and(|(key, _)| is_key(key) && key.len() < 60)
}

/// A line after which a few kinds leave the layout.
pub fn is_heading(text: &str) -> bool {
    matches!(text, "Data" | "BinaryData" | "Resource Quotas" | "Resource Limits")
        || ["Resource  ", "Resource Used", "No resource", "No LimitRange", "No events", "No volumes"]
            .iter()
            .any(|start| text.starts_with(start))
}

/// kubectl prints the later lines of a termination message at the margin, where they would end the container.
pub fn indent_messages(rows: &mut [Row]) {
    for at in 0..rows.len() {
        let Row { indent, text } = rows[at];
        if indent > 0 && text.starts_with("Message:") {
            let ends = |row: &Row| {
                row.indent == indent && (row.text.starts_with("Exit Code:") || row.text.starts_with("Message:"))
            };
            let length = rows[at + 1..]
                .iter()
                .take(MESSAGE_LINES)
                .position(ends)
                .filter(|length| rows[at + 1 + length].text.starts_with("Exit"));
            rows[at + 1..][..length.unwrap_or(0)].iter_mut().for_each(|row| row.indent += indent + 1);
        }
    }
}

impl<'a> Section<'a> {
    pub fn top(rows: &'a [Row<'a>]) -> Self {
        Self { rows, top: true }
    }

    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        let level = self.rows.iter().find(|row| !row.text.is_empty()).map_or(0, |row| row.indent);
        let starts = move |row: &Row| {
            row.indent == level && if self.top { is_top_key(row.text) } else { split(row.text).is_some() }
        };
        let mut rest = &self.rows[self.rows.iter().position(starts).unwrap_or(self.rows.len())..];
        std::iter::from_fn(move || {
            let (first, after) = rest.split_first()?;
            let (body, after) = after.split_at(after.iter().position(starts).unwrap_or(after.len()));
            rest = after;
            let (key, value) = split(first.text)?;
            Some(Entry { key, value, body: Section { rows: body, top: false } })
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

    pub fn lines(self) -> impl Iterator<Item = &'a str> {
        self.rows.iter().map(|row| row.text).filter(|text| !text.is_empty())
    }

    /// The rows of a small table, as words, without its header and the dashes under it.
    pub fn table(self) -> impl Iterator<Item = Vec<&'a str>> {
        self.lines().skip(1).filter(|line| !line.starts_with("--")).map(|line| line.split_ascii_whitespace().collect())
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
        let margin = self.body.rows.iter().filter(|row| !row.text.is_empty()).map(|row| row.indent).min().unwrap_or(0);
        let below = self.body.rows.iter().map(|row| " ".repeat(row.indent.saturating_sub(margin)) + row.text);
        Some(self.value.to_owned())
            .filter(|value| !value.is_empty())
            .into_iter()
            .chain(below)
            .collect::<Vec<_>>()
            .join("\n")
            .trim_end()
            .into()
    }
}

pub fn is_nothing(value: &str) -> bool {
    matches!(value, "" | "<none>" | "<unset>" | "<nil>")
}
