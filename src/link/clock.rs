//! When each file was captured. Ages count from there, never from today's clock.

use rustc_hash::FxHashMap;

use super::Linker;
use super::anchors::Anchor;
use super::clusters::Clusters;
use super::sources::SourceId;
use crate::model::form::PRINTED;
use crate::model::time::{Age, AgePrinter, MINUTE, Moment, SECOND, Time};
use crate::model::tree::Value;
use crate::read::file::File;

/// Anchors that pin a file's capture this closely know better than the collector's note, which is for the whole run.
const CLOSE_ANCHORING: Time = 2 * MINUTE;

/// How a capture time is known, least sure first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Basis {
    #[default]
    Unknown,
    /// The latest date in the source. The capture was then or later.
    LatestDate,
    /// Worked out from things that have both a date and an age.
    Anchored,
    /// The collector wrote it down.
    Stated,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// What is "now" for the file: its capture, or for history that of the newest source of its cluster.
    pub capture: Option<Moment>,
    pub basis: Basis,
    /// The same number for all files of one cluster.
    pub source: usize,
    pub(super) is_history: bool,
    /// The moment that the file's ages count back from, where that is known.
    printed_at: Option<Moment>,
    age_printer: AgePrinter,
}

impl Clock {
    /// The time of something that had this age in the file. Without a known capture it stays on the relative axis.
    pub fn moment(&self, age: Age) -> Moment {
        let printed_at = self.printed_at.unwrap_or(Moment::exact(0));
        Moment { at: printed_at.at - age.least, slack: printed_at.slack + age.slack(self.age_printer) }
    }

    /// Greater for the clock that tells its capture better.
    pub(super) fn certainty(&self) -> impl Ord + use<> {
        (self.basis, self.capture.map(|moment| (-moment.slack, moment.at)))
    }
}

/// The latest date in an object that cannot lie in the future.
pub fn latest_date(root: Value) -> Option<Time> {
    let status = root.get("status");
    let in_conditions = status.get("conditions").children().flat_map(Value::children);
    let containers = status.get("containerStatuses").children();
    let states = containers.flat_map(|container| [container.get("state"), container.get("lastState")]);
    let in_states = states.flat_map(|state| state.first().children());
    // Dates in UTC sort as text, so only one of the many need be parsed.
    let latest_in_status =
        in_conditions.chain(in_states).filter(|field| is_utc_date(field.text())).max_by_key(|field| field.text());
    let dates = [
        root.at("metadata.creationTimestamp"),
        root.at("spec.renewTime"),
        status.get("startTime"),
        root.get(PRINTED).get("leaseRenewed"),
        latest_in_status.unwrap_or_default(),
    ];
    dates.into_iter().filter_map(Value::time).max()
}

fn is_utc_date(text: &str) -> bool {
    matches!(text.as_bytes(), [b'2', _, _, _, b'-', _, _, b'-', _, _, b'T', .., b'Z'])
}

/// Files that were captured together: the present ones of a cluster, or those of one older source.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Occasion {
    Present { cluster: usize },
    History(SourceId),
}

/// What the files of one occasion tell of its time.
#[derive(Clone, Copy, Default)]
struct Bounds {
    stated: Option<Time>,
    not_before: Option<Time>,
}

/// One for each file.
pub fn clocks(linker: &Linker, clusters: &Clusters, anchors: &[Anchor]) -> Vec<Clock> {
    let sources = &linker.sources;
    let occasion = |file| match sources.of_file(file) {
        Some(source) if clusters.is_history(file) => Occasion::History(source),
        _ => Occasion::Present { cluster: clusters.of_file(file) },
    };
    let printers: Vec<AgePrinter> = linker.files.iter().map(age_printer).collect();
    let anchored = anchored_captures(anchors, &printers);
    let mut bounds = FxHashMap::<Occasion, Bounds>::default();
    for (file, anchored) in anchored.iter().enumerate() {
        let known = bounds.entry(occasion(file)).or_default();
        let closely_anchored = anchored.filter(|moment| moment.slack <= CLOSE_ANCHORING).map(Moment::earliest);
        known.stated = known.stated.max(sources.of_file(file).and_then(|source| sources[source].stated));
        known.not_before = known.not_before.max(sources.latest_dates[file]).max(closely_anchored);
    }
    let bounds_of = |occasion| bounds.get(&occasion).copied().unwrap_or_default();
    let mut clocks = Vec::with_capacity(anchored.len());
    for (file, anchored) in anchored.into_iter().enumerate() {
        let (cluster, is_history) = (clusters.of_file(file), clusters.is_history(file));
        let own = capture(bounds_of(occasion(file)), anchored, sources.latest_dates[file]);
        let now = if is_history { capture(bounds_of(Occasion::Present { cluster }), None, None) } else { own };
        clocks.push(Clock {
            capture: now.moment,
            basis: now.basis,
            source: cluster,
            is_history,
            printed_at: own.moment.filter(|_| own.basis >= Basis::Anchored),
            age_printer: printers[file],
        });
    }
    clocks
}

fn age_printer(file: &File) -> AgePrinter {
    let printed = file.records.iter().flat_map(|record| record.printed().children());
    printed.filter_map(|value| Age::parse(value.text())).map(|age| age.printer).max().unwrap_or_default()
}

#[derive(Clone, Copy)]
struct Capture {
    moment: Option<Moment>,
    basis: Basis,
}

fn capture(bounds: Bounds, anchored: Option<Moment>, latest_date_in_file: Option<Time>) -> Capture {
    if bounds.stated.is_some() && anchored.is_none_or(|anchored| anchored.slack > CLOSE_ANCHORING) {
        return Capture { moment: bounds.stated.max(bounds.not_before).map(Moment::exact), basis: Basis::Stated };
    }
    if let Some(anchored) = anchored {
        // Nothing in a file is later than its capture.
        let earliest = anchored.earliest().max(latest_date_in_file.unwrap_or(0)).min(anchored.at);
        return Capture {
            moment: Some(Moment { at: anchored.at, slack: anchored.at - earliest }),
            basis: Basis::Anchored,
        };
    }
    let basis = if bounds.not_before.is_some() { Basis::LatestDate } else { Basis::Unknown };
    Capture { moment: bounds.not_before.map(Moment::exact), basis }
}

/// For each file, when its anchors say that it was printed.
fn anchored_captures(anchors: &[Anchor], printers: &[AgePrinter]) -> Vec<Option<Moment>> {
    let mut candidates = vec![Vec::new(); printers.len()];
    for anchor in anchors {
        // Dates are cut to the second as well.
        let slack = anchor.age.slack(printers[anchor.file]) + SECOND;
        candidates[anchor.file].push(Moment { at: anchor.date + anchor.age.least + slack, slack });
    }
    candidates.iter().map(|moments| best_overlap(moments)).collect()
}

/// The stretch that the most moments agree on, so that one wrong pairing does not move the clock.
fn best_overlap(moments: &[Moment]) -> Option<Moment> {
    const OPENS: i32 = 1;
    const CLOSES: i32 = -1;
    let mut edges: Vec<(Time, i32)> =
        moments.iter().flat_map(|moment| [(moment.earliest(), OPENS), (moment.at, CLOSES)]).collect();
    edges.sort_unstable();
    let mut agreeing = 0;
    let mut best = None;
    for (&(start, change), &(end, _)) in edges.iter().zip(edges.iter().skip(1)) {
        agreeing += change;
        best = best.max(Some((agreeing, Moment { at: end, slack: end - start })));
    }
    best.map(|(_, moment)| moment)
}
