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
const MARK_WIDTH: f32 = 0.06;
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

    /// `None` where it lies outside the strip.
    fn mark(&self, time: Time, object: &Object, text: impl FnOnce() -> String) -> Option<Beginning> {
        let at = Some(self.position(time) as f32).filter(|at| (0.0..=1.0).contains(at))?;
        Some(Beginning {
            at,
            time,
            text: text(),
            key: self.analysis.key(Item::Object(object.id)),
            ..Beginning::default()
        })
    }
}

pub fn of(analysis: &Analysis, axis: &Axis, namespace: &str, groups: &Groups) -> Strip {
    let Some(&end) = axis.captures.last() else { return Strip::default() };
    let frame = Frame { analysis, namespace, end, placer: &axis.placer(axis.whole()) };
    let [faults, notes, over] = groups;
    let lesser = [notes, over].into_iter().flat_map(|group| findings(&frame, group)).collect();
    let rows = [
        ("Changes", changes(&frame)),
        ("Pods created", if analysis.dump.events.is_empty() { creations(&frame) } else { Vec::new() }),
        ("Faults began", findings(&frame, faults)),
        (if faults.is_empty() { "Findings began" } else { "Other findings" }, lesser),
    ];
    let drawn = rows.into_iter().filter(|(_, marks)| !marks.is_empty());
    Strip {
        axis: axis.clone(),
        beginnings: drawn.map(|(title, marks)| (title.into(), spaced(marks))).collect(),
        events: rates::of_events(&frame),
        log_errors: rates::of_log_errors(&frame),
    }
}

/// Updates of the cluster, and rollouts of a revision other than a workload's first.
fn changes(frame: &Frame) -> Vec<Beginning> {
    let dump = &frame.analysis.dump;
    let cluster = Cluster::main(dump);
    let mut marks = Vec::new();
    for release in cluster.releases() {
        let Some((started, version)) = release.started.zip(cluster.version) else { continue };
        let noun = if release.is_installation { "Installation of" } else { "Update to" };
        marks.extend(frame.mark(started, version, || format!("{noun} {}", release.version)));
    }
    let is_revised =
        |object: &&Object| object.kind.is_workload() && !object.is(kinds::REPLICA_SET) && frame.holds(object);
    for workload in dump.objects.iter().filter(is_revised) {
        for revision in change::revisions(dump, workload) {
            if let Some(began) = revision.began.filter(|_| revision.number > 1) {
                let text = || format!("Revision {} of {}", revision.number, workload.title());
                marks.extend(frame.mark(began.middle(), workload, text));
            }
        }
    }
    marks
}

fn creations(frame: &Frame) -> Vec<Beginning> {
    let dump = &frame.analysis.dump;
    let pods = dump.stated(kinds::POD).filter(|pod| frame.holds(pod));
    pods.filter_map(|pod| frame.mark(dump.created(pod)?.middle(), pod, || pod.title())).collect()
}

/// A fault has the number of its row. What began before the strip stands at its edge.
fn findings(frame: &Frame, group: &[usize]) -> Vec<Beginning> {
    let analysis = frame.analysis;
    let mark = |index: &usize| {
        let finding = &analysis.findings[*index];
        let time = finding.since?.middle();
        let at = frame.position(time) as f32;
        let label = if finding.is_fault() { format!("#{}", index + 1) } else { String::new() };
        let early = if at < 0.0 { " (before this strip)" } else { "" };
        let text = format!("{label} {}: {}{early}", analysis.dump[finding.subject].title(), finding.name());
        Some(Beginning {
            at: at.clamp(0.0, 1.0),
            time,
            health: finding.health(),
            label,
            text: text.trim_start().into(),
            finding: Some(*index),
            key: analysis.key(Item::Object(finding.subject)),
        })
    };
    group.iter().filter_map(mark).collect()
}

/// Joins the marks that would overlap. Each run stands where it begins, and opens whichever of it came first in `marks`.
fn spaced(marks: Vec<Beginning>) -> Vec<Beginning> {
    let mut runs: Vec<Vec<(usize, Beginning)>> = Vec::new();
    for (rank, mark) in marks.into_iter().enumerate().sorted_by_key(|(_, mark)| mark.time) {
        match runs.last_mut() {
            Some(run) if run.first().is_some_and(|(_, first)| mark.at - first.at < MARK_WIDTH) => {
                run.push((rank, mark))
            }
            _ => runs.push(vec![(rank, mark)]),
        }
    }
    runs.into_iter().filter_map(joined).collect()
}

fn joined(mut run: Vec<(usize, Beginning)>) -> Option<Beginning> {
    let (at, time) = run.first().map(|(_, first)| (first.at, first.time))?;
    run.sort_by_key(|(rank, _)| *rank);
    let mut text = run.iter().take(MOST_LINES).map(|(_, mark)| &mark.text).join("\n");
    if run.len() > MOST_LINES {
        text += &format!("\nand {} more", words::grouped((run.len() - MOST_LINES) as u64));
    }
    let count = run.len();
    let (_, foremost) = run.into_iter().next()?;
    let label = match (count, foremost.label.as_str()) {
        (1, label) => label.into(),
        (_, "") => format!("×{count}"),
        (_, label) => format!("{label} +{}", count - 1),
    };
    Some(Beginning { at, time, label, text, ..foremost })
}
