//! States as bars, and counts as a chart.

use itertools::Itertools;
use leptos::prelude::*;

use crate::api::view::{Bar, ClusterPart, Pillar, When};
use crate::ui::components::times::time_text;

/// One bar or pillar, which tells its words and its time to the pointer and to a screen reader.
fn shape(class: String, style: String, text: String, start: When) -> AnyView {
    let title = move || format!("{text} from {}", time_text(start));
    view! { <span class=class style=style role="img" title=title></span> }.into_any()
}

fn extent(from: f32, to: f32) -> String {
    format!("left: {}%; width: {}%", from * 100.0, (to - from) * 100.0)
}

fn class_of(bar: &Bar) -> String {
    format!("bar {} {}", bar.health.name(), bar.state)
}

fn container(class: &'static str, content: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{content}</div> }.into_any()
}

pub fn bars(bars: &[Bar]) -> AnyView {
    let bar = |bar: &Bar| shape(class_of(bar), extent(bar.from, bar.to), bar.state.clone(), bar.start);
    container("history", bars.iter().map(bar).collect())
}

pub fn legend(part: &ClusterPart) -> AnyView {
    let entry = |bar: &Bar| view! { <span><span class=class_of(bar)></span>{bar.state.clone()}</span> }.into_any();
    let mut entries: Vec<AnyView> = part.bars.iter().flatten().unique_by(|bar| class_of(bar)).map(entry).collect();
    if let Some((start, end)) = part.span {
        entries.push(text(move || format!("from {} to {}", time_text(start), time_text(end))));
    }
    container("legend", entries)
}

fn text(words: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
    view! { <span>{Signal::derive(words)}</span> }.into_any()
}

pub fn chart(part: &ClusterPart) -> AnyView {
    let pillar = |pillar: &Pillar| {
        let style = format!("{}; height: {}%", extent(pillar.from, pillar.to), pillar.height * 100.0);
        shape("pillar".into(), style, pillar.text.clone(), pillar.start)
    };
    let edges = part.span.into_iter().flat_map(|(start, end)| [start, end]).map(|edge| text(move || time_text(edge)));
    vec![container("pillars", part.chart.iter().map(pillar).collect()), container("legend edges", edges.collect())]
        .into_any()
}
