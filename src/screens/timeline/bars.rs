//! The bars of a lane: how long each state lasted, and how bad that is at capture.

use super::states::{self, Change, State};
use super::{Viewport, is_rough};
use crate::api::view::{Bar, When};
use crate::cluster::Cluster;
use crate::cluster::history::{self, History};
use crate::kinds::pod::Container;
use crate::link::Object;
use crate::model::health::Health;
use crate::model::time::{MINUTE, Moment, Time};
use crate::query::Analysis;

/// After running this long, the kubelet too takes a container's earlier crashes to be over.
const RECOVERY: Time = 10 * MINUTE;

/// A back-off lasts five minutes at most, and the kubelet may hold a repeated event back for five more. After a longer
/// silence, it is over.
const LONGEST_SILENT_BACK_OFF: Time = 10 * MINUTE;

/// A bar in time, before it is fitted to the view.
pub struct Period {
    state: &'static str,
    start: When,
    from: Time,
    to: Time,
    health: Health,
    uncertain: bool,
}

#[derive(Clone, Copy)]
enum End {
    /// The next state began.
    Change(Moment),
    Capture(Time),
    /// It ended then or later, and the dump does not tell when.
    LastSeen(Moment),
}

/// The periods of a pod or a node, or of one container.
pub fn periods(analysis: &Analysis, object: &Object, container: Option<&str>) -> Vec<Period> {
    let changes = states::changes(&analysis.dump, object, container);
    let is_long_run =
        |pair: &[Change]| pair[0].state == State::Running && pair[1].at.middle() - pair[0].at.middle() >= RECOVERY;
    let last_recovery = changes.windows(2).rposition(is_long_run).unwrap_or(0);
    let at_capture = analysis.health(object);
    let mut periods = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        let end = end_of(analysis, object, change, changes.get(index + 1));
        let (to, uncertain_end) = match end {
            End::Change(next) => (next.middle(), is_rough(next)),
            End::Capture(capture) => (capture, object.is_inferred()),
            End::LastSeen(seen) if seen.middle() <= change.at.middle() => continue,
            End::LastSeen(seen) => (seen.middle(), true),
        };
        // Only the trouble that lasts until capture can be red.
        let trouble = if index >= last_recovery { at_capture } else { Health::Recovered };
        let health = match change.state {
            State::Running => Health::Healthy,
            State::Terminated => Health::Done,
            State::BackOff | State::Failed | State::NotReady => trouble.max(Health::Recovered),
            _ if trouble.is_bad() && matches!(end, End::Capture(_)) => trouble,
            _ => Health::Unknown,
        };
        periods.push(Period {
            state: change.state.name(),
            start: analysis.when(change.at, object.file),
            from: change.at.middle(),
            to,
            health,
            uncertain: is_rough(change.at) || uncertain_end,
        });
    }
    periods
}

pub fn of_operator(analysis: &Analysis, operator: &Object, history: &History) -> Vec<Period> {
    let capture = Cluster::main(&analysis.dump).now(operator.file).unwrap_or(0);
    let period = |history::Period { state, from, to, health }| {
        let start = analysis.when(Moment::exact(from), operator.file);
        Period { state: state.name(), start, from, to, health, uncertain: false }
    };
    history::periods(history, capture).into_iter().map(period).collect()
}

fn end_of(analysis: &Analysis, object: &Object, change: &Change, next: Option<&Change>) -> End {
    let is_gone = !analysis.is_present(object) || (object.is_inferred() && change.state == State::Terminated);
    let end = match next {
        Some(next) => End::Change(next.at),
        None if is_gone => End::LastSeen(last_sign_of(analysis, object, change)),
        None if change.at.is_dated() => End::Capture(analysis.dump.clocks[object.file].capture.map_or(0, |at| at.at)),
        None => End::Capture(0),
    };
    let until = match end {
        End::Capture(_) if is_waiting(object) => return end,
        End::Capture(time) => time,
        End::Change(moment) | End::LastSeen(moment) => moment.earliest(),
    };
    if change.state == State::BackOff && until - change.last_seen.at > LONGEST_SILENT_BACK_OFF {
        return End::LastSeen(change.last_seen);
    }
    end
}

/// Whether a pod's own status says that it still waits to start a container. A table's row has only the reason.
fn is_waiting(pod: &Object) -> bool {
    pod.status.ends_with("BackOff") || Container::all(pod.root()).any(|own| own.status.at("state.waiting").exists())
}

/// The latest time at which an object that is gone is known to have been there.
fn last_sign_of(analysis: &Analysis, object: &Object, change: &Change) -> Moment {
    let dump = &analysis.dump;
    let events = dump.events_of(object).filter_map(|event| event.last);
    let older_bundle =
        dump.files[object.file].collected.as_ref().filter(|_| !object.is_inferred() && dump.is_history(object.file));
    let collected = older_bundle.and_then(|bundle| bundle.captured).map(Moment::exact);
    let signs = events.chain(collected).filter(|sign| sign.is_dated() == change.at.is_dated());
    signs.fold(change.last_seen, Moment::max)
}

/// Fits periods to the view. Of more than it has columns, those that end in the column of the one before are left out.
pub fn in_view(periods: &[Period], viewport: &Viewport) -> Vec<Bar> {
    let is_crowded = periods.len() > viewport.columns;
    let column_of = |position: f32| (position * viewport.columns as f32) as usize;
    let mut bars: Vec<Bar> = Vec::new();
    for period in periods {
        let from = (viewport.position)(period.from) as f32;
        let to = (viewport.position)(period.to) as f32;
        let is_covered = is_crowded && bars.last().is_some_and(|last| column_of(last.to) == column_of(to));
        if to < 0.0 || from > 1.0 || is_covered {
            continue;
        }
        bars.push(Bar {
            from: from.max(0.0),
            to: to.min(1.0),
            state: period.state.into(),
            health: period.health,
            uncertain: period.uncertain,
            start: period.start,
        });
    }
    bars
}
