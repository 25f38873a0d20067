//! Splits a row into cells: by the header's positions where they hold, else by what each column can contain.

use super::header::Header;
use crate::model::time::{self, Age};

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
}

pub fn words(text: &str) -> Vec<Word<'_>> {
    let mut end = 0;
    let locate = |word| {
        let start = text.len() - text[end..].trim_ascii_start().len();
        end = start + str::len(word);
        Word { text: word, start, end }
    };
    text.split_ascii_whitespace().map(locate).collect()
}

pub struct Cells<'a>(pub Vec<(&'a str, &'a str)>);

impl<'a> Cells<'a> {
    /// A cell as printed, where the table has its column.
    pub fn printed(&self, column: &str) -> Option<&'a str> {
        self.0.iter().find(|cell| cell.0 == column).map(|cell| cell.1)
    }

    /// A cell that holds a value.
    pub fn get(&self, column: &str) -> Option<&'a str> {
        self.printed(column).filter(|text| !matches!(*text, "" | "<none>" | "<unset>"))
    }
}

impl Header {
    pub(super) fn aligned<'a>(&'a self, line: &'a str, kind: &str) -> Option<Cells<'a>> {
        let ascii = line.is_ascii();
        let byte = |column: usize| {
            if ascii {
                column.min(line.len())
            } else {
                line.char_indices().nth(column).map_or(line.len(), |(at, _)| at)
            }
        };
        if !self.spaced || !line[..byte(self.columns.first()?.1)].trim_ascii().is_empty() {
            return None;
        }
        let mut cells = Vec::with_capacity(self.columns.len());
        for (index, (name, column)) in self.columns.iter().enumerate() {
            let (start, end) = (byte(*column), self.columns.get(index + 1).map_or(line.len(), |next| byte(next.1)));
            let text = line[start..end].trim_ascii_end();
            let straddles = end < line.len() && !line[..end].ends_with(' ');
            if straddles || text.starts_with(' ') || !holds(name, text, kind) {
                return None;
            }
            cells.push((name.as_str(), text));
        }
        Some(Cells(cells))
    }

    /// Fits words to the columns, all of them with `whole`, and gives the cells and the number of words used.
    pub(super) fn matched<'a>(
        &'a self,
        text: &'a str,
        words: &[Word],
        kind: &str,
        whole: bool,
    ) -> Option<(Cells<'a>, usize)> {
        let (mut widths, mut steps) = (Vec::new(), 2000);
        self.fit(words, kind, whole, &mut widths, &mut steps).then_some(())?;
        let mut at = 0;
        let cell = |((name, _), width): (&'a (String, usize), usize)| {
            at += width;
            (name.as_str(), if width == 0 { "" } else { &text[words[at - width].start..words[at - 1].end] })
        };
        let cells = self.columns.iter().zip(widths).map(cell).collect();
        Some((Cells(cells), at))
    }

    fn fit(&self, words: &[Word], kind: &str, whole: bool, widths: &mut Vec<usize>, steps: &mut u32) -> bool {
        let Some((name, _)) = self.columns.get(widths.len()) else { return !whole || words.is_empty() };
        for width in
            possible_widths(name, words, kind).unwrap_or_else(|| Vec::from_iter((!words.is_empty()).then_some(1)))
        {
            *steps = steps.saturating_sub(1);
            widths.push(width);
            if *steps > 0 && self.fit(&words[width..], kind, whole, widths, steps) {
                return true;
            }
            widths.pop();
        }
        false
    }
}

/// Whether an aligned cell is what its column can contain.
fn holds(column: &str, text: &str, kind: &str) -> bool {
    let free = matches!(
        column,
        "MESSAGE" | "FROM" | "SOURCE" | "SUBOBJECT" | "SUBOBJECTPATH" | "REQUEST" | "LIMIT" | "SELECTOR"
    );
    if free || (kind == "Event" && matches!(column, "TYPE" | "REASON" | "OBJECT" | "NAMESPACE") && !text.contains("  "))
    {
        return true;
    }
    let words = words(text);
    possible_widths(column, &words, kind).is_none_or(|widths| widths.contains(&words.len()))
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphanumeric())
        && !word.ends_with([':', '.'])
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._:/@".contains(&byte))
}

