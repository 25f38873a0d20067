//! `dumpscope logs`.

mod output;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use clap::{Args, ValueEnum};
use itertools::Itertools;
use regex::bytes::Regex;

use self::output::Printer;
use super::{Exit, complain, input};
use crate::bundle::{self, Role};
use crate::link::Dump;
use crate::logs::level::Level;
use crate::model::time::{self, Time};
use crate::model::words;
use crate::privacy::redact::Redactor;
use crate::query::log_stream::{Filter, PageSize, Part, Position, Stream, Term, Test, When};
use crate::read::file::{File, Status};
use crate::report::sources;

/// Each page reads a stretch of every log that goes on through it, so pages are large.
const PAGE: PageSize = PageSize { lines: 100_000, bytes: 32 << 20 };

const HALF_A_YEAR: Time = 180 * time::DAY;

#[derive(Args)]
pub struct Arguments {
    /// Only pods of this namespace, and the lines of journals that name them
    #[arg(short, long)]
    namespace: Option<String>,
    /// Only the pod of this name, and the lines of journals that name it
    #[arg(long)]
    pod: Option<String>,
    /// Only containers of this name
    #[arg(long)]
    container: Option<String>,
    /// Only this node's journals and pods
    #[arg(long)]
    node: Option<String>,
    /// Only the previous runs of containers
    #[arg(long)]
    previous: bool,
    /// From this time on: 2024-10-24T14:30:00Z, '2024-10-24 14:30' in UTC, or 10m before the capture
    #[arg(long, value_name = "TIME", value_parser = When::parse)]
    since: Option<When>,
    /// Up to and including this time
    #[arg(long, value_name = "TIME", value_parser = When::parse)]
    until: Option<When>,
    /// Only this level and worse: debug, info, warning, error or fatal
    #[arg(long, value_parser = parse_level)]
    level: Option<Level>,
    /// Only lines that match this regular expression
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    grep: Option<Regex>,
    /// Print each pattern once, commonest first, in place of the lines
    #[arg(long)]
    patterns: bool,
    /// Replace addresses, host and node names and tokens with stand-ins
    #[arg(long)]
    redact: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: LogFormat,
    /// All paths together make one dump. A plain text file is a log
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

fn parse_level(word: &str) -> Result<Level, String> {
    Level::from_word(word.as_bytes())
        .ok_or_else(|| format!("the levels are {}", Level::ALL.map(Level::name).join(", ")))
}

impl Arguments {
    /// Without the range, which may depend on the logs.
    fn filter(&self) -> Result<Filter, regex::Error> {
        let names = [
            (Part::Namespace, &self.namespace),
            (Part::Pod, &self.pod),
            (Part::Container, &self.container),
            (Part::Node, &self.node),
        ];
        let mut tests = Vec::from_iter(self.grep.clone().map(Test::Text));
        tests.extend(self.previous.then_some(Test::Previous));
        for (part, name) in names {
            if let Some(name) = name {
                tests.push(Test::Name(part, Regex::new(&format!("^{}$", regex::escape(name)))?));
            }
        }
        Ok(Filter { level: self.level, terms: tests.into_iter().map(Term::from).collect(), ..Filter::default() })
    }

