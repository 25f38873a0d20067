use crate::diagnose::rules::pod::Death;
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "job-failed",
    explanation: "A Job gave up. Its failed pods are part of this finding, and the last one's log is quoted. It is \
        recovered where a later Job of the same CronJob completed.",
    causes: &[BACKOFF_LIMIT, DEADLINE, FAILURE_POLICY, FAILED_INDEXES],
    role: Role::Root,
    claims: |sign| (sign.object.is(kinds::JOB) && known_reason(sign.reason).is_some()).then_some(Fit::Reason),
    check,
};

const BACKOFF_LIMIT: Cause = Cause::new("backoff-limit", "it used up its attempts");
const DEADLINE: Cause = Cause::new("deadline", "it ran past `activeDeadlineSeconds`");
const FAILURE_POLICY: Cause =
    Cause::new("failure-policy", "a pod failed in a way that `podFailurePolicy` does not retry");
const FAILED_INDEXES: Cause = Cause::new("failed-indexes", "indexes of an indexed Job used up their attempts");

/// The Job controller's reasons for failing a Job (k8s.io/api/batch/v1).
const REASONS: [(&str, Cause, &str); 5] = [
    ("BackoffLimitExceeded", BACKOFF_LIMIT, "it reached its backoff limit"),
    ("DeadlineExceeded", DEADLINE, "it ran past its deadline"),
    ("PodFailurePolicy", FAILURE_POLICY, "its pod failure policy ended it"),
    ("MaxFailedIndexesExceeded", FAILED_INDEXES, "too many of its indexes failed"),
    ("FailedIndexes", FAILED_INDEXES, "some of its indexes failed"),
];

fn known_reason(reason: &str) -> Option<(Cause, &'static str)> {
    REASONS.iter().find(|(known, ..)| *known == reason).map(|(_, cause, why)| (*cause, *why))
}

/// `describe` prints no conditions for a Job, but its counts may show that it has used up its attempts.
fn is_exhausted(job: &Object) -> bool {
    let failures = job.at("status.failed").integer().unwrap_or(0);
    job.at("spec.backoffLimit").integer().is_some_and(|limit| failures > limit) && job.health != Health::Done
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    for job in case.dump.all(kinds::JOB) {
        let has_failed = (job.health == Health::Broken || is_exhausted(job)) && !job.former;
        if let Some(trouble) = case.trouble(job).or(has_failed.then(|| Trouble::seen(job))) {
            drafts.push(draft(case, trouble));
        }
    }
    drafts
}

fn draft<'a>(case: &Case<'a>, mut trouble: Trouble<'a>) -> Draft<'a> {
    let (dump, job) = (case.dump, trouble.object);
    let pods = dump.pods_of(job);
    let is_there =
        !job.former && !dump.is_absent(job) && (!job.is_inferred() || pods.iter().any(|pod| pod.health.is_bad()));
    if is_there {
        let later_run = case.successor(job).filter(|_| job.owner().is_some());
        trouble.outcome = later_run.map_or(Outcome::Active, Outcome::Recovered);
    }
    let condition = job.root().condition("Failed").or(job.root().condition("FailureTarget"));
    let reason = condition.get("reason").non_empty().or(trouble.signs.last().map(|sign| sign.reason));
    let known = known_reason(reason.unwrap_or(if is_exhausted(job) { "BackoffLimitExceeded" } else { "" }));
    let cause = known.map(|(cause, _)| cause);
    let mut headline = format!("{} failed", job.title());
    if let Some((_, why)) = known {
        headline += &format!(": {why}");
    }
    if let Some(seconds) = job.at("spec.activeDeadlineSeconds").integer().filter(|_| cause == Some(DEADLINE)) {
        headline += &format!(" of {seconds} s");
    }
    let message = condition.get("message").non_empty().unwrap_or(trouble.message());
    let message = quoted(message).filter(|_| !matches!(cause, Some(BACKOFF_LIMIT | DEADLINE)));
    let is_attempt =
        |sign: &Sign| (sign.is_death() && !sign.is_death_for_memory()) || sign.reason == "DeadlineExceeded";
    let attempts: Vec<Trouble> =
        pods.iter().filter_map(|pod| Some(case.select(pod, is_attempt)?.with_outcome(trouble.outcome))).collect();
    // Without its own event, a Job that failed for another fault of its pods is that fault's consequence.
    let explained_elsewhere = trouble.signs.is_empty().then_some(job);
    let mut draft = Draft::new(trouble, headline).details(message).cause(cause);
    if let Some(last) =
        attempts.iter().max_by_key(|attempt| (!attempt.object.logs.is_empty(), dump.created(attempt.object)))
    {
        let death = Death::of(dump, last);
        draft = draft
            .details([format!("Pod {} {}", last.object.name, death.how), death.last_words])
            .evidence(death.evidence)
            .next([command::logs(last.object, &last.container(), Run::Current)]);
    }
    let stated =
        condition.exists().then(|| Evidence::field(job, condition.get("reason").or(condition), "it has failed"));
    draft
        .victims(attempts)
        .evidence(stated)
        .subject(job)
        .scope(dump.reference(dump.workload(job)))
        .caused_by(explained_elsewhere)
        .next([command::describe(job)])
}
