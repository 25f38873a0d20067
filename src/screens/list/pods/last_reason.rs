//! Why a container of a pod last ended, or else what the pod was last warned of.

use crate::api::view::{Figure, Piece, Shape};
use crate::kinds::pod::{Container, PodSummary};
use crate::link::{Dump, Event, Object};
use crate::model::time::{self, Moment, Time};
use crate::model::words;
use crate::query::list::Datum;
use crate::query::{Analysis, Item};

pub const HELP: &str = "Why a container last ended, with its exit code, and how long before capture. \
    Where the dump shows none that did, it is the last warning of a pod that is in trouble or has restarted.";

/// What fits the column, and a tooltip, in characters.
const REASON_LENGTH: usize = 36;
const MESSAGE_LENGTH: usize = 300;

struct LastReason {
    /// `OOMKilled (137)`.
    text: String,
    ago: Option<Time>,
    description: String,
}

pub fn value(analysis: &Analysis, item: Item) -> Datum<'_> {
    find(analysis, analysis.object(item)).map_or(Datum::Unknown, |reason| Datum::text(reason.text))
}

pub fn figure(analysis: &Analysis, item: Item) -> Option<Figure> {
    let reason = find(analysis, analysis.object(item))?;
    let mut pieces = vec![Piece::new(Shape::Words, reason.text)];
    pieces.extend(reason.ago.map(|ago| Piece::new(Shape::Extra, format!(" {} ago", time::age(ago)))));
    Some(Figure { pieces, description: reason.description })
}

fn find(analysis: &Analysis, pod: &Object) -> Option<LastReason> {
    let has_restarted = pod.summary.as_ref().and_then(PodSummary::known_restarts).is_some_and(|count| count > 0);
    if !has_restarted && analysis.health(pod).is_good() {
        return None;
    }
    last_end(&analysis.dump, pod).or_else(|| last_warning(analysis, pod))
}

fn last_end(dump: &Dump, pod: &Object) -> Option<LastReason> {
    let is_telling = |container: &Container| {
        let has_failed = container.last_end().get("exitCode").integer() != Some(0);
        container.last_end().exists() && !container.is_finished_init() && (has_failed || container.restarts() > 0)
    };
    let finished = |container: &Container| container.last_end().get("finishedAt").time();
    let container = Container::all(pod.root()).filter(is_telling).max_by_key(finished)?;
    let end = container.last_end();
    let reason = end.get("reason").non_empty().unwrap_or("Ended");
    let mut description = format!("Container {} ended: {reason}", container.name);
    let mut text = reason.to_owned();
    if let Some(code) = end.get("exitCode").non_empty() {
        text += &format!(" ({code})");
        description += &format!(", exit code {code}");
    }
    if let Some(message) = end.get("message").non_empty() {
        description += &format!("\n{}", words::shorten(message, MESSAGE_LENGTH));
    }
    Some(LastReason { text, ago: finished(&container).map(|at| dump.ago(Moment::exact(at), pod.file)), description })
}

fn last_warning(analysis: &Analysis, pod: &Object) -> Option<LastReason> {
    let dump = &analysis.dump;
    // A warning that it got past is not why a pod is in trouble now.
    let is_in_trouble = analysis.health(pod).is_bad();
    let is_telling = |event: &&Event| {
        let is_over =
            !analysis.event_health(event).is_bad() || (event.reason() == "FailedScheduling" && pod.node().is_some());
        event.warning && !(is_in_trouble && is_over)
    };
    // `Error: ImagePullBackOff` only repeats the status.
    let is_echo = |event: &Event| event.message().strip_prefix("Error: ").is_some_and(|rest| !rest.contains(' '));
    let warnings = dump.events_of(pod).filter(is_telling);
    let event = warnings.clone().rfind(|event| !is_echo(event)).or_else(|| warnings.clone().next_back())?;
    // The kubelet gives this one reason for many things. Its message ends in the innermost cause.
    let text = match event.reason() {
        "Failed" => event.message().rsplit(": ").next().unwrap_or_default(),
        reason => reason,
    };
    Some(LastReason {
        text: words::shorten(text, REASON_LENGTH),
        ago: event.last.map(|last| dump.ago(last, event.file())),
        description: format!("Its last warning: {}", words::shorten(event.message(), MESSAGE_LENGTH)),
    })
}
