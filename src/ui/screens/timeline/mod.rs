//! The timeline: a histogram to brush, lanes to zoom and pan, and the events of the range in view.

mod below;
mod brush;
mod gestures;
mod lane;
mod lanes;
mod names;
mod ruler;
mod tip;
mod toolbar;
mod track;
mod viewport;

use leptos::prelude::*;

pub(super) use self::ruler::ruler;
use self::viewport::Viewport;
use super::{Badge, FILTER_PROMPT, Screen};
use crate::api::questions::GetChart;
use crate::api::route::{LanesBy, ScreenName, ScreenView};
use crate::api::view::{ChartQuery, List};
use crate::ui::app::app;
use crate::ui::components::list::ListView;
use crate::ui::components::messages::{failure, hint};
use crate::ui::components::scroller::{RowWindow, Scroller};
use crate::ui::connection::Following;

pub static SCREEN: Screen = Screen {
    name: ScreenName::TIMELINE,
    title: "Timeline",
    key: "t",
    badge: Badge::None,
    filter_prompt: Some(FILTER_PROMPT),
    view: || view! { <TimelineScreen /> }.into_any(),
    on_key: viewport::on_key,
};

const LANE_HEIGHT: f64 = 30.0;
const NARROWEST_TRACK: f64 = 100.0;

#[component]
fn TimelineScreen() -> impl IntoView {
    let shows_pulls = app().router.memo(|route| route.view == ScreenView::Pulls);
    view! {
        <Show when=move || shows_pulls.get() fallback=ChartView>
            <div class="toolbar">{toolbar::view_choice()}</div>
            <ListView list=List::Pulls />
        </Show>
    }
}

#[component]
fn ChartView() -> impl IntoView {
    let scroller = Scroller::new(LANE_HEIGHT);
    let names = names::NameColumn::new(scroller);
    let label_width = names.width;
    let track_width = Memo::new(move |_| (scroller.size.get().width - label_width.get()).max(NARROWEST_TRACK));
    let chart = Following::new(move || {
        let RowWindow { offset, limit } = scroller.window();
        GetChart { query: chart_query(track_width.get()), offset, limit }
    });
    let axis = Memo::new(move |_| chart.with(|chart| chart.axis.clone()).unwrap_or_default());
    let viewport = Viewport { axis, scroller, label_width, track_width };
    viewport.take_keys();
    let drawn_range = chart.part(|chart| chart.range);
    let widths = move || format!("--label: {}px; --track: {}px", label_width.get(), track_width.get());
    view! {
        <toolbar::Toolbar />
        {failure(chart)}
        {hint(move || chart.with(|chart| chart.hint.clone()))}
        <div class="timeline" style=widths>
            <brush::Brush bins=chart.part(|chart| chart.histogram.clone()) viewport />
            {move || drawn_range.get().map(|range| ruler(&axis.read(), range, track_width.get()))}
            <lanes::Lanes chart viewport />
            {names.grip()}
        </div>
        {below::in_range()}
    }
}

fn chart_query(track_width: f64) -> ChartQuery {
    app().router.with(|route| ChartQuery {
        scope: route.scope.clone(),
        by_node: route.lanes_by == LanesBy::Node,
        toggled: route.toggled.clone(),
        range: route.range,
        around: route.around.clone(),
        lane: route.lane.clone(),
        width: track_width as usize,
    })
}

/// A position from 0 to 1 across the tracks, for a style. What lies outside is put at the edge.
pub(super) fn percent(position: f64) -> String {
    const STEPS: f64 = 10_000.0;
    format!("{}%", (position.clamp(0.0, 1.0) * STEPS).round() * 100.0 / STEPS)
}
