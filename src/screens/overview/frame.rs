//! What the frame around every screen shows of the dump.

use rustc_hash::FxHashSet;

use crate::api::route::ScreenName;
use crate::api::view::{FIRST_COMMAND, List, Summary};
use crate::diagnose::Finding;
use crate::kinds;
use crate::link::Dump;
use crate::model::words;
use crate::query::Analysis;
use crate::read::file::{Blame, Status};
use crate::report::sources::{anything_read, problems, title};
use crate::report::verdict::brief;
use crate::screens::cluster;
use crate::screens::list::Lists;

/// The lists whose length the frame shows.
const COUNTED: [List; 7] =
    [List::Services, List::Workloads, List::Nodes, List::Pods, List::Resources, List::Events, List::Files];

const MOST_PROBLEMS: usize = 500;

pub fn summary(analysis: &Analysis, lists: &Lists) -> Summary {
    let dump = &analysis.dump;
    let mut summary = Summary {
        counts: COUNTED.map(|list| (list, lists.count(analysis, list), lists.inferred(analysis, list))).into(),
        empty_screens: Vec::new(),
        captured: dump.captured().unwrap_or(0),
        namespaces: namespaces(dump),
        title: title(dump),
        logs: dump.log_ids().filter(|id| !dump.log(*id).1.origin.range().is_empty()).count(),
        active: analysis.findings.iter().filter(|finding| finding.is_fault()).count(),
        health: brief(analysis).health,
        anything_read: anything_read(dump),
        is_pasted: is_pasted(dump),
        wanted: wanted(analysis).map(Into::into),
        problems: first_problems(dump),
    };
    summary.empty_screens = empty_screens(analysis, &summary);
    summary
}

/// Those that are no list. A list's own count tells whether it is empty.
fn empty_screens(analysis: &Analysis, summary: &Summary) -> Vec<String> {
    let holds = |kind| analysis.dump.stated(kind).next().is_some();
    let lists_any = |wanted: &[List]| {
        summary.counts.iter().any(|(list, stated, inferred)| wanted.contains(list) && stated + inferred > 0)
    };
    let has_platform = holds(kinds::NODE) || holds(kinds::CLUSTER_OPERATOR);
    let screens = [
        (ScreenName::CLUSTER, has_platform || !cluster::page(analysis, &[]).parts.is_empty()),
        (ScreenName::TIMELINE, has_platform || lists_any(&[List::Events, List::Pods])),
        (ScreenName::LOGS, summary.logs > 0),
        (ScreenName::MAP, lists_any(&[List::Pods, List::Workloads, List::Services])),
    ];
    screens.iter().filter(|(_, is_filled)| !is_filled).map(|(screen, _)| screen.as_str().into()).collect()
}

fn is_pasted(dump: &Dump) -> bool {
    dump.files.iter().all(|file| file.is_paste)
}

fn wanted(analysis: &Analysis) -> Option<&'static str> {
    let dump = &analysis.dump;
    let lacks_basics = dump.events.is_empty() || dump.stated(kinds::POD).next().is_none();
    (is_pasted(dump) && lacks_basics && !analysis.findings.iter().any(Finding::is_fault)).then_some(FIRST_COMMAND)
}

fn namespaces(dump: &Dump) -> Vec<String> {
    let distinct: FxHashSet<&str> = dump.objects.iter().map(|object| &*object.namespace).collect();
    let mut names: Vec<String> = distinct.into_iter().filter(|name| !name.is_empty()).map(Into::into).collect();
    names.sort();
    names
}

fn first_problems(dump: &Dump) -> Vec<(String, String)> {
    let was_dropped_by_itself = |path: &str| !path.contains('/');
    let mut problems = problems(dump, &was_dropped_by_itself);
    // Such a file was read, but a full store has lost its text, as its last note says.
    for file in dump.files.iter().filter(|file| file.blame == Blame::Us) {
        if let (Status::Read | Status::Rebuilt, Some(note)) = (file.status, file.notes.last()) {
            problems.push((file.path.clone(), note.text.clone()));
        }
    }
    if problems.len() > MOST_PROBLEMS {
        let more = words::count(problems.drain(MOST_PROBLEMS..).len(), "more file");
        problems.push((format!("and {more}"), "Sources lists them all.".into()));
    }
    problems
}
