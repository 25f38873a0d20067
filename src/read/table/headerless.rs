//! Rows that lost their header, as `grep` and `--no-headers` leave them.

use std::rc::Rc;

use super::header::Header;
use super::splitter::{Extent, ROW_BYTES, Splitter};
use super::words::{Word, is_age, words};
use super::{HeaderLine, Subject, Table};
use crate::kinds::printed::table::{self, Layout, Recognition};
use crate::kinds::{self, Kind};
use crate::model::pattern::{groups, pattern};
use crate::read::Reading;
use crate::read::text::Line;

/// Every row has an age among this many first words, which spares most other lines the trial of each header.
const WORDS_BEFORE_AGE: usize = 12;
/// A row's name is its first word, or follows its namespace.
const WORDS_UP_TO_NAME: usize = 2;

/// A header that a row may have had.
struct Candidate {
    kind: Rc<Kind>,
    header: Header,
    splitter: Splitter,
    /// Whether the cells alone are enough to tell the kind.
    is_telling: bool,
}

thread_local! {
    static CANDIDATES: Vec<Candidate> = candidates();
}

fn candidates() -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (kind, layout) in table::layouts() {
        for (before, after) in flag_columns(&kind, layout) {
            for wide in [""].iter().chain(layout.wide) {
                let header = Header::of(&format!("{before} {} {wide} {after}", layout.columns));
                let splitter = Splitter::new(&header, &kind);
                let is_telling = layout.recognition == Recognition::Always || !wide.is_empty();
                candidates.push(Candidate { kind: kind.clone(), header, splitter, is_telling });
            }
        }
    }
    candidates
}

/// What `-A` puts before a layout's columns, and `--show-labels` after them.
fn flag_columns(kind: &Kind, layout: &Layout) -> Vec<(&'static str, &'static str)> {
    if kind.is_cluster_scoped() {
        vec![("", ""), ("", "LABELS")]
    } else if layout.columns.starts_with("NAME ") {
        vec![("", ""), ("NAMESPACE", ""), ("", "LABELS"), ("NAMESPACE", "LABELS")]
    } else {
        vec![("", "")]
    }
}

/// Reads such a row, and gives the table that it starts. `name` is what the command line named.
pub fn without_header(line: &Line, name: Option<&str>, reading: &mut Reading) -> Option<Table> {
    if !line.text.split_ascii_whitespace().take(WORDS_BEFORE_AGE).any(is_age) {
        return None;
    }
    let words = words(&line.text[..line.text.floor_char_boundary(ROW_BYTES)]);
    let named = kind_before_name(&words).or_else(|| reading.hint.kind.clone());
    CANDIDATES.with(|candidates| {
        // Kinds that print alike are told apart by their name, so the named kind is tried first.
        let of_named = candidates.iter().filter(|candidate| named.as_ref() == Some(&candidate.kind));
        let telling = candidates.iter().filter(|candidate| candidate.is_telling);
        for candidate in of_named.chain(telling) {
            if candidate.splitter.by_content(&line.text, &words, Extent::All).is_none() {
                continue;
            }
            let subject = candidate.header.has("FROM").then(|| Subject::of_command(&reading.hint, name));
            let kind = candidate.kind.clone();
            let mut table = Table::new(candidate.header.clone(), kind, subject, HeaderLine::Missing, reading);
            if table.read_line(line, reading) {
                return Some(table);
            }
        }
        None
    })
}

/// Reads a row of which someone kept only the first cells, or one of the oldest tables of nodes. Its status must give
/// the kind away.
pub fn shortened(line: &Line, reading: &mut Reading) -> Option<Table> {
    let of_pod = pattern!(
        r"^([a-z0-9-]+ +)?[a-z0-9][a-z0-9./-]* +\d+/\d+ +(?:Init:\S+|Running|Pending|Completed|Error|Evicted|Terminating",
        r"|OOMKilled|ContainerCreating|InvalidImageName|ErrImage\w+|[A-Z]\w+(?:BackOff|Error))( +\d+(?: \(\S+ ago\))?)?$"
    );
    let of_node =
        pattern!(r"^[a-z0-9]+[0-9.-][a-z0-9.-]*( +\S+=\S+)? +(?:Not)?Ready(?:,SchedulingDisabled)?( +\d\w+)?$");
    let of_claim = pattern!(r"^([a-z0-9-]+ +)?[a-z0-9][a-z0-9.-]* +Pending  +[a-z][a-z0-9.-]* +(<unset> +)?\d\w+$");
    let named = |cell: &str, column| if cell.is_empty() { "" } else { column };
    let (kind, columns) = if let Some([namespace, restarts]) = groups(of_pod, line.content()) {
        (kinds::POD, [named(namespace, "NAMESPACE"), "NAME READY STATUS", named(restarts, "RESTARTS"), ""])
    } else if let Some([namespace, attributes]) = groups(of_claim, line.content()) {
        let last = if attributes.is_empty() { "AGE" } else { "VOLUMEATTRIBUTESCLASS AGE" };
        (kinds::PERSISTENT_VOLUME_CLAIM, [named(namespace, "NAMESPACE"), "NAME STATUS", "STORAGECLASS", last])
    } else {
        let [labels, age] = groups(of_node, line.content())?;
        // The Ready of many a custom kind looks the same.
        let is_of_nodes = reading
            .hint
            .kind
            .as_ref()
            .map_or(!labels.is_empty() || line.text.contains("NotReady"), |kind| kind.is(kinds::NODE));
        (is_of_nodes.then_some(kinds::NODE)?, ["NAME", named(labels, "LABELS"), "STATUS", named(age, "AGE")])
    };
    let mut table = Table::new(Header::of(&columns.join(" ")), Kind::of(kind), None, HeaderLine::Missing, reading);
    table.read_line(line, reading).then_some(table)
}

/// The kind in a name such as `replicaset.apps/web-5d`.
fn kind_before_name(words: &[Word]) -> Option<Rc<Kind>> {
    words.iter().take(WORDS_UP_TO_NAME).find_map(|word| Kind::from_word(word.text.split_once('/')?.0))
}
