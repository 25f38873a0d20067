//! A log or a stack trace among other text, with no command above it to say so.

use std::ops::Range;

use super::Leftover;
use super::gleaning::Gleanings;
use crate::kinds;
use crate::logs::level::Level;
use crate::logs::line::{Line as LogLine, Opening};
use crate::model::pattern::pattern;
use crate::read::Reading;
use crate::read::file::{LogName, Naming};
use crate::read::text::transcript::add_log;
use crate::read::text::{Line, is_elision};

/// A log shows a failure where no more than so many records follow an error, or a crash.
const RECORDS_AFTER_ERROR: usize = 2;
const LAST_RECORDS: usize = 12;
/// Or where so many of its last records are errors.
const REPEATED_ERRORS: usize = 3;
/// A failing log that no pod stands beside is the point of a text only where it has one in so many of its lines.
const LINES_PER_LOG_LINE: usize = 8;

/// What a line is in a log, by itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Other,
    /// It starts with a time, as a chat's lines do too.
    Dated,
    Logged,
    /// Of a stack trace.
    Frame,
    Error,
    Crash,
}

fn sort_of(line: &Line) -> Sort {
    let logged = LogLine::parse(line.content().as_bytes());
    let text = String::from_utf8_lossy(logged.content);
    // Java and .NET, Node.js, Python, Ruby and Go.
    let frame = pattern!(
        r#"^(at \S+ ?\(.*\)( ~?\[.*\]| in .*| \{)?$|at (async |new )?\S.*:\d+:\d+\)?( \{)?$|File "[^"]+", line \d+|from \S+:\d+:in "#,
        r"|goroutine \d+ \[|/\S+\.go:\d+( \+0x[0-9a-f]+)?$|\.\.\. \d+ (more|common frames omitted)$)"
    );
    // Language runtimes, and then what runc, the loader, shells and nginx say of a program that cannot run.
    let crash = pattern!(
        r"^(Traceback \(most recent call last\):|panic: \S|fatal error: \S|thread '.*' panicked at |Exception in thread \x22",
        r"|Unhandled [Ee]xception[.:] |(Caused by: )?([a-z]\w*\.)*[A-Z]\w*(Error|Exception)( \[\w+\])?: \S",
        r"|exec \S+: (exec format error|no such file or directory|permission denied|operation not permitted)",
        r"|standard_init_linux\.go:\d+: |\S+: error while loading shared libraries: |nginx: \[emerg\] ",
        r"|(\S*/\S+|(ba|da)?sh|mkdir|chown|chmod|touch|cp): .*: ((command )?not found|Permission denied|No such file or directory",
        r"|Operation not permitted|Read-only file system|[Ee]xec format error)$|Error: ([a-z]+ )?E[A-Z_]{4,}\b|Error: Cannot find module ')"
    );
    // A sentence may start with a level's word too, but not in capitals.
    let is_header =
        logged.date().is_some() || logged.opening == Opening::Header || pattern!(r"^\W?[A-Z]{4,}\b").is_match(&text);
    match logged.level {
        _ if crash.is_match(text.trim_start()) => Sort::Crash,
        _ if frame.is_match(text.trim_start()) => Sort::Frame,
        Some(Level::Fatal) if is_header => Sort::Crash,
        Some(Level::Error) if is_header => Sort::Error,
        Some(_) if is_header => Sort::Logged,
        _ if logged.date().is_some() && names_system_error(&text) => Sort::Error,
        Some(Level::Error | Level::Fatal) if names_system_error(&text) => Sort::Error,
        _ if !logged.program.is_empty() => Sort::Logged,
        _ if logged.date().is_some() => Sort::Dated,
        _ => Sort::Other,
    }
}

/// The C library's and Go's words, as the end of a chain of errors.
fn names_system_error(text: &str) -> bool {
    let error = pattern!(
        r"(?i): (connection refused|no such host|i/o timeout|no route to host|permission denied|no such file or directory",
        r"|address already in use|read-only file system|x509: )"
    );
    error.is_match(text)
}

fn reads_as_error(text: &str) -> bool {
    names_system_error(text) || LogLine::parse(text.as_bytes()).level >= Some(Level::Error)
}

/// Whether a log ends in a crash or in errors.
pub fn shows_failure(log: &[Line]) -> bool {
    let mut records = 0;
    let mut errors = 0;
    for line in log.iter().rev().filter(|line| !line.is_blank()) {
        let sort = sort_of(line);
        // Under a command that asks for a log, a line needs no header to be the log's.
        let is_error = sort == Sort::Error || (sort <= Sort::Dated && reads_as_error(line.content()));
        errors += usize::from(is_error);
        if matches!(sort, Sort::Crash | Sort::Frame)
            || (is_error && records <= RECORDS_AFTER_ERROR)
            || errors == REPEATED_ERRORS
        {
            return true;
        }
        records += usize::from(sort != Sort::Other || line.indent() == 0);
        if records == LAST_RECORDS {
            break;
        }
    }
    false
}

