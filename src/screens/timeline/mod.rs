//! The timeline. Only the lanes in view are drawn, and a lane with many events is drawn by looking up each column's
//! events, so the cost follows the screen and not the dump.

mod axis;
mod bars;
mod errors;
mod lanes;
mod marks;
mod rollouts;
mod series;
mod states;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use bars::Period;
use errors::Errors;
use lanes::{Arrangement, Branch, Subject, Visible};
use rustc_hash::{FxHashMap, FxHashSet};
use series::{Series, Slice};

use crate::api::axis::Axis;
use crate::api::view::{Chart, ChartQuery, Lane, LaneOf, Scope};
use crate::cluster::history::{self, Histories};
use crate::kinds;
use crate::link::{Event, Object, ObjectId};
use crate::model::time::{Moment, SECOND, Time};
use crate::query::filter::{Equations, Filter};
use crate::query::{Analysis, Item};

/// The width of one bar of a histogram, in pixels.
const COLUMN_WIDTH: usize = 7;
/// More than the widest screen has.
const MOST_COLUMNS: usize = 1000;

/// A time that may be off by more than this is drawn as uncertain.
const SMALL_SLACK: Time = 2 * SECOND;

fn is_rough(moment: Moment) -> bool {
    moment.slack > SMALL_SLACK
}

/// The part of the axis that is on screen.
struct Viewport<'a> {
    axis: &'a Axis,
    range: (Time, Time),
    columns: usize,
    /// In pixels.
    width: f32,
    /// Where a time lies, from 0 to 1 across the view.
    position: &'a dyn Fn(Time) -> f64,
}

/// The timeline of one dump, with what has been worked out for it.
#[derive(Default)]
pub struct Timeline {
    axis: OnceCell<Axis>,
    last_selection: RefCell<Option<Rc<Selection>>>,
}

impl Timeline {
    pub fn axis(&self, analysis: &Analysis) -> &Axis {
        self.axis.get_or_init(|| axis::of(&analysis.dump))
    }

    pub fn chart(&self, analysis: &Analysis, query: &ChartQuery, offset: usize, limit: usize) -> Chart {
        let columns = (query.width / COLUMN_WIDTH).clamp(1, MOST_COLUMNS);
        let axis = self.axis(analysis);
        let range = query.range.filter(|(start, end)| start < end).unwrap_or(axis.whole());
        let position = axis.placer(range);
        let width = query.width.clamp(1, MOST_COLUMNS * COLUMN_WIDTH) as f32;
        let viewport = Viewport { axis, range, columns, width, position: &position };

        let selection = self.selection(analysis, query);
        let arrangement = if query.by_node { Arrangement::ByNode } else { Arrangement::ByNamespace };
        let visible = lanes::visible(analysis, selection.tree(analysis, arrangement), &query.toggled);
        let offset = offset.min(visible.len().saturating_sub(1));
        let draw = |lane: &Visible| draw(analysis, lane, &selection.content(analysis, arrangement, lane), &viewport);
        Chart {
            axis: axis.clone(),
            range,
            lanes: visible.iter().skip(offset).take(limit).map(draw).collect(),
            offset,
            length: visible.len(),
            sought: analysis.find(&query.lane).and_then(|item| lanes::position(&visible, analysis.object(item).id)),
            histogram: selection.series.slices(axis, axis.whole(), columns).map(Slice::bin).collect(),
            hint: selection.filter.hint.clone(),
        }
    }

    fn selection(&self, analysis: &Analysis, query: &ChartQuery) -> Rc<Selection> {
        let mut last = self.last_selection.borrow_mut();
        last.take_if(|last| last.scope != query.scope || last.around != query.around);
        last.get_or_insert_with(|| Rc::new(Selection::new(analysis, query))).clone()
    }
}

/// What a scope lets through, which is worked out once for it.
struct Selection {
    scope: Scope,
    around: String,
    /// What belongs to the chosen object, where there is one.
    circle: Option<FxHashSet<ObjectId>>,
    filter: Filter,
    /// For each event of the dump, whether it is let through.
    matching_events: Vec<bool>,
    series: Series,
    by_namespace: OnceCell<Vec<Branch>>,
    by_node: OnceCell<Vec<Branch>>,
    histories: OnceCell<Histories>,
    contents: RefCell<FxHashMap<LaneState, Rc<LaneContent>>>,
}

#[derive(PartialEq, Eq, Hash)]
struct LaneState {
    subject: Subject,
    arrangement: Arrangement,
    open: bool,
}

/// What a lane shows, whatever the range in view.
struct LaneContent {
    series: Series,
    periods: Vec<Period>,
    rollouts: Vec<rollouts::Rollout>,
    errors: Errors,
}

