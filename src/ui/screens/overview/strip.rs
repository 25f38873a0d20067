//! The strip of time. A mark opens its finding or its object, and a rate opens the screen that has its items.

use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

use crate::api::axis::Axis;
use crate::api::route::{Route, ScreenName};
use crate::api::view::{Beginning, Level, Rate, Strip};
use crate::model::time::Time;
use crate::model::words;
use crate::ui::app::app;
use crate::ui::browser;
use crate::ui::components::cells::health_class;
use crate::ui::components::histogram::bars;
use crate::ui::components::times::{day_text, exact_time_text};
use crate::ui::screens::timeline::{percent, ruler};

/// The ruler's ticks are spaced for this width in pixels, which the strip has beside an open panel.
const RULER_WIDTH: f64 = 520.0;
/// A click on a rate opens this share of the strip to each side of it.
const CLICK_REACH: f64 = 0.03;

pub fn strip(strip: &Strip) -> Option<AnyView> {
    let axis = StoredValue::new(strip.axis.clone());
    let mut rows = Vec::new();
    for (title, marks) in &strip.beginnings {
        let marks = marks.iter().map(|mark| beginning(mark, &strip.axis)).collect_view();
        rows.push(row(title.clone().into_any(), marks.into_any()));
    }
    rows.extend(rate(&strip.events, axis, ScreenName::TIMELINE));
    rows.extend(rate(&strip.log_errors, axis, ScreenName::LOGS));
    if rows.is_empty() {
        return None;
    }
    let ticks = move || axis.with_value(scale);
    Some(view! { <section class="strip" aria-label="Over time">{ticks} {rows}</section> }.into_any())
}

/// Separate captures leave each too little room for ticks, and are named by their days.
fn scale(axis: &Axis) -> AnyView {
    if axis.stretches.len() == 1 {
        return ruler(axis, axis.whole(), RULER_WIDTH);
    }
    let position = axis.placer(axis.whole());
    let caption = |&(start, end): &(Time, Time)| {
        let style = format!("left: {}; right: {}", percent(position(start)), percent(1.0 - position(end)));
        let day = if start > 0 { day_text(start) } else { "undated".into() };
        view! { <span class="stretch" style=style><span>{day}</span></span> }
    };
    view! { <div class="ruler">{axis.stretches.iter().map(caption).collect_view()}</div> }.into_any()
}

fn row(title: AnyView, track: AnyView) -> AnyView {
    view! {
        <div class="strip-title">{title}</div>
        <div class="strip-track">{track}</div>
    }
    .into_any()
}

fn beginning(mark: &Beginning, axis: &Axis) -> AnyView {
    let Beginning { at, time, health, label, text, finding, key } = mark.clone();
    let capture = axis.capture(time);
    let class = if finding.is_some() { health_class(health) } else { "changed".into() };
    let open = move |_| match finding {
        Some(index) => open_finding(index, &key),
        None => app().router.select(&key),
    };
    view! {
        <button
            type="button"
            class=class
            style=format!("left: {}", percent(at.into()))
            data-label=label
            aria-label=text.clone()
            title=move || format!("{}\n{text}", exact_time_text(time, capture))
            on:click=open
        ></button>
    }
    .into_any()
}

/// One that is not among the rows has its subject's panel to show it.
fn open_finding(index: usize, subject: &str) {
    let Some(summary) = browser::element(&format!(".overview [data-finding='{index}'] summary")) else {
        return app().router.select(subject);
    };
    if summary.parent_element().is_some_and(|details| !details.has_attribute("open")) {
        summary.click();
    }
    let _ = summary.focus();
    request_animation_frame(move || summary.scroll_into_view());
}

fn rate(rate: &Rate, axis: StoredValue<Axis>, screen: ScreenName) -> Option<AnyView> {
    if rate.total == 0 {
        return None;
    }
    let of_logs = screen == ScreenName::LOGS;
    let narrow = move |route: &mut Route| route.level = of_logs.then_some(Level::Error);
    let linked = screen.clone();
    let href = move || {
        app().router.href(|route| {
            *route = std::mem::take(route).on(linked.clone());
            narrow(route);
        })
    };
    let show_slice = move |event: MouseEvent| {
        let frame = event_target::<Element>(&event).get_bounding_client_rect();
        let at = (f64::from(event.client_x()) - frame.left()) / frame.width();
        let time_at = axis.with_value(|axis| axis.timer(axis.whole()));
        app().router.show(screen.clone(), |route| {
            route.range = Some((time_at(at - CLICK_REACH), time_at(at + CLICK_REACH)));
            narrow(route);
        });
    };
    let title = view! {
        <a href=href>{rate.title.clone()}</a>
        <span class="quiet">{words::grouped(rate.total)}</span>
    };
    let layers = [(if of_logs { "logged" } else { "over" }, &rate.all[..]), ("active", &rate.active)];
    let drawing = bars(&layers, format!("{} over time", rate.title));
    let track = view! { <div class="rate" title="Click to close in" on:click=show_slice>{drawing}</div> };
    Some(row(title.into_any(), track.into_any()))
}
