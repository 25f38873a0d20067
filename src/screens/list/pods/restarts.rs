//! When a pod restarted. A status dates the last one or two restarts of each container, and events may date more. The
//! others are counted, and never drawn.

use itertools::Itertools;

use crate::api::view::{Figure, Piece, Shape};
use crate::kinds::pod::{Container, PodSummary};
use crate::link::{Dump, Event, Object};
use crate::model::health::Health;
use crate::model::time::{self, Age, DAY, MINUTE, Moment, SECOND, Time};
use crate::model::words;
use crate::query::list::Datum;
use crate::query::{Analysis, Item};

pub const HELP: &str = "The line is the pod's life, up to capture at the right. A tick is a restart that the dump \
    dates, and a band is a back-off. All rows share one logarithmic scale, of a week: its middle is about two hours ago.";

/// The scale is even up to the first of these ages, and ends at the second.
const FINEST_AGE: Time = MINUTE;
const OLDEST_AGE: Time = 7 * DAY;

/// An event follows the start that it reports by no more than this.
const EVENT_DELAY: Time = 5 * SECOND;

pub fn count(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::count(analysis.object(item).summary.as_ref().and_then(PodSummary::known_restarts))
}

pub fn over_time(analysis: &Analysis, item: Item) -> Option<Figure> {
    let (dump, pod) = (&analysis.dump, analysis.object(item));
    let stated = pod.summary.as_ref().and_then(PodSummary::known_restarts);
    if stated == Some(0) {
        return Some(Figure { pieces: vec![Piece::new(Shape::Zero, "0")], description: "No restarts".into() });
    }
    let history = History::of(dump, pod, stated);
    let (count, mut description) = match stated {
        Some(count) => (count.to_string(), words::count(count as usize, "restart")),
        None if history.least == 0 && history.back_offs.is_empty() => return None,
        None if history.least == 0 => ("?".into(), "An unknown number of restarts".into()),
        None => (
            format!("≥{}", history.least),
            format!("At least {}, by its events", words::count(history.least, "restart")),
        ),
    };
    description += &history.in_words(stated.map_or(history.least, |count| count as usize));

    let tone = analysis.health(pod).max(Health::Recovered);
    let mut pieces = vec![Piece::new(Shape::Count, count)];
    pieces.extend(dump.age(pod).map(|age| Piece::on_track(Shape::Line, tone, place(age), place(0))));
    pieces.extend(
        history.back_offs.iter().map(|(from, to)| Piece::on_track(Shape::Band, tone, place(*from), place(*to))),
    );
    let ticks = history.ages.iter().map(|age| place(*age)).dedup();
    pieces.extend(ticks.map(|at| Piece::on_track(Shape::Tick, tone, at, at)));
    Some(Figure { pieces, description })
}

/// Where an age lies on the track, in percent.
fn place(age: Time) -> u8 {
    let scaled = |age: Time| (age as f64 / FINEST_AGE as f64).ln_1p();
    (100.0 * (1.0 - scaled(age.clamp(0, OLDEST_AGE)) / scaled(OLDEST_AGE))).round() as u8
}

/// All times are spans before capture.
#[derive(Default)]
struct History {
    /// Of the restarts that have a date, latest first.
    ages: Vec<Time>,
    /// The start and the end of each.
    back_offs: Vec<(Time, Time)>,
    /// The restarts that its events prove.
    least: usize,
}

impl History {
    fn of(dump: &Dump, pod: &Object, stated: Option<i64>) -> Self {
        let mut history = Self::default();
        let of_status = restarts_by_status(dump, pod);
        let ago = |event: &Event, moment: Option<Moment>| Some(dump.ago(moment?, event.file()));
        let mut started = Vec::new();
        for event in dump.events_of(pod) {
            let (first, last) = (ago(event, event.first), ago(event, event.last));
            if is_restart_back_off(event) {
                history.back_offs.extend(first.or(last).zip(last));
            } else if event.reason() == "Started" {
                let container = event.container();
                // Nameless starts may be those of different containers.
                let is_again = container.is_some() && started.contains(&container);
                started.push(container);
                let repeats = if container.is_some() { event.count.unwrap_or(1).max(1) as usize - 1 } else { 0 };
                history.least += repeats + usize::from(is_again);
                let dated = [last.filter(|_| repeats > 0 || is_again), first.filter(|_| repeats > 0 && is_again)];
                let slack = EVENT_DELAY + event.last.map_or(0, |last| last.slack);
                let is_new = |age: &Time| of_status.iter().all(|known| (known - age).abs() > slack);
                history.ages.extend(dated.into_iter().flatten().filter(is_new));
            }
        }
        history.ages.extend(of_status);
        history.ages.sort_unstable();
        // A static pod shares its events with the earlier ones of its name.
        let life = dump.age(pod).unwrap_or(Time::MAX);
        history.back_offs.retain(|(_, end)| *end <= life);
        history.ages.truncate(stated.map_or(usize::MAX, |count| count as usize));
        history
    }

    fn in_words(&self, count: usize) -> String {
        let ages = words::list(self.ages.iter().map(|age| time::age(*age)));
        let mut text = match self.ages.len() {
            0 => ". The dump does not say when.".to_owned(),
            dated if dated >= count => format!(": {ages} before capture."),
            dated => format!(". The dump dates {dated} of them: {ages} before capture."),
        };
        let start = self.back_offs.iter().map(|(start, _)| *start).max();
        let end = self.back_offs.iter().map(|(_, end)| *end).min();
        match start.zip(end).map(|(start, end)| (time::age(start), time::age(end))) {
            Some((start, end)) if start == end => text += &format!(" It backed off {end} before capture."),
            Some((start, end)) => text += &format!(" It backed off between {start} and {end} before capture."),
            None => {}
        }
        text
    }
}

/// The kubelet gives the same reason where it backs off from pulling an image.
fn is_restart_back_off(event: &Event) -> bool {
    event.reason() == "BackOff" && event.message().starts_with("Back-off restarting")
}

/// The starts of the present and the previous run of each container, as far as they were restarts.
fn restarts_by_status(dump: &Dump, pod: &Object) -> Vec<Time> {
    let mut ages = Vec::new();
    for container in Container::all(pod.root()).filter(|container| !container.is_finished_init()) {
        let runs = [container.status.get("state").first(), container.status.get("lastState").first()];
        let starts = runs.into_iter().filter_map(|run| run.get("startedAt").time()).dedup();
        let restarts = starts.take(container.restarts().max(0) as usize);
        ages.extend(restarts.map(|start| dump.ago(Moment::exact(start), pod.file)));
    }
    if ages.is_empty() {
        ages.extend(Age::parse(pod.printed("restartAge").text()).map(|age| age.least));
    }
    ages
}