impl Selection {
    fn new(analysis: &Analysis, ChartQuery { scope, around, .. }: &ChartQuery) -> Self {
        let dump = &analysis.dump;
        let filter = Filter::parse(scope, Equations::AreLabelSelectors);
        let circle = analysis.circle(around);
        let mut matching_events = filter.matching_events(analysis);
        if let Some(circle) = &circle {
            for (event, matches) in dump.events.iter().zip(&mut matching_events) {
                *matches &= circle.contains(&event.about);
            }
        }
        let events = dump.chronology.iter().filter(|id| matching_events[id.0 as usize]).map(|id| &dump[*id]);
        Self {
            scope: scope.clone(),
            around: around.clone(),
            circle,
            series: Series::new(analysis, events),
            filter,
            matching_events,
            by_namespace: OnceCell::new(),
            by_node: OnceCell::new(),
            histories: OnceCell::new(),
            contents: RefCell::default(),
        }
    }

    fn tree(&self, analysis: &Analysis, arrangement: Arrangement) -> &[Branch] {
        let tree = match arrangement {
            Arrangement::ByNamespace => &self.by_namespace,
            Arrangement::ByNode => &self.by_node,
        };
        let is_wanted = |object: &Object| {
            self.circle.as_ref().is_none_or(|circle| circle.contains(&object.id))
                && self.filter.matches(analysis, object)
        };
        tree.get_or_init(|| lanes::tree(analysis, &is_wanted, &self.matching_events, arrangement))
    }

    fn content(&self, analysis: &Analysis, arrangement: Arrangement, lane: &Visible) -> Rc<LaneContent> {
        let state = LaneState { subject: lane.branch.subject.clone(), arrangement, open: lane.open };
        self.contents.borrow_mut().entry(state).or_insert_with(|| Rc::new(self.gather(analysis, lane))).clone()
    }

    fn gather(&self, analysis: &Analysis, lane: &Visible) -> LaneContent {
        let dump = &analysis.dump;
        let subject = &lane.branch.subject;
        let container = subject.container();
        let is_shown = |event: &&Event| {
            self.matching_events[event.id.0 as usize] && (container.is_none() || event.container() == container)
        };
        let events = lane.members().into_iter().flat_map(|id| dump.events_of(&dump[id])).filter(is_shown);
        let periods = match subject.object().map(|id| &dump[id]) {
            Some(object) if object.is(kinds::POD) || object.is(kinds::NODE) => {
                bars::periods(analysis, object, container)
            }
            Some(object) if object.is(kinds::CLUSTER_OPERATOR) => {
                let history = self.histories.get_or_init(|| history::histories(dump)).get(&object.id);
                history.map(|history| bars::of_operator(analysis, object, history)).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        let rollouts = subject.object().map(|id| rollouts::of(analysis, &dump[id])).unwrap_or_default();
        let errors = Errors::of(dump, &lane.members(), container);
        LaneContent { series: Series::new(analysis, events), periods, rollouts, errors }
    }
}

fn draw(analysis: &Analysis, lane: &Visible, content: &LaneContent, viewport: &Viewport) -> Lane {
    let branch = lane.branch;
    let object = branch.subject.object().map(|id| &analysis.dump[id]);
    let finding = match branch.subject {
        Subject::Object(id) => analysis.finding_of(Item::Object(id)),
        Subject::Group(_) | Subject::Container(..) => None,
    };
    let of = match branch.subject {
        Subject::Container(..) => LaneOf::Container,
        _ if branch.is_pod => LaneOf::Pod,
        _ => LaneOf::Other,
    };
    Lane {
        of,
        id: branch.subject.id(analysis),
        key: object.map(|object| analysis.key(Item::Object(object.id))).unwrap_or_default(),
        kind: branch.kind.clone(),
        name: branch.name.clone(),
        shared_start: Some(format!("{}-", lane.above))
            .filter(|start| branch.name.starts_with(start))
            .unwrap_or_default(),
        depth: lane.depth,
        open: (!branch.children.is_empty()).then_some(lane.open),
        health: branch.health,
        inferred: object.is_some_and(|object| object.is_inferred()),
        former: object.is_some_and(|object| object.former),
        finding: finding.map(|finding| format!("{}: {}", finding.label(), finding.name())).unwrap_or_default(),
        bars: bars::in_view(&content.periods, viewport),
        errors: content.errors.in_view(viewport),
        marks: marks::of(analysis, &content.series, viewport),
        rollouts: rollouts::in_view(analysis, &content.rollouts, viewport),
    }
}
