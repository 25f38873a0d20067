//! Counts over time, as bars. Of events: all of them, the warnings in front of those, and the active warnings foremost.

use leptos::prelude::*;

use crate::api::view::Bin;

/// In the units of the drawing, in which a bin is 1 wide.
const HEIGHT: f64 = 100.0;
const LEAST_BAR_HEIGHT: f64 = 5.0;
const BAR_WIDTH: f64 = 0.8;

pub fn events_in(bin: &Bin) -> u32 {
    bin.normal + warnings_in(bin)
}

fn warnings_in(bin: &Bin) -> u32 {
    bin.over + bin.active
}

pub fn histogram(bins: &[Bin]) -> AnyView {
    let counts = |count_in: fn(&Bin) -> u32| Vec::from_iter(bins.iter().map(count_in));
    let (events, warnings) = (counts(events_in), counts(warnings_in));
    let (all, grave) = (events.iter().sum::<u32>(), warnings.iter().sum::<u32>());
    let label = format!("{all} events over time, of which {grave} are warnings");
    bars(&[("normal", &events), ("over", &warnings), ("active", &counts(|bin| bin.active))], label)
}

/// Each layer has a class, and stands in front of the one before. Without a label, it is only an ornament.
pub fn bars(layers: &[(&'static str, &[u32])], label: String) -> AnyView {
    let hindmost = layers.first().map_or(&[][..], |(_, counts)| counts);
    let fullest = hindmost.iter().copied().fold(1, u32::max);
    let paths = layers.iter().map(|(class, counts)| view! { <path class=*class d=outline(counts, fullest) /> });
    view! {
        <svg
            class="histogram"
            viewBox=format!("0 0 {} {HEIGHT}", hindmost.len().max(1))
            preserveAspectRatio="none"
            role="img"
            aria-hidden=label.is_empty().then_some("true")
            aria-label=label.clone()
        >
            {paths.collect_view()}
        </svg>
    }
    .into_any()
}

fn outline(counts: &[u32], fullest: u32) -> String {
    let mut outline = String::new();
    for (index, count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        // A square root keeps a lone warning visible beside a thousand events.
        let share = (f64::from(*count) / f64::from(fullest)).sqrt();
        let height = (share * HEIGHT).max(LEAST_BAR_HEIGHT).floor();
        outline += &format!("M{index} {HEIGHT}v-{height}h{BAR_WIDTH}V{HEIGHT}z");
    }
    outline
}
