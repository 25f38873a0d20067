//! The line that names a table's columns.

use itertools::Itertools;

use super::words::{Word, words};

/// Column names of two words, which must be known because a collapsed header has one space between all words.
const TWO_WORD_NAMES: [&str; 16] = [
    "LASTSEEN",
    "FIRSTSEEN",
    "NOMINATEDNODE",
    "READINESSGATES",
    "ACCESSMODES",
    "RECLAIMPOLICY",
    "NODESELECTOR",
    "LASTSCHEDULE",
    "CREATEDAT",
    "MINAVAILABLE",
    "MAXUNAVAILABLE",
    "ALLOWEDDISRUPTIONS",
    "TRIGGEREDBY",
    "SYNCSTATUS",
    "HEALTHSTATUS",
    "REFRESHINTERVAL",
];
const STARTS_IN_CAPITALS: [&str; 5] = ["NAME ", "NAMESPACE ", "LAST", "FIRST", "EVENT "];
/// `describe` writes the header of its events in title case.
const STARTS_IN_TITLE_CASE: [&str; 2] = ["Type ", "FirstSeen "];
/// How much of a line, which may hold a whole collapsed table, is searched for a header.
const HEADER_BYTES: usize = 16 * 1024;
/// A line with more names than this is no header.
const MOST_COLUMNS: usize = 200;

#[derive(Clone, Debug)]
pub struct Heading {
    /// In capitals and without spaces.
    pub name: String,
    /// As printed.
    pub title: String,
    /// The character at which it starts.
    pub start: usize,
}

#[derive(Clone, Debug)]
pub struct Header {
    pub(super) headings: Vec<Heading>,
    /// Whether the starts of the headings can be trusted.
    pub(super) is_aligned: bool,
}

impl Header {
    /// For rows whose header was not printed.
    pub(super) fn of(names: &str) -> Self {
        let heading = |name: &str| Heading { name: name.into(), title: name.into(), start: 0 };
        Self { headings: names.split_whitespace().map(heading).collect(), is_aligned: false }
    }

    /// The header at the start of a line, and its length in bytes. Collapsed rows may follow it.
    pub fn parse(line: &str) -> Option<(Self, usize)> {
        let content = line.trim_ascii_start();
        let is_title_case = STARTS_IN_TITLE_CASE.iter().any(|start| content.starts_with(start));
        if !is_title_case && !STARTS_IN_CAPITALS.iter().any(|start| content.starts_with(start)) {
            return None;
        }
        let head = &line[..line.floor_char_boundary(HEADER_BYTES)];
        let mut header = Self { headings: Vec::new(), is_aligned: head.trim_ascii().contains("  ") };
        // A line that is aligned and all in capitals is a header to its end, whatever signs its names hold.
        let is_whole_line = header.is_aligned && !head.contains(char::is_lowercase);
        let mut length = 0;
        for word in words(head) {
            let is_title = is_title_case && !header.has("MESSAGE") && word.text.is_ascii();
            let starts_with_capital = word.text.starts_with(|first: char| first.is_ascii_uppercase());
            if !is_whole_line && !(starts_with_capital && (is_title || is_in_capitals(word.text))) {
                break;
            }
            if header.headings.len() == MOST_COLUMNS {
                return None;
            }
            header.add(word, length);
            length = word.end;
        }
        let names_objects = header.has("NAME") && !is_title_case;
        let has_repeats = !header.names().all_unique();
        if header.headings.len() < 2 || !(names_objects || header.is_of_events()) || (has_repeats && !is_whole_line) {
            return None;
        }
        Some((header, length))
    }

    fn add(&mut self, word: Word, previous_end: usize) {
        let name = column_name(word.text);
        // In old tables of services, a single space also stands between columns.
        let shares_cell =
            self.is_aligned && word.start == previous_end + 1 && !self.has("CLUSTER-IP") && name != "NAME";
        match self.headings.last_mut() {
            Some(last) if shares_cell || TWO_WORD_NAMES.contains(&format!("{}{name}", last.name).as_str()) => {
                last.name.push_str(&name);
                last.title = format!("{} {}", last.title, word.text);
            }
            _ => self.headings.push(Heading { name, title: word.text.into(), start: word.start }),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.headings.iter().map(|heading| heading.name.as_str())
    }

    fn is_of_events(&self) -> bool {
        self.has("REASON") && self.has("MESSAGE") && (self.has("LASTSEEN") || self.has("FROM"))
    }

    /// Whether it bears a mark of kubectl. Other programs, too, print tables with a NAME.
    pub(super) fn is_kubectl_like(&self) -> bool {
        let has_verdict = self.has("MESSAGE") && (self.has("READY") || self.has("STATUS"));
        has_verdict || self.has("AGE") || self.has("CREATEDAT") || self.names().take(2).eq(["NAMESPACE", "NAME"])
    }
}

fn is_in_capitals(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"()%/_-".contains(&byte))
}

/// One spelling for those of all versions.
fn column_name(word: &str) -> String {
    let name = word.to_ascii_uppercase().replace('_', "-");
    match name.as_str() {
        "NODE-SELECTOR" => "NODESELECTOR".into(),
        "CONTAINER(S)" => "CONTAINERS".into(),
        "IMAGE(S)" => "IMAGES".into(),
        _ => name,
    }
}
