//! What each file of a small dump shows, so that one which holds no fault still tells something.

use std::cmp::Reverse;

use itertools::Itertools;

use super::contents::capture_of;
use crate::api::view::{Cell, FileStory};
use crate::kinds;
use crate::link::{Dump, Event, Object};
use crate::model::sentence::Sentence;
use crate::model::{time, words};
use crate::query::Analysis;

/// A dump of more files is a bundle, which the Sources screen describes.
const MOST_FILES: usize = 8;
/// So many objects are drawn for the only file, and for one of several. The others are counted.
const SHOWN_ALONE: usize = 16;
const SHOWN_AMONG_OTHERS: usize = 4;

pub fn stories(analysis: &Analysis) -> Vec<FileStory> {
    let files = &analysis.dump.files;
    let telling: Vec<usize> =
        files.iter().positions(|file| !file.records.is_empty() || !file.logs.is_empty()).collect();
    if telling.len() > MOST_FILES {
        return Vec::new();
    }
    let shown = if telling.len() == 1 { SHOWN_ALONE } else { SHOWN_AMONG_OTHERS };
    let story = |file: &usize| {
        let mut story = story(analysis, *file, shown);
        if telling.len() > 1 {
            story.sentences.extend(analysis.dump.clocks.get(*file).and_then(|clock| capture_of(clock, "Captured ")));
        }
        story
    };
    telling.iter().map(story).collect()
}

fn story(analysis: &Analysis, file: usize, shown: usize) -> FileStory {
    let dump = &analysis.dump;
    let is_stated_here = |object: &&Object| object.records.iter().any(|record| record.file as usize == file);
    let mut objects: Vec<&Object> = dump.objects.iter().filter(is_stated_here).collect();
    let events: Vec<&Event> = dump.events.iter().filter(|event| event.file() == file).collect();
    let of_kind = |kind| objects.iter().copied().filter(|object| object.is(kind)).collect::<Vec<_>>();
    let sentences = [
        pods(analysis, &of_kind(kinds::POD)),
        services(dump, &of_kind(kinds::SERVICE)),
        other_kinds(&objects),
        of_events(analysis, &events),
        logs(dump, file),
    ];
    if objects.is_empty() {
        let warned_first = events.iter().sorted_by_key(|event| !event.warning);
        objects = warned_first.map(|event| event.about).unique().map(|id| &dump[id]).collect();
    }
    objects.sort_by_key(|object| Reverse(analysis.health(object)));
    let mut tiles = analysis.tiles(&objects, shown);
    for (tile, object) in tiles.shown.iter_mut().zip(objects) {
        if object.is_inferred() {
            tile.note = format!("inferred, {}", words::count(object.events.len(), "event"));
        } else if object.is(kinds::SERVICE) {
            let ports = object.root().each("spec.ports").filter_map(|port| port.get("port").non_empty());
            tile.note = format!("{} {}", object.at("spec.type").text(), ports.format(", "));
        }
    }
    FileStory {
        name: Cell { link: Some(analysis.file_key(file)), ..Cell::of(&dump.files[file].path) },
        sentences: sentences.into_iter().flatten().map(Sentence::from).collect(),
        objects: tiles,
    }
}

/// `16 services: 15 ClusterIP and 1 LoadBalancer`, or `2 pods, all Running`. There is one trait for each thing.
fn tally<'a>(noun: &str, traits: impl ExactSizeIterator<Item = &'a str>) -> String {
    let total = traits.len();
    let all = words::count(total, noun);
    let mut counted: Vec<(usize, &str)> = traits.filter(|name| !name.is_empty()).sorted().dedup_with_count().collect();
    counted.sort_by_key(|(count, _)| Reverse(*count));
    let share = |(count, name): &(usize, &str)| format!("{} {name}", words::grouped(*count as u64));
    match counted[..] {
        [] => all,
        [(_, name)] if total == 1 => format!("{all}, {name}"),
        [(count, name)] if count == total => format!("{all}, all {name}"),
        _ => format!("{all}: {}", words::list(counted.iter().map(share))),
    }
}

fn pods(analysis: &Analysis, pods: &[&Object]) -> Option<String> {
    pods.first()?;
    let mut sentence = tally("pod", pods.iter().map(|pod| analysis.status(pod)));
    let summaries: Vec<_> = pods.iter().filter_map(|pod| pod.summary.as_ref()).collect();
    if summaries.len() == pods.len() {
        let ready = summaries.iter().filter(|summary| summary.total > 0 && summary.ready == summary.total).count();
        let restarts = summaries.iter().map(|summary| summary.restarts.max(0) as usize).fold(0, usize::saturating_add);
        sentence += &format!(", with {ready} ready and {}", words::count(restarts, "restart"));
    }
    Some(sentence)
}

fn services(dump: &Dump, services: &[&Object]) -> Option<String> {
    let first = services.first()?;
    let types = tally("service", services.iter().map(|service| service.at("spec.type").text()));
    let has_pods = dump.stated(kinds::POD).any(|pod| dump.same_source(pod.file, first.file));
    let caveat = if has_pods { "" } else { ". Their pods are not in this dump, so it cannot tell whether they answer" };
    Some(types + caveat)
}

fn other_kinds(objects: &[&Object]) -> Option<String> {
    let others: Vec<_> = objects.iter().filter(|object| !object.is(kinds::POD) && !object.is(kinds::SERVICE)).collect();
    others.first()?;
    let noun = if others.len() == objects.len() { "object" } else { "other object" };
    Some(tally(noun, others.iter().map(|object| &*object.kind.name)))
}

fn of_events(analysis: &Analysis, events: &[&Event]) -> Option<String> {
    events.first()?;
    let objects = words::count(events.iter().map(|event| event.about).unique().count(), "object");
    let mut sentence = format!("{} on {objects}", words::count(events.len(), "event"));
    let times = events.iter().flat_map(|event| [event.first, event.last]).flatten();
    if let Some((first, last)) = times.minmax().into_option()
        && first.is_dated() == last.is_dated()
        && first.at < last.at
    {
        sentence += &format!(" over {}", time::age(last.at - first.at));
    }
    let warnings: Vec<_> = events.iter().filter(|event| event.warning).collect();
    if warnings.is_empty() {
        return Some(sentence + ", and no warning");
    }
    let mut reasons = tally("warning", warnings.iter().map(|event| event.reason()));
    // The strip counts each repeat.
    let times = warnings.iter().map(|event| event.count.unwrap_or(1).max(1) as usize).fold(0, usize::saturating_add);
    if times > warnings.len() {
        reasons += &format!(", seen {}", words::count(times, "time"));
    }
    let lasting = match warnings.iter().filter(|event| analysis.event_health(event).is_bad()).count() {
        0 => "None of them shows harm at capture".into(),
        count => format!("Harm at capture is seen from {}", words::grouped(count as u64)),
    };
    Some(format!("{sentence}. {reasons}. {lasting}"))
}

fn logs(dump: &Dump, file: usize) -> Option<String> {
    let logs = &dump.files[file].logs;
    logs.first()?;
    let lines = logs.iter().map(|log| log.lines as usize).sum();
    Some(format!("{} of {}", words::count(logs.len(), "log"), words::count(lines, "line")))
}
