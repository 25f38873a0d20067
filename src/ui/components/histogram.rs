//! Events over time, as bars: all of them, the warnings in front of those, and the active warnings foremost.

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
    let events: u32 = bins.iter().map(events_in).sum();
    let warnings: u32 = bins.iter().map(warnings_in).sum();
    view! {
        <svg
            class="histogram"
            viewBox=format!("0 0 {} {HEIGHT}", bins.len().max(1))
            preserveAspectRatio="none"
            role="img"
            aria-label=format!("{events} events over time, of which {warnings} are warnings")
        >
            <path class="normal" d=outline(bins, events_in) />
            <path class="over" d=outline(bins, warnings_in) />
            <path class="active" d=outline(bins, |bin| bin.active) />
        </svg>
    }
    .into_any()
}

fn outline(bins: &[Bin], count_in: fn(&Bin) -> u32) -> String {
    let fullest = bins.iter().map(events_in).fold(1, u32::max);
    let mut outline = String::new();
    for (index, bin) in bins.iter().enumerate() {
        let count = count_in(bin);
        if count > 0 {
            // A square root keeps a lone warning visible beside a thousand events.
            let share = (f64::from(count) / f64::from(fullest)).sqrt();
            let height = (share * HEIGHT).max(LEAST_BAR_HEIGHT).floor();
            outline += &format!("M{index} {HEIGHT}v-{height}h{BAR_WIDTH}V{HEIGHT}z");
        }
    }
    outline
}