/// Adds the logs among the leftovers to the file, and gives their places.
pub fn read(lines: &[Line], leftovers: &[Leftover], gleanings: &Gleanings, reading: &mut Reading) -> Vec<Range<u64>> {
    let has_pod = reading.file.records.iter().any(|record| record.kind.is(kinds::POD) || record.is_event());
    let filled = lines.iter().filter(|line| !line.is_blank()).count();
    let are_joined = |one: &Leftover, next: &Leftover| {
        lines[one.index + 1..next.index]
            .iter()
            .all(|line| !line.is_fence() && (line.is_blank() || is_elision(line.content())))
    };
    let mut places = Vec::new();
    for run in leftovers.chunk_by(are_joined) {
        let (Some(first), Some(last)) = (run.first(), run.last()) else { continue };
        let run = first.index..last.index + 1;
        let announced = || announced_log(lines, run.clone()).filter(|_| has_pod);
        let Some(log) = by_its_lines(lines, run.clone()).or_else(announced).map(|found| &lines[found]) else {
            continue;
        };
        let (Some(first), Some(last)) = (log.first(), log.last()) else { continue };
        let place = first.range.start..last.range.end;
        let is_explained = gleanings.has_taken(&place);
        let is_all_messages = log.iter().all(|line| line.is_blank() || gleanings.has_taken(&line.range));
        let host = log.iter().map(|line| LogLine::parse(line.content().as_bytes()).host).find(|host| !host.is_empty());
        let is_the_point = log.len() * LINES_PER_LOG_LINE >= filled;
        if (is_all_messages && host.is_none() && !has_pod) || !(has_pod || is_the_point) {
            continue;
        }
        let Some(added) = add_log(LogName::default(), log, reading) else { continue };
        added.clues.shows_failure &= !is_explained;
        if let Some(host) = host {
            added.clues.naming = Naming::Host;
            added.clues.node = String::from_utf8_lossy(host).into_owned();
        } else if is_explained && log.iter().any(is_of_cluster_tool) {
            added.clues.naming = Naming::Nobodys;
        }
        places.push(place);
    }
    places
}

fn is_of_cluster_tool(line: &Line) -> bool {
    pattern!(r"\b(kubelet\w*|pod_workers|kuberuntime_\w+|memcache)\.go:|Cluster operator | - event for ")
        .is_match(&line.text)
}

/// From the first to the last line that only a log has.
fn by_its_lines(lines: &[Line], run: Range<usize>) -> Option<Range<usize>> {
    let sorts: Vec<Sort> = lines[run.clone()].iter().map(sort_of).collect();
    if sorts.iter().all(|sort| *sort <= Sort::Dated) {
        return None;
    }
    let is_fenced =
        lines[..run.start].last().is_some_and(Line::is_fence) && lines.get(run.end).is_some_and(Line::is_fence);
    let first = sorts.iter().position(|sort| *sort > Sort::Other)?;
    let last = sorts.iter().rposition(|sort| *sort > Sort::Other)?;
    if is_fenced && !lines[run.clone()].iter().any(Line::is_blank) {
        return Some(run);
    }
    // An exception stands above its frames, or in Python below the code that the last one quotes.
    let start = run.start + first - usize::from(first > 0 && sorts[first] == Sort::Frame);
    let paragraph = lines[run.start + last + 1..run.end].iter().take_while(|line| !line.is_blank());
    let is_python = lines[run.start + last].content().starts_with("File \"");
    let indented = paragraph.clone().take_while(|line| line.indent() > lines[start].indent()).count();
    Some(start..run.start + last + 1 + (indented + usize::from(is_python)).min(paragraph.count()))
}

fn tells_of_output(line: &Line) -> bool {
    pattern!(r"(?i)\b(logs?|prints|printed|crash(es|ing)|exits|dies)\b").is_match(line.content())
}

/// The block or the paragraph after words such as "Its log says:".
fn announced_log(lines: &[Line], run: Range<usize>) -> Option<Range<usize>> {
    let announces = |line: &Line| {
        pattern!(r"(?i)\blog(s|ged)?\b[^.?!]*:\**$|^\W*(pod |container )?logs?\W*$").is_match(line.content())
    };
    let above = lines[..run.start].iter().rposition(|line| !line.is_blank());
    let is_fenced =
        lines[..run.start].last().is_some_and(Line::is_fence) && lines.get(run.end).is_some_and(Line::is_fence);
    if is_fenced && above.is_some_and(|above| announces(&lines[above]) || tells_of_output(&lines[above])) {
        return Some(run);
    }
    let announcement = run.clone().find(|index| announces(&lines[*index]))?;
    let start = (announcement + 1..run.end).find(|index| !lines[*index].is_blank())?;
    Some(start..(start..run.end).find(|index| lines[*index].is_blank()).unwrap_or(run.end))
}
