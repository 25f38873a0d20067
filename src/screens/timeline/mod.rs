//! The timeline. Only the lanes in view are drawn, and a lane with many events is drawn by looking up each pixel's
//! events, so the cost follows the screen and not the dump.

mod bars;
mod lanes;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use lanes::Branch;
use rustc_hash::FxHashMap;

use crate::api::axis::Axis;
use crate::api::view::{Bin, Chart, ChartQuery, Lane, Mark, Scope};
use crate::kinds;
use crate::link::{Event, EventId};
use crate::model::health::Health;
use crate::model::time::{Moment, SECOND, Time};
use crate::model::words;
use crate::query::filter::Filter;
use crate::query::{Analysis, Item};

/// The width of one mark, in pixels.
const MARK_WIDTH: usize = 7;
/// Up to this many events in a lane, each is looked at for its span.
const FEW_EVENTS: usize = 80;

/// Events by their last time: normal ones, warnings that are over, and active warnings.
#[derive(Default)]
struct Series([Vec<(Time, EventId)>; 3]);

impl Series {
    fn new<'a>(analysis: &Analysis, events: impl Iterator<Item = &'a Event>) -> Self {
        let mut series = Self::default();
        for event in events {
            let class = if !event.warning {
                0
            } else if analysis.event_health(event).is_bad() {
                2
            } else {
                1
            };
            series.0[class].extend(event.last.map(|last| (last.middle(), event.id)));
        }
        series.0.iter_mut().for_each(|events| events.sort());
        series
    }

    /// The events of each class in each of `count` equal slices of the view.
    fn slices<'a>(
        &'a self,
        axis: &Axis,
        range: (Time, Time),
        count: usize,
    ) -> impl Iterator<Item = [&'a [(Time, EventId)]; 3]> + use<'a> {
        let time_at = axis.timer(range);
        (0..count).map(move |index| {
            let [start, end] = [index, index + 1].map(|edge| time_at(edge as f64 / count as f64));
            self.0.each_ref().map(|events| {
                &events[events.partition_point(|event| event.0 < start)
                    ..events.partition_point(|event| event.0 < end.max(start))]
            })
        })
    }
}

/// What a scope lets through, which is worked out once for it.
struct Selection {
    scope: Scope,
    events: Vec<bool>,
    series: Series,
    trees: [OnceCell<Vec<Branch>>; 2],
    lanes: RefCell<FxHashMap<(String, bool), Rc<Series>>>,
}

#[derive(Default)]
pub struct Timeline {
    axis: OnceCell<Axis>,
    selection: RefCell<Option<Rc<Selection>>>,
}

impl Timeline {
    /// Each source spans its events, or without any the starts of its pods, up to its capture.
    fn axis(&self, analysis: &Analysis) -> &Axis {
        self.axis.get_or_init(|| {
            let dump = &analysis.dump;
            let mut spans = FxHashMap::<(usize, bool), (Time, Time)>::default();
            let widen = |spans: &mut FxHashMap<_, (Time, Time)>, moment: Moment, file: usize| {
                let capture = dump.clocks[file]
                    .capture
                    .filter(|_| moment.is_dated())
                    .map_or(0, |capture| capture.at)
                    .max(moment.at);
                let span = spans.entry((dump.clocks[file].source, moment.is_dated())).or_insert((moment.at, capture));
                *span = (span.0.min(moment.earliest()), span.1.max(capture));
            };
            dump.events
                .iter()
                .for_each(|event| event.last.into_iter().for_each(|last| widen(&mut spans, last, event.file())));
            // One event that has repeated for weeks would squeeze all the others into a corner.
            let reach: FxHashMap<_, _> = spans
                .iter()
                .map(|(source, (start, end))| (*source, start - (end - start).max(3600 * SECOND)))
                .collect();
            for (first, file) in dump.events.iter().filter_map(|event| Some((event.first?, event.file()))) {
                if reach.get(&(dump.clocks[file].source, first.is_dated())).is_some_and(|reach| first.at >= *reach) {
                    widen(&mut spans, first, file);
                }
            }
            let eventless = dump.all(kinds::POD).filter(|pod| {
                [true, false].iter().all(|dated| !reach.contains_key(&(dump.clocks[pod.file].source, *dated)))
            });
            eventless
                .for_each(|pod| dump.created(pod).into_iter().for_each(|created| widen(&mut spans, created, pod.file)));
            Axis::new(spans.into_values().collect())
        })
    }

    fn selection(&self, analysis: &Analysis, scope: &Scope) -> Rc<Selection> {
        let mut kept = self.selection.borrow_mut();
        let fresh = || {
            let (dump, events) = (&analysis.dump, Filter::parse(scope, true).matching_events(analysis));
            let shown = dump.chronology.iter().filter(|id| events[id.0 as usize]);
            let series = Series::new(analysis, shown.map(|id| &dump[*id]));
            Rc::new(Selection {
                scope: scope.clone(),
                events,
                series,
                trees: Default::default(),
                lanes: RefCell::default(),
            })
        };
        let selection = kept.take().filter(|selection| selection.scope == *scope).unwrap_or_else(fresh);
        kept.insert(selection).clone()
    }

