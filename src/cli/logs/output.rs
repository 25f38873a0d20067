//! Prints lines and patterns, as text or as one JSON object a line.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::LogFormat;
use crate::cli::format::wants_colour;
use crate::logs::level::Level;
use crate::logs::pattern::{Counted, Patterns};
use crate::model::time::{self, Time};
use crate::model::words;
use crate::privacy::redact::Redactor;
use crate::query::log_stream::{PatternSummary, Stream, StreamLine};
use crate::report::escape;

/// How many of a pattern's sources are named in text. The rest are counted.
const NAMED_SOURCES: usize = 3;
const TIME_WIDTH: usize = "2006-01-02T15:04:05.000Z".len();
const LEVEL_WIDTH: usize = "warning".len();

#[derive(Serialize)]
struct JsonLine<'a> {
    time: Option<String>,
    level: Option<Level>,
    pod: Option<Cow<'a, str>>,
    container: Option<Cow<'a, str>>,
    previous: bool,
    node: Option<Cow<'a, str>>,
    file: Cow<'a, str>,
    line: u64,
    text: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted_bytes: Option<u64>,
    pattern: Cow<'a, str>,
}

#[derive(Serialize)]
struct JsonPattern<'a> {
    pattern: Cow<'a, str>,
    level: Option<Level>,
    count: u64,
    first: Option<String>,
    last: Option<String>,
    sources: Vec<String>,
}

pub struct Printer<'a> {
    stream: &'a Stream,
    format: LogFormat,
    has_colour: bool,
    redactor: Option<Redactor>,
    /// Paths and names come again on each line, and are redacted once.
    redacted_names: BTreeMap<String, String>,
    /// The listed pattern for each pattern of a single record.
    listed_patterns: FxHashMap<Box<str>, String>,
    out: &'a mut dyn Write,
}

fn format_time(time: Option<Time>) -> Option<String> {
    time.map(time::format_exactly)
}

fn pod_reference(namespace: &str, pod: &str) -> String {
    format!("Pod/{namespace}/{pod}")
}

/// Tabs indent stack traces, and harm no terminal.
fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b'\t' | b' '..=b'~')) {
        return text.into();
    }
    text.split('\t').map(escape::printable).join("\t").into()
}

impl<'a> Printer<'a> {
    pub(super) fn new(
        stream: &'a Stream,
        format: LogFormat,
        redactor: Option<Redactor>,
        out: &'a mut dyn Write,
    ) -> Self {
        Self {
            stream,
            format,
            has_colour: wants_colour(),
            redactor,
            redacted_names: BTreeMap::new(),
            listed_patterns: FxHashMap::default(),
            out,
        }
    }

    /// Makes each line's `pattern` the one under which `--patterns` lists it.
    pub fn learn_patterns(&mut self, patterns: Patterns<PatternSummary>) {
        for counted in patterns.listed {
            let listed = self.text(&counted.pattern).into_owned();
            self.listed_patterns.extend(counted.detail.members.into_iter().map(|member| (member, listed.clone())));
        }
    }

