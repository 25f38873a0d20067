//! The moments at which a workload's revisions began to roll out.

use super::{Viewport, is_rough};
use crate::api::view::RolloutMark;
use crate::diagnose::change::{self, Revision};
use crate::link::Object;
use crate::model::time::Moment;
use crate::model::words;
use crate::query::Analysis;

/// A mark's text has a line for so many fields, and then counts the rest.
const MOST_LINES: usize = 4;
const VALUE_LENGTH: usize = 80;
/// The room that `rev 12` takes before its mark, in pixels.
const LABEL_WIDTH: f32 = 36.0;
/// Rollouts that are closer than this are drawn as the latest of them.
const POLE_WIDTH: f32 = 5.0;

pub struct Rollout {
    began: Moment,
    file: usize,
    number: i64,
    text: String,
}

pub fn of(analysis: &Analysis, workload: &Object) -> Vec<Rollout> {
    let mut rollouts = Vec::new();
    let mut previous = None;
    for revision in &change::revisions(&analysis.dump, workload) {
        if let Some(began) = revision.began {
            let (file, number) = (revision.holder.file, revision.number);
            rollouts.push(Rollout { began, file, number, text: text(previous, revision) });
        }
        previous = Some(revision);
    }
    rollouts
}

fn text(previous: Option<&Revision>, revision: &Revision) -> String {
    let changes = previous.and_then(|previous| change::changes(previous, revision)).unwrap_or_default();
    let value = |value: &Option<String>| words::shorten(value.as_deref().unwrap_or(words::NOT_SET), VALUE_LENGTH);
    let mut text = format!("Rollout of revision {}", revision.number);
    for change in changes.iter().take(MOST_LINES) {
        text += &format!("\n{}: {} → {}", change.name(), value(&change.before), value(&change.after));
    }
    if changes.len() > MOST_LINES {
        text += &format!("\nand {} more", changes.len() - MOST_LINES);
    }
    text
}

pub fn in_view(analysis: &Analysis, rollouts: &[Rollout], viewport: &Viewport) -> Vec<RolloutMark> {
    let (start, end) = viewport.range;
    let mark = |rollout: &Rollout| RolloutMark {
        at: (viewport.position)(rollout.began.middle()) as f32,
        revision: rollout.number,
        is_labelled: false,
        uncertain: is_rough(rollout.began),
        text: rollout.text.clone(),
        when: analysis.when(rollout.began, rollout.file),
    };
    let in_range = rollouts.iter().filter(|rollout| (start..=end).contains(&rollout.began.middle()));
    let mut marks: Vec<RolloutMark> = Vec::new();
    for own in in_range.map(mark) {
        let room = (own.at - marks.last().map_or(0.0, |before| before.at)).abs() * viewport.width;
        match marks.last_mut() {
            Some(before) if room < POLE_WIDTH => {
                before.revision = own.revision;
                before.text = format!("{}\n{}", own.text, before.text);
            }
            _ => marks.push(RolloutMark { is_labelled: room >= LABEL_WIDTH, ..own }),
        }
    }
    marks
}
