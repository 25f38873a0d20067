//! The incident along one axis of time: what changed, when each fault began, and how loud it got.

use itertools::Itertools;

use super::{Groups, rates};
use crate::api::axis::Axis;
use crate::api::view::{Beginning, Strip};
use crate::cluster::Cluster;
use crate::diagnose::change;
use crate::kinds;
use crate::link::Object;
use crate::model::time::Time;
use crate::model::words;
use crate::query::{Analysis, Item};

/// Marks that are closer than this share of the strip become one.
const MARK_WIDTH: f64 = 0.065;
/// A mark's text has a line for so many things, and then counts the rest.
const MOST_LINES: usize = 6;

/// The part of the dump that the strip shows.
pub struct Frame<'a> {
    pub analysis: &'a Analysis,
    /// Empty for all.
    pub namespace: &'a str,
    /// The last capture.
    pub end: Time,
    placer: &'a dyn Fn(Time) -> f64,
}

impl Frame<'_> {
    pub fn position(&self, time: Time) -> f64 {
        (self.placer)(time)
    }

    pub fn holds(&self, object: &Object) -> bool {
        self.namespace.is_empty() || *object.namespace == *self.namespace
    }

    /// Those that lie on the strip, earliest first.
    fn in_order<'m>(&self, mut starts: Vec<Start<'m>>) -> Vec<Start<'m>> {
        starts.retain(|start| (0.0..=1.0).contains(&self.position(start.time)));
        starts.sort_by_key(|start| start.time);
        starts
    }
}

/// Something that began. Only the few that a mark names are put into words.
struct Start<'a> {
    time: Time,
    object: &'a Object,
    what: What<'a>,
}

#[derive(Clone, Copy)]
enum What<'a> {
    Installation(&'a str),
    Update(&'a str),
    Revision(i64),
    Creation,
    /// By its index.
    Finding(usize),
}

pub fn of(analysis: &Analysis, axis: &Axis, namespace: &str, groups: &Groups) -> Strip {
    let Some(&end) = axis.captures.last() else { return Strip::default() };
    let frame = Frame { analysis, namespace, end, placer: &axis.placer(axis.whole()) };
    let [faults, notes, over] = groups;
    let lesser = [notes, over].into_iter().flat_map(|group| findings(analysis, group)).collect();
    let rows = [
        ("Changes", changes(&frame)),
        ("Pods created", if analysis.dump.events.is_empty() { creations(&frame) } else { Vec::new() }),
        ("Faults began", findings(analysis, faults)),
        (if faults.is_empty() { "Findings began" } else { "Other findings" }, lesser),
    ];
    let drawn = rows.into_iter().filter(|(_, marks)| !marks.is_empty());
    Strip {
        axis: axis.clone(),
        beginnings: drawn.map(|(title, marks)| (title.into(), spaced(&frame, marks))).collect(),
        events: rates::of_events(&frame),
        log_errors: rates::of_log_errors(&frame),
    }
}

/// Updates of the cluster, and rollouts of a revision other than a workload's first.
fn changes<'a>(frame: &Frame<'a>) -> Vec<Start<'a>> {
    let dump = &frame.analysis.dump;
    let cluster = Cluster::main(dump);
    let mut starts = Vec::new();
    for release in cluster.releases() {
        let Some((time, object)) = release.started.zip(cluster.version) else { continue };
        let what = if release.is_installation { What::Installation } else { What::Update };
        starts.push(Start { time, object, what: what(release.version) });
    }
    let is_revised =
        |object: &&Object| object.kind.is_workload() && !object.is(kinds::REPLICA_SET) && frame.holds(object);
    for object in dump.objects.iter().filter(is_revised) {
        for revision in change::revisions(dump, object) {
            if let Some(began) = revision.began.filter(|_| revision.number > 1) {
                starts.push(Start { time: began.middle(), object, what: What::Revision(revision.number) });
            }
        }
    }
    frame.in_order(starts)
}

fn creations<'a>(frame: &Frame<'a>) -> Vec<Start<'a>> {
    let dump = &frame.analysis.dump;
    let creation = |object| Some(Start { time: dump.created(object)?.middle(), object, what: What::Creation });
    frame.in_order(dump.stated(kinds::POD).filter(|pod| frame.holds(pod)).filter_map(creation).collect())
}

/// Best first. What began before the strip stands at its edge.
fn findings<'a>(analysis: &'a Analysis, group: &[usize]) -> Vec<Start<'a>> {
    let start = |index: &usize| {
        let finding = &analysis.findings[*index];
        let object = &analysis.dump[finding.subject];
        Some(Start { time: finding.since?.middle(), object, what: What::Finding(*index) })
    };
    group.iter().filter_map(start).collect()
}

/// Each start joins the nearest mark that it would overlap, so a mark stands at the very time of the one that it names.
fn spaced(frame: &Frame, starts: Vec<Start>) -> Vec<Beginning> {
    let mut runs: Vec<(f64, Vec<Start>)> = Vec::new();
    for start in starts {
        let at = frame.position(start.time).clamp(0.0, 1.0);
        let near = runs.iter_mut().filter(|(other, _)| (other - at).abs() < MARK_WIDTH);
        match near.min_by(|(one, _), (other, _)| (one - at).abs().total_cmp(&(other - at).abs())) {
            Some((_, run)) => run.push(start),
            None => runs.push((at, vec![start])),
        }
    }
    runs.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    runs.iter().filter_map(|(at, run)| mark(frame, *at, run)).collect()
}

fn mark(frame: &Frame, at: f64, run: &[Start]) -> Option<Beginning> {
    let (analysis, (first, others)) = (frame.analysis, run.split_first()?);
    let mut text = run.iter().take(MOST_LINES).map(|start| in_words(frame, start)).join("\n");
    if run.len() > MOST_LINES {
        text += &format!("\nand {} more", words::grouped((run.len() - MOST_LINES) as u64));
    }
    let finding = if let What::Finding(index) = first.what { Some(index) } else { None };
    let label = match (finding.and_then(|index| number(analysis, index)), others.len()) {
        (number, 0) => number.unwrap_or_default(),
        (Some(number), more) => format!("{number} +{more}"),
        (None, _) => format!("×{}", run.len()),
    };
    Some(Beginning {
        at: at as f32,
        time: first.time,
        health: finding.map(|index| analysis.findings[index].health()).unwrap_or_default(),
        label,
        text,
        finding,
        key: analysis.key(Item::Object(first.object.id)),
    })
}

/// A fault has the number of its row.
fn number(analysis: &Analysis, index: usize) -> Option<String> {
    analysis.findings[index].is_fault().then(|| format!("#{}", index + 1))
}

fn in_words(frame: &Frame, start: &Start) -> String {
    let title = start.object.title();
    match start.what {
        What::Installation(version) => format!("Installation of {version}"),
        What::Update(version) => format!("Update to {version}"),
        What::Revision(number) => format!("Revision {number} of {title}"),
        What::Creation => title,
        What::Finding(index) => {
            let number = number(frame.analysis, index).map(|number| number + " ").unwrap_or_default();
            let early = if frame.position(start.time) < 0.0 { ", before this strip" } else { "" };
            format!("{number}{title}: {}{early}", frame.analysis.findings[index].name())
        }
    }
}
