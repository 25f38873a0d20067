//! What stands around the rows: the patterns, the histogram, the pickers, and what is left out.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Subject;
use super::selection::Selection;
use crate::api::view::{Facet, LogHistogram, LogPattern, LogSurvey, Tone};
use crate::logs::level::Level;
use crate::logs::pattern::{self, Counted};
use crate::model::words;
use crate::query::log_stream::language::exactly;
use crate::query::log_stream::{Owner, PatternSummary, Sources, Survey};

/// The busiest so many are offered in a picker, and named for a pattern.
const FACET_VALUES: usize = 200;
const NAMED_SOURCES: usize = 12;

pub fn of(subject: Subject, selection: &Selection, most_patterns: usize) -> LogSurvey {
    let survey = selection.shown().unwrap_or(&selection.whole);
    let is_hidden =
        |counted: &Counted<_>| selection.query.hidden.iter().any(|own| pattern::covers(own, &counted.pattern));
    let mut listed: Vec<_> = selection.patterns.listed.iter().filter(|counted| !is_hidden(counted)).collect();
    listed.sort_by_key(|counted| Reverse(Tone::from(counted.level)));
    LogSurvey {
        is_complete: selection.is_complete(),
        bytes_read: survey.bytes_read,
        bytes: survey.bytes,
        count: count(selection),
        capture: subject.analysis.dump.captured().unwrap_or_default(),
        histogram: histogram(survey),
        patterns: listed.iter().take(most_patterns).map(|counted| pattern(subject, survey, counted)).collect(),
        more_patterns: listed.len().saturating_sub(most_patterns),
        facets: facets(subject, survey.sources()),
        hint: hint(subject, selection),
        caveat: caveat(subject, selection),
        packed: packed(subject, selection),
    }
}

fn count(selection: &Selection) -> String {
    let lines = selection.shown().map_or(0, Survey::lines);
    let so_far = if selection.is_complete() { "" } else { " so far" };
    let events = if selection.query.events && selection.query.pattern.is_empty() {
        format!(" and {}", words::count(selection.events().len(), "event"))
    } else {
        String::new()
    };
    format!("{}{events}{so_far}", words::count(lines as usize, "line"))
}

fn histogram(survey: &Survey) -> LogHistogram {
    let reaching =
        |least| survey.bins().iter().map(|counts| u32::try_from(counts.reaching(least)).unwrap_or(u32::MAX)).collect();
    LogHistogram {
        edges: survey.edges().to_vec(),
        all: reaching(Level::Debug),
        warnings: reaching(Level::Warning),
        errors: reaching(Level::Error),
    }
}

fn workload<'a>(subject: Subject<'a>, owner: &Owner) -> Option<&'a str> {
    let dump = &subject.analysis.dump;
    Some(&dump.workload(&dump[owner.object?]).name)
}

fn pattern(subject: Subject, survey: &Survey, counted: &Counted<PatternSummary>) -> LogPattern {
    let summary = &counted.detail;
    let logs = &subject.stream.logs;
    let of_journal = |log: usize, node: &str| {
        if node.is_empty() { logs[log].path.rsplit('/').next().unwrap_or_default().to_owned() } else { node.to_owned() }
    };
    let workloads = summary.sources.by_name(|log, node| {
        Some(workload(subject, &logs[log].owner).map_or_else(|| of_journal(log, node), String::from))
    });
    let each = summary.sources.by_name(|log, node| {
        let Owner { namespace, pod, .. } = &logs[log].owner;
        Some(if pod.is_empty() { of_journal(log, node) } else { format!("{namespace}/{pod}") })
    });
    let mut more_sources = each
        .iter()
        .take(NAMED_SOURCES)
        .map(|(name, records)| format!("{} in {name}", words::grouped(*records)))
        .join("\n");
    if each.len() > NAMED_SOURCES {
        more_sources += &format!("\nand {} more", each.len() - NAMED_SOURCES);
    }
    let mut trend = summary.trend.clone();
    trend.resize(survey.bins().len() / Survey::BINS_IN_A_STEP, 0);
    LogPattern {
        text: counted.pattern.to_string(),
        tone: counted.level.into(),
        count: counted.count,
        trend,
        span: summary.first.zip(summary.last),
        sources: match &workloads[..] {
            [(only, _)] if each.len() > 1 => format!("{only}, {}", words::count(each.len(), "pod")),
            [(first, _), rest @ ..] if !rest.is_empty() => format!("{first} and {} more", rest.len()),
            _ => workloads.into_iter().map(|(name, _)| name).collect(),
        },
        more_sources,
    }
}

fn facets(subject: Subject, sources: &Sources) -> Vec<Facet> {
    let owner = |log: usize| &subject.stream.logs[log].owner;
    let known = |name: &str| Some(name.to_owned()).filter(|name| !name.is_empty());
    vec![
        facet("Workload", sources.by_name(|log, _| known(workload(subject, owner(log))?))),
        facet("Pod", sources.by_name(|log, _| known(&owner(log).pod))),
        facet("Node", sources.by_name(|_, node| known(node))),
    ]
}

fn facet(title: &str, values: Vec<(String, u64)>) -> Facet {
    let field = title.to_lowercase();
    let term =
        |(name, records): &(String, u64)| (exactly(&field, name), format!("{name} ({})", words::grouped(*records)));
    let mut terms: Vec<_> = values.iter().take(FACET_VALUES).map(term).collect();
    if values.len() > FACET_VALUES {
        terms.push((String::new(), format!("and {} more: type {field}: in the filter", values.len() - FACET_VALUES)));
    }
    Facet { title: title.into(), terms }
}

fn hint(subject: Subject, selection: &Selection) -> String {
    let omissions = &subject.stream.omissions;
    let Some(first) = omissions.first() else { return selection.hint.clone() };
    let files = words::count(omissions.len(), "file");
    format!("Left out: {files}, such as {}: {}. {}", first.path, first.cause, selection.hint)
}

fn caveat(Subject { stream, .. }: Subject, selection: &Selection) -> String {
    let filter = &selection.whole.filter;
    let mut sentences = Vec::new();
    if filter.since.is_some() || filter.until.is_some() {
        let untimed = stream.logs.iter().filter(|log| log.span().is_none() && filter.may_keep_log(stream, log)).count();
        if untimed > 0 {
            sentences.push(format!("The range leaves out {} without times.", words::count(untimed, "log")));
        }
    }
    if selection.patterns.unlisted > 0 {
        let records = words::count(selection.patterns.unlisted as usize, "record");
        sentences.push(format!("There are too many patterns to list: {records} of rare ones are only in the stream."));
    }
    sentences.join(" ")
}

fn packed(Subject { stream, .. }: Subject, selection: &Selection) -> String {
    if selection.packed.is_empty() {
        return String::new();
    }
    let bytes = words::bytes(selection.packed.iter().map(|log| stream.logs[*log].digest.bytes).sum());
    let logs = words::count(selection.packed.len(), "log");
    format!(
        "The browser's storage is full, so this leaves out {logs} of {bytes}. Reading them takes as long as opening the dump."
    )
}