    fn text<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        self.redactor.as_mut().map_or(text.into(), |redactor| redactor.text(text).into())
    }

    fn name<'t>(&mut self, name: &'t str) -> Cow<'t, str> {
        let Some(redactor) = &mut self.redactor else { return name.into() };
        self.redacted_names.entry(name.into()).or_insert_with(|| redactor.text(name)).clone().into()
    }

    fn known_name<'t>(&mut self, name: &'t str) -> Option<Cow<'t, str>> {
        (!name.is_empty()).then(|| self.name(name))
    }

    fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        writeln!(self.out, "{}", escape::compact_json(value)?)
    }

    pub fn line(&mut self, line: &StreamLine) -> io::Result<()> {
        match self.format {
            LogFormat::Text => self.line_as_text(line),
            LogFormat::Json => self.line_as_json(line),
        }
    }

    fn line_as_json(&mut self, line: &StreamLine) -> io::Result<()> {
        let log = &self.stream.logs[line.log];
        let pod = if line.pod.is_empty() { String::new() } else { pod_reference(&line.namespace, &line.pod) };
        let json = JsonLine {
            time: format_time(line.time),
            level: line.level,
            pod: self.known_name(&pod),
            container: self.known_name(&log.owner.container),
            previous: log.owner.previous,
            node: self.known_name(&line.node),
            file: self.name(&log.path),
            line: line.line,
            text: self.text(&line.text),
            omitted_bytes: Some(line.omitted).filter(|omitted| *omitted > 0),
            pattern: self
                .listed_patterns
                .get(&*line.pattern)
                .cloned()
                .map_or_else(|| self.text(&line.pattern), Cow::Owned),
        };
        self.json(&json)
    }

    fn style(&self, level: Option<Level>) -> Style {
        match level.filter(|_| self.has_colour) {
            Some(Level::Error | Level::Fatal) => AnsiColor::Red.on_default(),
            Some(Level::Warning) => AnsiColor::Yellow.on_default(),
            _ => Style::new(),
        }
    }

    fn line_as_text(&mut self, line: &StreamLine) -> io::Result<()> {
        let owner = &self.stream.logs[line.log].owner;
        let (source, text) = (line.source(self.stream), line.content());
        let time = format_time(line.time).unwrap_or_else(|| "-".into());
        let (level, style) = (line.level.map_or("-", Level::name), self.style(line.level));
        let run = if owner.previous { " (previous)" } else { "" };
        let (source, text) = (self.name(&source), self.text(text));
        write!(
            self.out,
            "{time:TIME_WIDTH$} {style}{level:LEVEL_WIDTH$}{style:#} {}{run}  {}",
            printable(&source),
            printable(&text)
        )?;
        if line.omitted > 0 {
            write!(self.out, "… ({} more)", words::bytes(line.omitted))?;
        }
        writeln!(self.out)
    }

    /// References to pods and nodes, or the paths of logs that belong to neither. The one with most records is first.
    fn sources(&mut self, summary: &PatternSummary) -> Vec<String> {
        let ranked = summary.sources.by_name(|log, node| {
            let log = &self.stream.logs[log];
            Some(match (&*log.owner.pod, node) {
                ("", "") => log.path.clone(),
                ("", node) => format!("Node//{node}"),
                (pod, _) => pod_reference(&log.owner.namespace, pod),
            })
        });
        ranked.into_iter().map(|(source, _)| self.name(&source).into_owned()).collect()
    }

    pub fn pattern(&mut self, counted: &Counted<PatternSummary>) -> io::Result<()> {
        let pattern = JsonPattern {
            pattern: self.text(&counted.pattern),
            level: counted.level,
            count: counted.count,
            first: format_time(counted.detail.first),
            last: format_time(counted.detail.last),
            sources: self.sources(&counted.detail),
        };
        if self.format == LogFormat::Json {
            return self.json(&pattern);
        }
        let (level, style) = (pattern.level.map_or("-", Level::name), self.style(pattern.level));
        writeln!(
            self.out,
            "{:>9} {style}{level:LEVEL_WIDTH$}{style:#} {}",
            words::grouped(pattern.count),
            printable(&pattern.pattern)
        )?;
        let mut sources =
            pattern.sources.iter().take(NAMED_SOURCES).map(|source| source.replacen("Node//", "Node/", 1)).join(", ");
        if pattern.sources.len() > NAMED_SOURCES {
            sources += &format!(" and {} more", pattern.sources.len() - NAMED_SOURCES);
        }
        let span = pattern.first.zip(pattern.last).map(|(first, last)| format!("{first} to {last} "));
        writeln!(self.out, "{:>9} {:LEVEL_WIDTH$} {}in {}", "", "", span.unwrap_or_default(), printable(&sources))
    }
}
