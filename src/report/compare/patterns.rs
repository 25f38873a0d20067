//! The patterns of warnings and errors that only the later dump's logs have.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Side;
use crate::kinds::{self, pod};
use crate::link::{LogId, Object};
use crate::logs::level::Level;
use crate::logs::pattern;
use crate::logs::record::Spot;
use crate::model::words;

pub struct NewPattern {
    pub pattern: String,
    pub level: Option<Level>,
    pub count: u64,
    /// The logs that have it, and its first record in each.
    pub examples: Vec<(LogId, Spot)>,
}

#[derive(Default)]
pub struct NewPatterns {
    /// The gravest first, and of those the commonest. `None` unless both dumps have logs.
    pub listed: Option<Vec<NewPattern>>,
    /// Sentences on what could not be told.
    pub caveats: Vec<String>,
}

/// The same for the replicas of a pod.
fn family(side: &Side, object: &Object) -> String {
    format!("{}/{}", object.namespace, side.site.neutral(pod::name_stem(&object.name)))
}

/// The family and the container that wrote a log. Journals and other logs of no pod count as one writer.
fn writer(side: &Side, log: LogId) -> (String, String) {
    let (attached, _) = side.dump.log(log);
    attached.pod.map(|own| (family(side, &side.dump[own]), attached.container.clone())).unwrap_or_default()
}

fn patterns<'a>(side: &Side<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let dump = side.dump;
    dump.log_ids().flat_map(|log| &dump.log(log).1.digest.patterns.listed).map(|counted| &*counted.pattern)
}

pub(super) fn new_in(before: &Side, after: &Side) -> NewPatterns {
    match (before.dump.logs.is_empty(), after.dump.logs.is_empty()) {
        (false, false) => {}
        (true, true) => return NewPatterns::default(),
        _ => return NewPatterns { listed: None, caveats: vec!["Logs are not compared: one dump has none.".into()] },
    }
    // Widened together, a pattern that differs only in a name is the same on both sides.
    let narrow: BTreeSet<&str> = patterns(before).chain(patterns(after)).collect();
    let widened: FxHashMap<&str, String> = narrow.iter().copied().zip(pattern::widen(narrow.iter().copied())).collect();
    let known: FxHashSet<&String> = patterns(before).filter_map(|own| widened.get(own)).collect();
    let (logs, unmatched) = comparable_logs(before, after);
    let mut found = BTreeMap::<&String, NewPattern>::new();
    for log in logs {
        for counted in &after.dump.log(log).1.digest.patterns.listed {
            let Some(wide) = widened.get(&*counted.pattern).filter(|wide| !known.contains(wide)) else { continue };
            let first = || NewPattern { pattern: wide.clone(), level: None, count: 0, examples: Vec::new() };
            let new = found.entry(wide).or_insert_with(first);
            new.level = new.level.max(counted.level);
            new.count += counted.count;
            if new.examples.last().is_none_or(|(last, _)| *last != log) {
                new.examples.push((log, counted.detail.example));
            }
        }
    }
    let mut listed: Vec<NewPattern> = found.into_values().collect();
    listed.sort_by_key(|new| Reverse((new.level, new.count)));
    NewPatterns { listed: Some(listed), caveats: caveats(before, after, unmatched) }
}

/// The later logs with warnings whose writer the earlier dump has a log of, or did not have at all; and how many
/// others there are.
fn comparable_logs(before: &Side, after: &Side) -> (Vec<LogId>, usize) {
    let writers: FxHashSet<_> = before.dump.log_ids().map(|log| writer(before, log)).collect();
    let families: FxHashSet<String> = before.dump.all(kinds::POD).map(|own| family(before, own)).collect();
    let has_news = |log: &LogId| {
        let (attached, log) = after.dump.log(*log);
        !attached.history && !log.digest.patterns.listed.is_empty()
    };
    let (comparable, others): (Vec<LogId>, Vec<LogId>) = after.dump.log_ids().filter(has_news).partition(|log| {
        let writer = writer(after, *log);
        writers.contains(&writer) || (!writer.0.is_empty() && !families.contains(&writer.0))
    });
    (comparable, others.len())
}

fn caveats(before: &Side, after: &Side, unmatched: usize) -> Vec<String> {
    let mut caveats = Vec::new();
    if unmatched > 0 {
        let logs = words::count(unmatched, "log");
        caveats.push(format!("Not searched for new patterns: {logs} that the earlier dump did not collect."));
    }
    let crowded =
        |Side { dump, .. }: &Side| dump.log_ids().filter(|log| dump.log(*log).1.digest.patterns.unlisted > 0).count();
    match crowded(before) + crowded(after) {
        0 => {}
        logs => caveats.push(format!(
            "Only the commonest patterns of {} were kept, so a rare one may be missed, or not be new.",
            words::count(logs, "log")
        )),
    }
    caveats
}
