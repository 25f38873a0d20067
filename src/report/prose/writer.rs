//! Headings, lists and escaping, as plain text or as Markdown.

use anstyle::Style;

use crate::api::view::Format;
use crate::report::escape::printable;

const MARKDOWN_SIGNS: &str = "\\`*_[]|~$";
const WORD_JOINER: &str = "&#8288;";

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Title = 1,
    Section = 2,
    Entry = 3,
}

/// Text of the dump must pass through [`Self::words`], [`Self::code`] or [`Self::reference`] before it is written.
pub struct Writer {
    format: Format,
    text: String,
}

impl Writer {
    pub fn new(format: Format) -> Self {
        Self { format, text: String::new() }
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn is_markdown(&self) -> bool {
        self.format == Format::Markdown
    }

    pub fn words(&self, text: &str) -> String {
        let text = printable(text);
        if self.is_markdown() { escape_markdown(text.trim_start()) } else { text }
    }

    /// The text as it is, except for a terminal.
    pub fn styled(&self, text: &str, style: Style) -> String {
        if self.format == Format::ColouredText { format!("{style}{text}{style:#}") } else { text.into() }
    }

    pub fn code(&self, text: &str) -> String {
        let text = printable(text);
        if !self.is_markdown() {
            return text;
        }
        let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run + 1);
        let gap = if longest_run > 0 { " " } else { "" };
        format!("{fence}{gap}{text}{gap}{fence}")
    }

    /// A `Kind/namespace/name` for people, who need no empty place for a missing namespace.
    pub fn reference(&self, reference: &str) -> String {
        self.code(&reference.replacen("//", "/", 1))
    }

    pub fn heading(&mut self, level: Heading, title: &str) {
        if !self.text.is_empty() {
            self.line("");
        }
        if self.is_markdown() {
            self.line(&format!("{} {title}\n", "#".repeat(level as usize)));
            return;
        }
        if level == Heading::Entry {
            self.line(title);
        } else {
            self.line(&self.styled(title, Style::new().bold()));
            self.line(&"-".repeat(title.chars().count()));
        }
    }

    pub fn line(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
    }

    /// The text between an entry's heading and its items.
    pub fn entry_text(&mut self, text: &str) {
        self.line(&if self.is_markdown() { format!("{text}\n") } else { format!("  {text}") });
    }

    pub fn item(&mut self, text: &str) {
        let bullet = if self.is_markdown() { "- " } else { "  " };
        self.line(&format!("{bullet}{text}"));
    }

    pub fn inner_item(&mut self, text: &str) {
        self.text += "  ";
        self.item(text);
    }
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    // At the start of a line these would make a list or a heading.
    if text.starts_with(['-', '+', '=']) {
        escaped.push('\\');
    }
    for character in text.chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            // An escaped `@` or `#` still notifies people and links issues on some sites; a joiner after it does not.
            '@' | '#' => escaped += &format!("\\{character}{WORD_JOINER}"),
            _ if MARKDOWN_SIGNS.contains(character) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    // Many sites make a link of a bare address.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}
