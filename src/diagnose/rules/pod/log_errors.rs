use crate::diagnose::logs::{ContainerLog, statement};
use crate::diagnose::rules::prelude::*;
use crate::logs::level::Level;
use crate::logs::pattern::Masker;
use crate::logs::record::Record;
use crate::model::sentence::Sentence;

pub const RULE: Rule = Rule {
    name: "log-errors",
    explanation: "A pod looks well, but errors began in its log, or became ten times as frequent, and go on at capture. \
        Errors that come as they always did are routine, and no finding.",
    causes: &[],
    role: Role::Symptom,
    claims: no_signs,
    check,
};

/// To tell what is usual, the log must show this much time before the surge, and the surge may last only so many times
/// as long. Errors that a program has logged nearly since it started are its routine.
const LEAST_CALM: Time = 5 * MINUTE;
const MOST_SURGE_PER_CALM: Time = 6;
/// A surge has this many errors, in at least this many minutes, and its last one this shortly before capture.
const LEAST_ERRORS: u64 = 10;
const LEAST_MINUTES: usize = 3;
const LATELY: Time = 3 * MINUTE;
const SURGE_FACTOR: f64 = 10.0;

struct Surge {
    began: Time,
    errors: u64,
    errors_before: u64,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for pod in dump.all(kinds::POD).filter(|pod| pod.health == Health::Healthy && !pod.former && !pod.logs.is_empty()) {
        for log in ContainerLog::all(dump, pod).into_iter().filter(|log| !log.attached.previous) {
            let commonest = log.digest.last_errors.iter().max_by_key(|error| log.repeats(error).0);
            if let Some((surge, example)) = surge(&log).zip(commonest) {
                drafts.push(draft(case, pod, &log, &surge, example));
            }
        }
    }
    drafts
}

fn surge(log: &ContainerLog) -> Option<Surge> {
    let (start, now) = (log.time(log.digest.span?.first)?, log.now()?);
    if log.before_capture(log.digest.last_errors.last()?)? > LATELY {
        return None;
    }
    let buckets =
        log.digest.minutes.buckets().iter().map(|bucket| (bucket.start, bucket.counts.reaching(Level::Error)));
    let minutes: Vec<(Time, u64)> =
        buckets.filter(|(_, errors)| *errors > 0).filter_map(|(at, errors)| Some((log.time(at)?, errors))).collect();
    let total: u64 = minutes.iter().map(|(_, errors)| errors).sum();
    let mut errors_before = 0;
    let mut steepest: Option<(f64, Surge)> = None;
    for (index, (began, in_minute)) in minutes.iter().copied().enumerate() {
        let errors = total - errors_before;
        let follows_calm = began - start >= LEAST_CALM.max((now - began) / MOST_SURGE_PER_CALM);
        if follows_calm && errors >= LEAST_ERRORS && minutes.len() - index >= LEAST_MINUTES {
            let rate = |errors: u64, span: Time| errors as f64 / span.max(MINUTE) as f64;
            // No errors at all count as one, so that a few rare ones are no surge.
            let factor = rate(errors, now - began) / rate(errors_before.max(1), began - start);
            if factor >= SURGE_FACTOR && steepest.as_ref().is_none_or(|(known, _)| factor > *known) {
                steepest = Some((factor, Surge { began, errors, errors_before }));
            }
        }
        errors_before += in_minute;
    }
    // Where errors began out of nothing, the first of them is the beginning, however it steepened later.
    let (_, surge) = steepest?;
    match minutes.first() {
        Some((first, _)) if surge.began - first <= LATELY => {
            Some(Surge { began: *first, errors: total, errors_before: 0 })
        }
        _ => Some(surge),
    }
}

fn draft<'a>(case: &Case<'a>, pod: &'a Object, log: &ContainerLog, surge: &Surge, example: &Record) -> Draft<'a> {
    let workload = case.dump.workload(pod);
    let exact = log.repeats(example).1.filter(|first| (surge.began..surge.began + MINUTE).contains(&first.at));
    let since = exact.unwrap_or(Moment::exact(surge.began));
    let before = match surge.errors_before {
        0 => "none".into(),
        errors => words::grouped(errors),
    };
    let opening = format!(
        "{} looks well, but has logged {} since ",
        workload.title(),
        words::count(surge.errors as usize, "error")
    );
    Draft::new(Trouble::seen(pod), Sentence::from(opening).time(since.at).text(format!(", against {before} before")))
        .details([format!("Its log says: “{}”", words::shorten(&statement(example), wording::QUOTE_CHARACTERS))])
        .scope(format!("{} {} {}", pod.namespace, log.attached.container, Masker::default().pattern(example)))
        .since(Some(since))
        .evidence([log.evidence(example)])
        .excused(case.operators.vouch_for(case.dump, pod))
        .caused_by(case.failing_dependencies(pod))
        .caused_by([pod])
}
