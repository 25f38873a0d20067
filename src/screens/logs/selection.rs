//! What a query lets through. Its patterns are those of all the lines, so that choosing one leaves the list as it is.

use std::io;

use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;
use crate::api::axis::Axis;
use crate::api::view::{LogQuery, LogRow};
use crate::kinds;
use crate::link::{Dump, EventId};
use crate::logs::pattern::Patterns;
use crate::model::time::Time;
use crate::query::Analysis;
use crate::query::log_stream::{Filter, Part, PatternSummary, Position, Stream, Survey, Term, Test, language};

/// How much is read before the worker looks at its other questions.
const STEP_BYTES: u64 = 24 << 20;
const BINS: usize = 40 * Survey::BINS_IN_A_STEP;

#[derive(Clone, Copy)]
pub struct PlacedEvent {
    pub position: Position,
    pub time: Time,
    pub id: EventId,
}

pub struct Selection {
    pub query: LogQuery,
    /// What is wrong with the filter.
    pub hint: String,
    /// The indexes of the logs that might have lines, and are left out because they are packed.
    pub packed: Vec<usize>,
    pub whole: Survey,
    pub patterns: Patterns<PatternSummary>,
    /// Without the patterns that are hidden or not chosen. It starts when `whole` is complete.
    narrowed: Option<Survey>,
    /// In order.
    events: Vec<PlacedEvent>,
    /// The rows around those last asked for, and the position of the first.
    pub nearby: (usize, Vec<LogRow>),
}

fn without_patterns(query: &LogQuery) -> LogQuery {
    LogQuery { pattern: String::new(), hidden: Vec::new(), ..query.clone() }
}

impl Selection {
    pub fn new(Subject { analysis, stream }: Subject, query: &LogQuery) -> Self {
        let language::Parsed { mut filter, hint } = language::parse(analysis, &query.scope);
        filter.terms.extend(around(analysis, &query.around).map(Term::from));
        filter.level = filter.level.max(query.level);
        if let Some((from, to)) = query.range {
            filter.since = filter.since.max(Some(from));
            filter.until = Some(filter.until.map_or(to, |until| until.min(to)));
        }
        let mut packed = Vec::new();
        if !query.packed {
            let logs = stream.logs.iter().enumerate();
            packed.extend(logs.filter(|(_, log)| log.is_packed() && filter.may_keep_log(stream, log)).map(|log| log.0));
            filter.terms.push(Term { test: Test::Packed, negated: true });
        }
        let events = if query.events { events(&analysis.dump, &filter) } else { Vec::new() };
        let edges = edges(stream, &filter);
        let mut whole = Survey::new(stream, filter, edges);
        for event in &events {
            whole.add_row(event.position);
        }
        let (query, patterns) = (query.clone(), Patterns::default());
        Self { query, hint, packed, whole, patterns, narrowed: None, events, nearby: Default::default() }
    }

    pub fn serves(&self, query: &LogQuery) -> bool {
        without_patterns(&self.query) == without_patterns(query)
    }

    pub fn choose_patterns(&mut self, query: &LogQuery) {
        if self.query != *query {
            self.query = query.clone();
            self.narrowed = None;
            self.nearby = Default::default();
        }
    }

    fn is_narrowed(&self) -> bool {
        !self.query.pattern.is_empty() || !self.query.hidden.is_empty()
    }

    /// The survey whose lines are the rows, once it has begun.
    pub fn shown(&self) -> Option<&Survey> {
        if self.is_narrowed() { self.narrowed.as_ref() } else { Some(&self.whole) }
    }

    /// Those among the rows. None is of a chosen pattern.
    pub fn events(&self) -> &[PlacedEvent] {
        if self.query.pattern.is_empty() && self.shown().is_some() { &self.events } else { &[] }
    }

    pub fn length(&self) -> u64 {
        self.shown().map_or(0, Survey::lines) + self.events().len() as u64
    }

    pub fn is_complete(&self) -> bool {
        self.shown().is_some_and(Survey::is_complete)
    }

    pub fn complete(&mut self, subject: Subject) -> io::Result<()> {
        while !self.is_complete() {
            self.advance(subject)?;
        }
        Ok(())
    }

    pub fn advance(&mut self, Subject { stream, .. }: Subject) -> io::Result<()> {
        if self.is_complete() {
            return Ok(());
        }
        self.nearby = Default::default();
        if !self.whole.is_complete() {
            self.whole.advance(stream, STEP_BYTES)?;
            self.patterns = self.whole.patterns();
            return Ok(());
        }
        let narrowed = self.narrowed.get_or_insert_with(|| {
            let mut narrowed = self.whole.narrowed(stream, &self.patterns, &self.query.pattern, &self.query.hidden);
            for event in self.events.iter().filter(|_| self.query.pattern.is_empty()) {
                narrowed.add_row(event.position);
            }
            narrowed
        });
        narrowed.advance(stream, STEP_BYTES)
    }
}

/// The test for the lines and events of the chosen object. A node has its journal too, which is of no pod.
fn around(analysis: &Analysis, key: &str) -> Option<Test> {
    let (dump, objects) = (&analysis.dump, analysis.circle(key)?);
    if let Some(node) = analysis.find(key).map(|item| analysis.object(item)).filter(|object| object.is(kinds::NODE)) {
        let name = Regex::new(&format!("^{}$", regex::escape(&node.name))).ok()?;
        return Some(Test::Name(Part::Node, name));
    }
    let mut pods = FxHashMap::<String, FxHashSet<String>>::default();
    for pod in objects.iter().map(|id| &dump[*id]).filter(|object| object.is(kinds::POD)) {
        pods.entry(pod.namespace.to_string()).or_default().insert(pod.name.to_string());
    }
    Some(Test::Objects { pods, objects })
}

/// An event stands at its last time, or at its first where only that is in the range.
fn events(dump: &Dump, filter: &Filter) -> Vec<PlacedEvent> {
    let mut placed = Vec::new();
    for (id, number) in dump.chronology.iter().zip(0..) {
        let event = &dump[*id];
        let dates = [event.last, event.first].into_iter().flatten().filter(|moment| moment.is_dated());
        let time = dates.map(|moment| moment.middle()).find(|time| filter.overlaps(Some(*time), Some(*time)));
        if let Some(time) = time.filter(|_| filter.keeps_event(dump, event)) {
            placed.push(PlacedEvent { position: Position::after(time, number), time, id: *id });
        }
    }
    placed.sort_by_key(|event| event.position);
    placed
}

/// The bins span the range, or else the logs that the filter leaves, with long gaps between them cut short.
fn edges(stream: &Stream, filter: &Filter) -> Vec<Time> {
    let logs = stream.logs.iter().filter(|log| filter.may_keep_log(stream, log));
    let spans: Vec<(Time, Time)> = logs.filter_map(|log| log.span()).collect();
    let start = filter.since.or(spans.iter().map(|span| span.0).min());
    let end = filter.until.or(spans.iter().map(|span| span.1).max());
    let Some((start, end)) = start.zip(end).filter(|(start, end)| start <= end) else { return Vec::new() };
    let is_ranged = filter.since.is_some() && filter.until.is_some();
    let time_at = Axis::new(if is_ranged { vec![(start, end)] } else { spans }).timer((start, end + 1));
    let inner = (1..BINS).map(|bin| time_at(bin as f64 / BINS as f64).clamp(start, end + 1));
    [start].into_iter().chain(inner).chain([end + 1]).collect()
}