    pub fn histogram(&self, analysis: &Analysis, scope: &Scope, bins: usize) -> (Axis, Vec<Bin>) {
        let (axis, selection) = (self.axis(analysis), self.selection(analysis, scope));
        let bin = |[normal, over, active]: [&[_]; 3]| Bin {
            normal: normal.len() as u32,
            over: over.len() as u32,
            active: active.len() as u32,
        };
        (axis.clone(), selection.series.slices(axis, axis.whole(), bins).map(bin).collect())
    }

    pub fn chart(&self, analysis: &Analysis, query: &ChartQuery, offset: usize, limit: usize) -> Chart {
        let (dump, filter, selection) =
            (&analysis.dump, Filter::parse(&query.scope, true), self.selection(analysis, &query.scope));
        let columns = (query.width / MARK_WIDTH).clamp(1, 1000);
        let (axis, histogram) = self.histogram(analysis, &query.scope, columns);
        let range = query.range.filter(|(start, end)| start < end).unwrap_or(axis.whole());
        let tree = selection.trees[usize::from(query.by_node)]
            .get_or_init(|| lanes::tree(analysis, &filter, &selection.events, query.by_node));
        let visible = lanes::visible(tree, &query.toggled);
        let offset = offset.min(visible.len().saturating_sub(1));
        let place = axis.placer(range);
        let lane = |(branch, depth, open): &(&Branch, usize, bool)| {
            let object = branch.object.map(|id| &dump[id]);
            let events = || {
                let members = branch.members(*open).into_iter().flat_map(|id| dump.events_of(&dump[id]));
                members.filter(|event| {
                    selection.events[event.id.0 as usize]
                        && branch.container.as_deref().is_none_or(|name| event.container() == Some(name))
                })
            };
            let series = selection
                .lanes
                .borrow_mut()
                .entry((branch.id.clone(), *open))
                .or_insert_with(|| Rc::new(Series::new(analysis, events())))
                .clone();
            let finding = object
                .filter(|_| branch.container.is_none())
                .and_then(|object| analysis.finding_of(Item::Object(object.id)));
            Lane {
                id: branch.id.clone(),
                key: object.map(|object| analysis.key(Item::Object(object.id))).unwrap_or_default(),
                kind: branch.kind.clone(),
                name: branch.name.clone(),
                depth: *depth,
                open: (!branch.children.is_empty()).then_some(*open),
                health: branch.health,
                inferred: object.is_some_and(|object| object.is_inferred()),
                finding: finding.map(|finding| format!("{}: {}", finding.label(), finding.name())).unwrap_or_default(),
                bars: object
                    .filter(|object| object.is(kinds::POD) || object.is(kinds::NODE))
                    .map(|pod| bars::of(analysis, pod, branch.container.as_deref(), &place))
                    .unwrap_or_default(),
                marks: marks(analysis, &series, &axis, range, columns),
            }
        };
        let lanes = visible.iter().skip(offset).take(limit).map(lane).collect();
        Chart { axis: axis.clone(), range, lanes, offset, length: visible.len(), histogram, hint: filter.hint }
    }
}

fn marks(analysis: &Analysis, series: &Series, axis: &Axis, range: (Time, Time), columns: usize) -> Vec<Mark> {
    let (dump, place) = (&analysis.dump, axis.placer(range));
    let few = series.0.iter().map(Vec::len).sum::<usize>() <= FEW_EVENTS;
    let mark = |classes: [&[(Time, EventId)]; 3]| {
        let events = || classes.iter().rev().flat_map(|events| events.iter().rev()).map(|(_, id)| &dump[*id]);
        let worst = classes.iter().rfind(|events| !events.is_empty())?;
        let event = worst.iter().take(FEW_EVENTS).map(|(_, id)| &dump[*id]).max_by_key(|event| event.count)?;
        let (last, total) = (event.last?, classes.iter().map(|events| events.len()).sum::<usize>());
        let start = event.first.filter(|first| few && event.count > Some(1) && first.is_dated() == last.is_dated());
        let line = |event: &Event| {
            let times = event.repeats(" ", "");
            format!(
                "{}{times}: {}",
                event.reason(),
                words::shorten(event.message(), if total == 1 { 300 } else { 110 })
            )
        };
        let lines = events().take(4).map(line).chain((total > 4).then(|| format!("and {} more", total - 4)));
        Some(Mark {
            from: place(start.map_or(last.earliest(), Moment::middle)) as f32,
            at: place(last.middle()) as f32,
            count: event.count.unwrap_or(1),
            repeated: start.is_some(),
            uncertain: last.slack > 2 * SECOND,
            health: if event.warning { analysis.event_health(event) } else { Health::Unknown },
            text: lines.collect::<Vec<_>>().join("\n"),
            when: analysis.when(last, event.file()),
        })
    };
    // A repeated event that ends past the view's edge may still run through it.
    let beyond = series
        .0
        .iter()
        .filter(|_| few)
        .flatten()
        .filter(|(last, id)| *last >= range.1 && dump[*id].first.is_some_and(|first| first.at < range.1));
    let through = beyond.filter_map(|event| mark([&[], &[], std::slice::from_ref(event)]));
    series.slices(axis, range, columns).filter_map(mark).chain(through).collect()
}
