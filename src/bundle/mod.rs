//! What a collector's paths tell about a file: whose log it is, which kind it holds, when it was captured.

mod layouts;
mod names;
mod template;

use chrono::NaiveDateTime;
use layouts::{LAYOUTS, LIKELY_LOGS, Layout, VERSIONS};
pub use names::name_files;
use template::{Match, matches};

use crate::kinds::Kind;
use crate::model::pattern::{groups, pattern};
use crate::model::time::{self, Time};
use crate::read::Hint;
use crate::read::file::{Collected, LogName};

pub enum Role {
    Log(LogName),
    Text,
    Clock,
    Version,
    /// Its content decides. Where it holds no objects, it is this log, if any.
    Content(Hint, Option<LogName>),
}

pub struct Placement {
    pub role: Role,
    pub collected: Option<Collected>,
}

fn first<'a>(
    path: &'a str,
    templates: fn(&Layout) -> &'static [&'static str],
) -> Option<(&'static Layout, &'static str, Match<'a>)> {
    LAYOUTS.iter().find_map(|layout| {
        templates(layout).iter().find_map(|template| Some((layout, *template, matches(template, path)?)))
    })
}

fn log_name(template: &str, found: &Match) -> LogName {
    let part = |name| found.get(name).unwrap_or("").to_owned();
    LogName {
        namespace: part("ns"),
        pod: part("pod"),
        container: part("container"),
        previous: template.contains("previous"),
    }
}

pub fn place(path: &str) -> Placement {
    let path = names::without_compression(path);
    let rooted = |root: &str| Collected { root: root.into(), ..Collected::default() };
    let by = |layout: &Layout, root: &str| {
        let captured = date_in_name(root);
        Collected { collector: Some(layout.collector), captured, zone_unknown: captured.is_some(), ..rooted(root) }
    };
    if let Some((layout, template, found)) = first(path, |layout| layout.logs) {
        return Placement { role: Role::Log(log_name(template, &found)), collected: Some(by(layout, found.root)) };
    }
    let marked = first(path, |layout| layout.marks).map(|(layout, _, found)| by(layout, found.root));
    let (role, root) = if let Some((.., found)) = first(path, |layout| layout.clocks) {
        (Role::Clock, Some(found.root))
    } else if let Some(found) = VERSIONS.iter().find_map(|template| matches(template, path)) {
        (Role::Version, Some(found.root))
    } else if first(path, |layout| layout.texts).is_some() {
        (Role::Text, None)
    } else {
        let found = first(path, |layout| layout.kinds).map(|(.., found)| found).unwrap_or_default();
        let hint = Hint {
            kind: found.get("kind").and_then(Kind::from_word),
            namespace: found.get("ns").map(Into::into),
            ..Hint::default()
        };
        let log = LIKELY_LOGS.iter().find_map(|template| Some(log_name(template, &matches(template, path)?)));
        (Role::Content(hint, log), None)
    };
    Placement { role, collected: marked.or(root.map(rooted)) }
}

/// troubleshoot.sh and Insights put the capture time in their names, without a zone.
fn date_in_name(root: &str) -> Option<Time> {
    if !root.contains("support-bundle-2") && !root.contains("insights-2") {
        return None;
    }
    let parts: [&str; 6] = groups(
        pattern!(r"(?:support-bundle|insights)-(\d{4})-?(\d\d)-?(\d\d)[T-]?(\d\d)[_:-]?(\d\d)[_:-]?(\d\d)"),
        root,
    )?;
    time::from_parts(parts.map(|part| part.parse().unwrap_or(0)))
}

impl Placement {
    /// Takes the capture time or the cluster's version from the text of a file with that role.
    pub fn learn(&mut self, text: &str) {
        let Some(collected) = &mut self.collected else { return };
        if matches!(self.role, Role::Version) {
            collected.cluster_version =
                groups(pattern!(r#""gitVersion": *"([^"]{1,80})""#), text).map(|[version]| version.into());
            return;
        }
        let dates = pattern!(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|[+-]\d\d:?\d\d)?")
            .captures_iter(text)
            .filter_map(|found| {
                let zone = found.get(3).map_or("Z", |zone| zone.as_str());
                let zone = if zone.len() == 5 { format!("{}:{}", &zone[..3], &zone[3..]) } else { zone.into() };
                Some((time::parse(&format!("{}T{}{zone}", &found[1], &found[2]))?, found.get(3).is_none()))
            });
        if let Some((captured, zone_unknown)) = dates.max().or_else(|| output_of_date(text)) {
            (collected.captured, collected.zone_unknown) = (Some(captured), zone_unknown);
        }
    }
}

/// `Fri Dec 25 11:58:57 UTC 2026`. A zone's name is not enough to tell its offset, unless it is UTC.
fn output_of_date(text: &str) -> Option<(Time, bool)> {
    let [date, zone, year] = groups(pattern!(r"^\w{3} (\w{3} +\d+ \d\d:\d\d:\d\d(?: [AP]M)?) (\S+) (\d{4})"), text)?;
    let layout = if date.ends_with('M') { "%Y %b %e %I:%M:%S %p" } else { "%Y %b %e %H:%M:%S" };
    let date = NaiveDateTime::parse_from_str(&format!("{year} {date}"), layout).ok()?;
    Some((date.and_utc().timestamp_millis(), !matches!(zone, "UTC" | "GMT")))
}

/// Whether text that holds no objects is a log, by its name or by the times and levels in its lines.
pub fn looks_like_log(path: &str, text: &[u8]) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let logged = pattern!(
        r"\d\d:\d\d:\d\d|\b(INFO|WARN|WARNING|ERROR|FATAL|DEBUG)\b|level.{1,3}(info|warn|error|debug)|^(panic:|Traceback)"
    );
    let text = String::from_utf8_lossy(text);
    let (lines, marked) = text
        .lines()
        .take(100)
        .fold((0, 0), |(lines, marked), line| (lines + 1, marked + usize::from(logged.is_match(line))));
    pattern!(r"(?i)(^|[._-])logs?($|[._-])").is_match(name) || marked * 2 > lines
}
