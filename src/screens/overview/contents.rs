//! What a dump tells about itself, with its capture as a time that the page can show in any zone.

use crate::link::{Basis, Clock, Dump};
use crate::model::sentence::Sentence;
use crate::model::time::{self, SECOND, Time};
use crate::report::facts::{self, CAPTURED};

/// A capture that is known this closely is given as one time.
const NEGLIGIBLE_SLACK: Time = 2 * SECOND;

pub fn facts(dump: &Dump) -> Vec<(String, Sentence)> {
    let fact = |(name, value): (String, String)| {
        let timed = if name == CAPTURED { captured(dump) } else { None };
        (name, timed.unwrap_or_else(|| value.into()))
    };
    facts::facts(dump).into_iter().map(fact).collect()
}

/// `None` where the report's words are all that can be said.
fn captured(dump: &Dump) -> Option<Sentence> {
    if dump.files.iter().any(|file| file.collected.as_ref().is_some_and(|bundle| bundle.zone_unknown)) {
        return None;
    }
    let clocks = dump.cluster_clocks();
    let newest = clocks.iter().max_by_key(|clock| clock.capture)?;
    let differ = clocks.iter().any(|clock| clock.capture != newest.capture);
    let start = if differ { "Separate captures, the latest " } else { "" };
    capture_of(newest, start)
}

/// `start`, and then the time of capture. `None` where the clock has no date.
pub fn capture_of(clock: &Clock, start: &str) -> Option<Sentence> {
    let moment = clock.capture.filter(|moment| moment.is_dated())?;
    let sentence = Sentence::from(start).time(moment.middle());
    Some(match clock.basis {
        Basis::LatestDate => sentence.text(" or later"),
        _ if moment.slack > NEGLIGIBLE_SLACK => sentence.text(format!(" ± {}", time::age(moment.slack / 2))),
        _ => sentence,
    })
}