    fn is_named(&self, path: &str) -> bool {
        self.paths.iter().any(|named| named.as_os_str() == path)
    }
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> io::Result<Exit> {
    let mut filter = arguments.filter().map_err(io::Error::other)?;
    // A redactor learns names from all objects.
    let is_wanted = |path: &str| arguments.redact || arguments.is_named(path) || !is_beside_the_point(path);
    let engine = input::open_quietly(&arguments.paths, &is_wanted);
    let dump = &engine.analysis.dump;
    let mut stream = engine.log_stream(&|file| arguments.is_named(&file.path));
    complain_of_unread(dump, &stream, arguments);
    if stream.logs.is_empty() && !sources::anything_read(dump) {
        complain(&format!(
            "nothing could be read from {}",
            arguments.paths.iter().map(|path| path.display()).join(", ")
        ));
        return Ok(Exit::NothingRead);
    }
    let has_logs = !dump.logs.is_empty() || !stream.logs.is_empty();
    let logs = std::mem::take(&mut stream.logs);
    stream.logs = logs.into_iter().filter(|log| filter.may_keep_log(&stream, log)).collect();
    assume_missing_years(&mut stream, arguments);
    let stream = &stream;
    let end = dump.captured().filter(|time| *time > 0).or_else(|| last_time(stream)).unwrap_or_default();
    filter.since = arguments.since.map(|since| since.time(end));
    filter.until = arguments.until.map(|until| until.time(end));
    complain_of_untimed(stream, &filter);

    let redactor = arguments.redact.then(|| redactor(dump, stream));
    let mut printer = Printer::new(stream, arguments.format, redactor, out);
    match print(stream, &filter, arguments, &mut printer) {
        Ok(()) => {}
        Err(Failure::Output(error)) => return Err(error),
        Err(Failure::Input(error)) => {
            complain(&format!("{error}."));
            return Ok(Exit::Failure);
        }
    }
    if !has_logs {
        complain("the dump holds no logs");
    }
    Ok(if stream.omissions.is_empty() { Exit::Success } else { Exit::Failure })
}

fn redactor(dump: &Dump, stream: &Stream) -> Redactor {
    let mut redactor = Redactor::new(&[dump]);
    for log in &stream.logs {
        let hosts = log.digest.hosts.lines.keys().map(|host| &**host).sorted();
        // Journals name nodes that the dump may hold no object of. A redactor learns a name from such a phrase.
        for node in hosts.chain([&*log.owner.node]).filter(|node| !node.is_empty()) {
            redactor.text(&format!("node \"{node}\""));
        }
    }
    redactor
}

/// Why printing stopped.
enum Failure {
    Input(io::Error),
    Output(io::Error),
}

fn print(stream: &Stream, filter: &Filter, arguments: &Arguments, printer: &mut Printer) -> Result<(), Failure> {
    if arguments.patterns {
        let patterns = stream.patterns(filter).map_err(Failure::Input)?;
        complain_of_unlisted(patterns.unlisted);
        return patterns.listed.iter().try_for_each(|pattern| printer.pattern(pattern)).map_err(Failure::Output);
    }
    if arguments.format == LogFormat::Json {
        printer.learn_patterns(stream.patterns(filter).map_err(Failure::Input)?);
    }
    let mut from = Position::START;
    loop {
        let page = stream.page(filter, from, PAGE).map_err(Failure::Input)?;
        for line in &page.lines {
            printer.line(line).map_err(Failure::Output)?;
        }
        let Some(next) = page.next else { return Ok(()) };
        from = next;
    }
}

fn complain_of_unlisted(records: u64) {
    if records > 0 {
        complain(&format!(
            "there are too many patterns to list: {} of rare ones are left out, and a count may be too low",
            words::count(records as usize, "record")
        ));
    }
}

/// Whether a file's path shows that it holds objects other than pods and nodes. Reading those would take most of the
/// time, and they tell nothing about a log.
fn is_beside_the_point(path: &str) -> bool {
    let placement = bundle::place(path);
    let Some(collected) = placement.collected.filter(|collected| collected.collector == Some("must-gather")) else {
        return false;
    };
    let inner = path.strip_prefix(&collected.root).unwrap_or(path);
    let is_of_owners = inner.split('/').any(|part| matches!(part, "pods" | "pods.yaml" | "nodes"));
    matches!(placement.role, Role::Content(..)) && inner.ends_with(".yaml") && !is_of_owners
}

fn complain_of_unread(dump: &Dump, stream: &Stream, arguments: &Arguments) {
    // That a file holds no objects is no news where it is shown as a log. That it is damaged still is.
    let is_shown = |file: &File| stream.logs.iter().any(|log| !log.is_listed && log.path == file.path);
    for file in sources::troubled(dump, &|path| arguments.is_named(path)) {
        if file.status != Status::Skipped || !is_shown(file) {
            complain(&format!("{}: {}", file.path, sources::cause(file)));
        }
    }
    for omission in &stream.omissions {
        complain(&format!("{}: Its lines are left out: {}.", omission.path, omission.cause));
    }
}

/// Where nothing in the dump tells a year, the range that was asked for may. Else the date of the files does.
fn assume_missing_years(stream: &mut Stream, arguments: &Arguments) {
    let asked = [arguments.until, arguments.since].into_iter().flatten().find_map(When::date);
    let changed = arguments.paths.iter().filter_map(|path| path.metadata().ok()?.modified().ok()).max();
    let changed = changed.unwrap_or_else(SystemTime::now).duration_since(UNIX_EPOCH).unwrap_or_default();
    // A range may lie anywhere in a log, and the reference must not be before the log's end.
    let reference = asked.map_or(changed.as_millis() as Time, |asked| asked + HALF_A_YEAR);
    let mut assumed = None;
    for log in &mut stream.logs {
        let Some(span) = log.digest.span.filter(|span| log.calendar.time(span.first).is_none()) else { continue };
        log.calendar = log.digest.calendar(Some(reference));
        assumed = assumed.max(log.calendar.time(span.last));
    }
    if let Some(last) = assumed {
        complain(&format!("nothing tells the year of these logs, so they are taken to end at {}", time::format(last)));
    }
}

fn last_time(stream: &Stream) -> Option<Time> {
    stream.logs.iter().filter_map(|log| Some(log.span()?.1)).max()
}

fn complain_of_untimed(stream: &Stream, filter: &Filter) {
    let untimed = stream.logs.iter().filter(|log| log.digest.span.is_none()).count();
    if untimed > 0 && (filter.since.is_some() || filter.until.is_some()) {
        complain(&format!("the range leaves out {} without times", words::count(untimed, "log")));
    }
}
