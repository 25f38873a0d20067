//! Where a description starts and ends, and which of its lines stand outside the `Key: value` layout.

use crate::kinds::printed::outline::{Row, starts_top_entry};
use crate::model::pattern::pattern;
use crate::read::table::Header;
use crate::read::text::{Line, is_prompt};

/// The most lines that a container's termination message is taken to have. The kubelet keeps 80 of a log.
const MESSAGE_LINES: usize = 200;

const HEADINGS: [&str; 4] = ["Data", "BinaryData", "Resource Quotas", "Resource Limits"];
const HEADING_STARTS: [&str; 6] =
    ["Resource  ", "Resource Used", "No resource", "No LimitRange", "No events", "No volumes"];

/// A line after which a few kinds leave the layout.
pub fn is_heading(text: &str) -> bool {
    let heads_limits = text.starts_with("Type ") && text.contains(" Default Limit ");
    heads_limits || HEADINGS.contains(&text) || HEADING_STARTS.iter().any(|start| text.starts_with(start))
}

pub fn is_name_line(line: &Line) -> bool {
    line.content().starts_with("Name:") && pattern!(r"^Name: +[\w.:@/-]+$").is_match(line.content())
}

pub fn is_events_line(line: &Line, margin: usize) -> bool {
    line.indent() == margin
        && line.content().strip_prefix("Events:").is_some_and(|rest| matches!(rest.trim_ascii(), "" | "<none>"))
}

/// The number of lines before the object's events, or before whatever follows it.
pub fn length(lines: &[Line], margin: usize) -> usize {
    let mut is_in_data = false;
    for (above, line) in lines.iter().skip(1).enumerate() {
        if line.indent() > margin || line.is_blank() {
            continue;
        }
        let index = above + 1;
        let place = Place {
            line,
            below: lines.get(index + 1..).unwrap_or_default(),
            follows_blank: lines.get(above).is_some_and(Line::is_blank),
            margin,
        };
        is_in_data |= line.content() == "Data";
        let is_end = if is_in_data { place.ends_data() } else { place.ends_entries() };
        if is_end {
            return index;
        }
    }
    lines.len()
}

/// A line at the margin, and what surrounds it.
struct Place<'a> {
    line: &'a Line<'a>,
    below: &'a [Line<'a>],
    follows_blank: bool,
    margin: usize,
}

impl Place<'_> {
    /// A config map's values stand at the margin and may look like anything, so it takes more to end them.
    fn ends_data(&self) -> bool {
        let content = self.line.content();
        let precedes_namespace = self.below.first().is_some_and(|next| next.content().starts_with("Namespace:"));
        (self.follows_blank && is_events_line(self.line, self.margin))
            || (precedes_namespace && is_name_line(self.line))
            || (content.starts_with('$') && is_prompt(content))
    }

    fn ends_entries(&self) -> bool {
        let content = self.line.content();
        if is_events_line(self.line, self.margin) || is_name_line(self.line) {
            return true;
        }
        if starts_top_entry(content) {
            return false;
        }
        let is_prose = self.follows_blank && !is_heading(content) && !self.is_in_message();
        is_prose || is_prompt(content) || Header::parse(&self.line.text).is_some()
    }

    /// Whether the line is a part of a container's termination message, which its exit code follows.
    fn is_in_message(&self) -> bool {
        let mut own = self.below.iter().take(MESSAGE_LINES).take_while(|line| !is_name_line(line));
        own.any(|line| line.indent() > self.margin && line.content().starts_with("Exit Code:"))
    }
}

/// kubectl prints the later lines of a termination message at the margin, where they would end the container.
pub fn indent_messages(mut rows: &mut [Row]) {
    while let Some((first, below)) = rows.split_first_mut() {
        if first.indent > 0 && first.text.starts_with("Message:") {
            let length = message_length(below, first.indent);
            for row in below.iter_mut().take(length) {
                row.indent += first.indent + 1;
            }
        }
        rows = below;
    }
}

/// The number of rows between a `Message:` and its `Exit Code:`. Zero where none follows.
fn message_length(below: &[Row], indent: usize) -> usize {
    for (length, row) in below.iter().take(MESSAGE_LINES).enumerate() {
        if row.indent == indent && row.text.starts_with("Exit Code:") {
            return length;
        }
        if row.indent == indent && row.text.starts_with("Message:") {
            break;
        }
    }
    0
}