/// The numbers of words that a cell of this column can take from the start of `words`, likeliest first. `None` for a
/// column that we know nothing about.
fn possible_widths(column: &str, words: &[Word], kind: &str) -> Option<Vec<usize>> {
    let word = |index: usize| words.get(index).map_or("", |word| word.text);
    let (first, none) = (word(0), word(0).starts_with('<') && word(0).ends_with('>'));
    let one = |fits: bool| Vec::from_iter(fits.then_some(1));
    let optional = |fits: bool| [0].into_iter().chain(one(fits && !first.is_empty())).collect();
    let up_to = |most: usize, least: usize| (least..=most.min(words.len())).collect();
    let is_ratio = first.split_once('/').is_some_and(|(ready, all)| is_number(ready) && is_number(all));
    let is_address = none || first.eq_ignore_ascii_case("none") || (first.contains(['.', ':']) && is_name(first));
    Some(match (column, kind) {
        ("NAME", "StorageClass") if word(1) == "(default)" => vec![2],
        ("NAME" | "NODE" | "NOMINATEDNODE", _) => one(is_name(first) || (none && column != "NAME")),
        ("NAMESPACE", "Event") => one(is_name(first)).into_iter().chain([0]).collect(),
        ("NAMESPACE", _) => one(is_name(first) && !first.contains(['/', ':']))
            .into_iter()
            .chain(first.is_empty().then_some(0))
            .collect(),
        ("AGE" | "LASTSEEN" | "FIRSTSEEN" | "LASTSCHEDULE", _) => Vec::from_iter(age_width(words)),
        ("DURATION", "Job") => age_width(words).into_iter().chain([0]).collect(),
        ("READY", "Pod" | "Deployment" | "StatefulSet") => one(is_ratio),
        ("COMPLETIONS", "Job") if word(1) == "of" => vec![3.min(words.len())],
        ("COMPLETIONS", "Job") => one(is_ratio),
        ("RESTARTS", _) if is_number(first) && word(1).starts_with('(') && word(2) == "ago)" => vec![3],
        ("RESTARTS" | "COUNT" | "DESIRED" | "UP-TO-DATE" | "DATA", _)
        | ("CURRENT" | "READY" | "AVAILABLE", "Deployment" | "ReplicaSet" | "DaemonSet") => {
            one(is_number(first) || none)
        }
        ("STATUS", "Pod") => one(first.starts_with(|first: char| first.is_ascii_uppercase())),
        ("STATUS", "Node") => one(["Ready", "NotReady", "Unknown"].iter().any(|status| first.starts_with(status))),
        ("STATUS", "Job") => one(matches!(
            first,
            "Running" | "Complete" | "Failed" | "Suspended" | "Terminating" | "FailureTarget" | "SuccessCriteriaMet"
        )),
        ("STATUS", "Namespace") => one(matches!(first, "Active" | "Terminating")),
        ("STATUS", "PersistentVolumeClaim" | "PersistentVolume") => {
            one(first.starts_with(|first: char| first.is_ascii_uppercase()))
        }
        ("TYPE", "Service") => one(matches!(first, "ClusterIP" | "NodePort" | "LoadBalancer" | "ExternalName")),
        ("TYPE", "Event") => one(matches!(first, "Normal" | "Warning")),
        ("REASON", "Event") => one(first.starts_with(|first: char| first.is_ascii_alphabetic())),
        ("OBJECT", _) => one(first.split_once('/').is_some_and(|(kind, _)| is_name(kind) && !kind.contains(':'))),
        ("IP" | "CLUSTER-IP" | "INTERNAL-IP", _) => {
            one(is_address).into_iter().chain((column == "CLUSTER-IP").then_some(0)).collect()
        }
        ("LABELS" | "SELECTOR" | "NODESELECTOR" | "LABELS-OR-SELECTOR", _) if !matches!(word(1), "in" | "notin") => {
            one(none || first.contains('='))
        }
        ("SELECTOR", _) => up_to(7, 3),
        ("VOLUMEMODE", _) => one(none || matches!(first, "Filesystem" | "Block")),
        ("READINESSGATES", _) => one(none || is_ratio),
        ("SUBOBJECT" | "SUBOBJECTPATH", _) if first == "implicitly" => vec![4.min(words.len())],
        ("SUBOBJECT" | "SUBOBJECTPATH", _) => vec![usize::from(first.starts_with("spec."))],
        ("FROM" | "SOURCE", "Event")
            if !word(1).is_empty() && (first.ends_with(',') || (first.starts_with('{') && !first.ends_with('}'))) =>
        {
            vec![2]
        }
        ("MESSAGE", _) => (words.len().saturating_sub(16)..=words.len()).rev().collect(),
        ("SCHEDULE", _) => [5, 1, 2, 6].into_iter().filter(|width| *width <= words.len()).collect(),
        ("OS-IMAGE" | "DISPLAY", _) => up_to(12, 1),
        ("KERNEL-VERSION", _) => one(none || first.starts_with(|first: char| first.is_ascii_digit())),
        ("CONTAINER-RUNTIME", _) => one(none || first.contains("://")),
        ("REQUEST" | "LIMIT", _) => {
            let is_pair = |pair: &&[Word]| {
                pair[0].text.ends_with(':') && pair[0].text.starts_with("limits.") == (column == "LIMIT")
            };
            vec![2 * words.chunks_exact(2).take_while(is_pair).count()]
        }
        ("ENDPOINTS" | "PORTS" | "HOSTS", _) if word(1) == "+" && word(3) == "more..." => vec![4],
        ("PORTS", "Ingress") if first.ends_with(',') => up_to(2, 2),
        ("ENDPOINTS", _) => one(is_address || first.contains(',')).into_iter().chain([0]).collect(),
        ("CAPACITY", _) => optional(first.starts_with(|first: char| first.is_ascii_digit())),
        ("ACCESSMODES", _) => optional(first.starts_with('R')),
        ("VOLUMEATTRIBUTESCLASS", _) => one(none).into_iter().chain(optional(!none)).collect(),
        ("CLAIM", _) => one(first.contains('/')).into_iter().chain([0]).collect(),
        ("STORAGECLASS", _) => one(!none && !first.is_empty()).into_iter().chain([0]).collect(),
        ("VOLUME" | "ADDRESS" | "REASON" | "PATH" | "TERMINATION" | "REPLACES" | "HOLDER", _) => optional(true),
        _ => return None,
    })
}

/// `5m`, `<unknown>`, `5m (x12 over 1h)`, or a date as old kubectl printed it.
fn age_width(words: &[Word]) -> Option<usize> {
    let first = words.first()?.text;
    if Age::parse(first).is_some() || matches!(first, "<invalid>" | "<unknown>" | "<none>") {
        let repeated = matches!(words, [_, count, over, _, ..] if count.text.starts_with("(x") && over.text == "over");
        return Some(if repeated { 4 } else { 1 });
    }
    let may_be_date = (first.len() == 4 && first.ends_with(',')) || (first.len() >= 10 && first.starts_with("20"));
    let is_date = |width: &usize| {
        words
            .get(..*width)
            .and_then(|words| time::parse(&words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")))
            .is_some()
    };
    may_be_date.then(|| [1, 4, 6].into_iter().find(is_date)).flatten()
}
