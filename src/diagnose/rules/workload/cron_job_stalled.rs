use chrono::DateTime;
use croner::parser::CronParser;

use crate::diagnose::rules::prelude::*;
use crate::link::Event;

pub const RULE: Rule = Rule {
    name: "cron-job-stalled",
    explanation: "A CronJob starts no more jobs: one still runs and its concurrency policy is Forbid, or its controller \
        cannot work out when to start one. A run that takes less than 15 minutes, or less than twice as long as earlier \
        ones, is no fault; one that has cost a single start so far is `info`.",
    causes: &[],
    role: Role::Root,
    claims: |sign| (sign.object.is(kinds::CRON_JOB) && sign.is(&UNSCHEDULED)).then_some(Fit::Reason),
    check,
};

/// The reasons of the controller's warnings (k8s.io/kubernetes/pkg/controller/cronjob).
const UNSCHEDULED: [&str; 4] = ["FailedNeedsStart", "UnparseableSchedule", "InvalidSchedule", "UnknownTimeZone"];
/// A run this long is an alarm, even where it has cost only one start.
const LONGEST_OVERRUN: Time = 12 * time::HOUR;

/// How many starts a running job has cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Skipped {
    None,
    One,
    Several,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let is_on = |cron_job: &&Object| !cron_job.former && !cron_job.at("spec.suspend").is_true();
    let mut drafts: Vec<Draft> =
        dump.all(kinds::CRON_JOB).filter(is_on).filter_map(|cron_job| held_up(dump, cron_job)).collect();
    for trouble in case.troubles() {
        let cron_job = trouble.object;
        let headline = format!("{} {} no jobs", cron_job.title(), trouble.tense("starts", "started"));
        let message = quoted(trouble.message());
        drafts.push(Draft::new(trouble, headline).details(message).next([command::on(cron_job, "edit {} {}")]));
    }
    drafts
}

fn held_up<'a>(dump: &'a Dump, cron_job: &'a Object) -> Option<Draft<'a>> {
    let refusal = dump.events_of(cron_job).rfind(|event| event.reason() == "JobAlreadyActive");
    let policy = cron_job.at("spec.concurrencyPolicy");
    if !policy.non_empty().map_or(refusal.is_some(), |policy| policy == "Forbid") {
        return None;
    }
    let jobs =
        || cron_job.linked_from(Relation::OwnedBy).map(|id| &dump[id]).filter(|job| job.is(kinds::JOB) && !job.former);
    let listed = cron_job.at("status.active").first().get("name").non_empty();
    let job = jobs().find(|job| listed.map_or(job.status == "Running", |name| *name == *job.name));
    if (listed.is_none() && job.is_none()) || job.is_some_and(|job| job.health != Health::Unknown) {
        return None;
    }
    let scheduled = cron_job.at("status.lastScheduleTime").time().map(Moment::exact);
    let started = job.and_then(|job| dump.created(job)).or(scheduled)?;
    let running = dump.ago(started, cron_job.file);
    let usual = jobs().filter_map(duration).max().unwrap_or(0);
    let refusal = refusal.filter(|event| event.last.is_some_and(|last| last.at >= started.at));
    let skipped = skipped(cron_job, started, running, refusal);
    if skipped == Skipped::None || running < outcome::RECENT || running < 2 * usual {
        return None;
    }
    let name = job.map(|job| &*job.name).or(listed)?;
    let headline = format!(
        "{} starts no new jobs: Job {name} has been running for {}, and the concurrency policy is Forbid",
        cron_job.title(),
        time::age(running)
    );
    let schedule = cron_job.at("spec.schedule").non_empty().map(|schedule| format!("Its schedule is “{schedule}”"));
    let earlier = (usual > 0).then(|| format!("Earlier runs took {} at most", time::age(usual)));
    let pods = job.map(|job| dump.pods_of(job)).unwrap_or_default();
    // A finding on a failing pod has the CronJob for its subject, and takes this one in.
    let subject = job.filter(|job| !job.is_inferred() && !pods.iter().any(|pod| pod.health.is_bad()));
    let is_alarm = skipped == Skipped::Several || running >= LONGEST_OVERRUN;
    let draft = Draft::new(Trouble::seen(job.unwrap_or(cron_job)), headline)
        .details(schedule.into_iter().chain(earlier))
        .told_as_effect(Some(format!(
            "Its concurrency policy is Forbid, so no job has started for {}",
            time::age(running)
        )))
        .subject(subject.unwrap_or(cron_job))
        .severity(if is_alarm { Severity::Warning } else { Severity::Info })
        .since(Some(started))
        .evidence(refusal.map(Evidence::event))
        .evidence(policy.exists().then(|| Evidence::field(cron_job, policy, "its concurrency policy is Forbid")))
        .caused_by(pods.iter().copied().filter(|pod| !outcome::has_ended(pod)));
    let log = pods.last().and_then(|pod| command::logs(pod, &Container::default(), Run::Current));
    Some(draft.next([log, command::kubectl(&cron_job.namespace, "delete job {}", &[name])]))
}

fn duration(job: &Object) -> Option<Time> {
    Some(job.at("status.completionTime").time()? - job.at("status.startTime").time()?)
}

/// The controller's event may be long gone for a job that runs daily, so the schedule is read too.
fn skipped(cron_job: &Object, started: Moment, running: Time, refusal: Option<&Event>) -> Skipped {
    let by_event = if refusal.is_some() { Skipped::One } else { Skipped::None };
    match starts_missed(cron_job, started, running) {
        None if refusal.is_some_and(|event| event.count > Some(1)) => Skipped::Several,
        None | Some(0) => by_event,
        Some(1) => Skipped::One,
        Some(_) => Skipped::Several,
    }
}

/// Counts no further than it takes to tell several. `None` where the schedule cannot be read.
fn starts_missed(cron_job: &Object, started: Moment, running: Time) -> Option<usize> {
    const ENOUGH: usize = 3;
    let schedule = CronParser::builder().sloppy_ranges(true).build().parse(cron_job.at("spec.schedule").text()).ok()?;
    let date = |time: Time| DateTime::from_timestamp(time / time::SECOND, 0).map(|date| date.naive_utc());
    let (start, now) = (date(started.at).filter(|_| started.is_dated())?, date(started.at + running)?);
    let due = schedule.iter_after(start).take(ENOUGH).take_while(|due| *due <= now).count();
    // The schedule is read in UTC. Where the last start does not fit that, one of these is the start of this very run.
    let last_start = cron_job.at("status.lastScheduleTime").time().and_then(date);
    let is_in_utc = last_start.is_some_and(|last| schedule.is_time_matching(&last).unwrap_or(false));
    Some(due.saturating_sub(usize::from(!is_in_utc)))
}
