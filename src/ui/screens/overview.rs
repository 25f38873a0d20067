//! The verdict, the ranked findings, and the shape of the dump.

use leptos::prelude::*;

use crate::api::protocol::Request;
use crate::api::view::{FindingView, Overview, When};
use crate::model::health::Health;
use crate::model::words;
use crate::ui::dump::query;
use crate::ui::finding::{Look, finding};
use crate::ui::route::Screen;
use crate::ui::timeline::histogram;
use crate::ui::{app, parts};

const PAGE: usize = 30;

#[component]
pub fn OverviewView() -> impl IntoView {
    let limit = RwSignal::new(PAGE);
    let overview =
        query::<Overview>(move || Some(Request::Overview { scope: app().route.scope(), limit: limit.get() }));
    view! {
        <div class="overview" tabindex="0" data-primary role="group" aria-label="Overview">
            {move || overview.get().map(|overview| page(overview, limit))}
        </div>
    }
}

fn page(overview: Overview, limit: RwSignal<usize>) -> AnyView {
    let Overview { verdict, health, facts, groups, axis, histogram: bins, namespaces, more_namespaces, hint } =
        overview;
    let route = app().route;
    let is_narrowed = untrack(|| route.has("q") || route.has("ns"));
    let none = groups.iter().all(|group| group.1 == 0).then_some(if is_narrowed {
        "No finding matches the filter and the namespace above."
    } else {
        "No rule found anything to report."
    });
    let only = groups.iter().map(|group| group.1).sum::<usize>() == 1;
    let titles = [
        ("Active", "Broken or degraded at capture, causes first."),
        ("Worth a look", "Possibly intended, or without effect so far."),
        ("Recovered and past", "Over by the time of capture."),
    ];
    let more =
        move |any: bool| any.then(|| parts::button("Show more", move || limit.update(|limit| *limit += 2 * PAGE)));
    let group = |((findings, count), (title, about)): ((Vec<FindingView>, usize), (&'static str, &'static str))| {
        let more = more(count > findings.len());
        let card = |view: FindingView| {
            let look = if only || (view.index == 0 && view.active) { Look::Open } else { Look::Closed };
            finding(view, look)
        };
        (count > 0).then(|| {
            view! {
                <section aria-label=title>
                    <h2>{title}<span class="quiet">{format!("{count} · {about}")}</span></h2>
                    {findings.into_iter().map(card).collect_view()}
                    {more}
                </section>
            }
        })
    };
    let edge = |at, capture: i64| move || parts::time_text(When { at, slack: 0, ago: (capture - at).max(0) });
    let (start, end) = (axis.whole().0, axis.capture(axis.whole().1));
    let events = bins.iter().any(|bin| bin.normal + bin.over + bin.active > 0).then(|| {
        view! {
            <section>
                <h2>"Events"</h2>
                <a
                    class="plain"
                    href=move || route.now().on(Screen::Timeline).fragment()
                    aria-label="Open the timeline"
                >
                    {histogram(&bins)}
                </a>
                <p class="toolbar quiet">
                    <span class="time">{edge(start, axis.capture(start))}</span>
                    <span class="gap"></span>
                    <span class="time">{edge(end, end)}</span>
                </p>
            </section>
        }
    });
    let pods = (!namespaces.is_empty()).then(|| {
        view! {
            <section>
                <h2>"Pods by namespace"</h2>
                <ul class="namespaces">{namespaces.into_iter().map(namespace).collect_view()}</ul>
                {more(more_namespaces > 0)}
            </section>
        }
    });
    view! {
        <p class=format!("verdict {}", parts::health_class(health))>{verdict}</p>
        {parts::hint(move || hint.clone())}
        <div class="findings">
            {groups.into_iter().zip(titles).map(group).collect_view()}
            {none.map(|text| view! { <p class="quiet">{text}</p> })}
        </div>
        <div class="shape">
            <section>
                <h2>"This dump"</h2>
                <dl>
                    {facts
                        .into_iter()
                        .map(|(name, value)| {
                            view! {
                                <dt>{name}</dt>
                                <dd>{value}</dd>
                            }
                        })
                        .collect_view()}
                </dl>
            </section>
            {events}
            {pods}
        </div>
    }
    .into_any()
}

fn namespace((name, counts): (String, Vec<(Health, usize)>)) -> AnyView {
    let (troubled, total) = counts.iter().fold((0, 0), |(troubled, total), (health, count)| {
        (troubled + if health.is_bad() { *count } else { 0 }, total + count)
    });
    let spoken =
        counts.iter().map(|(health, count)| format!("{count} {}", health.name())).collect::<Vec<_>>().join(", ");
    let label = parts::name(if name.is_empty() { "(unknown)" } else { &name });
    let target = move || app().route.now().on(Screen::Pods).with(&[("ns", &name)]).fragment();
    view! {
        <li>
            <a href=target>{label}</a>
            <span class="quiet">
                {if troubled > 0 { format!("{troubled} of {total} unwell") } else { words::count(total, "pod") }}
            </span>
            <span class="shares" role="img" aria-label=spoken.clone() title=spoken.clone()>
                {counts
                    .into_iter()
                    .map(|(health, count)| view! { <span class=health.name() style=format!("flex: {count}")></span> })
                    .collect_view()}
            </span>
        </li>
    }
    .into_any()
}
