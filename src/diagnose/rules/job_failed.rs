use super::container_failed::{self, CAUSES};
use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "job-failed",
    explanation: "A Job gave up. Its failed pods are part of this finding, and the last one's log is quoted. It is recovered where a \
        later Job of the same CronJob completed.",
    causes: CAUSES,
    symptom: false,
    check,
};

fn check(case: &mut Case) {
    let dump = case.dump;
    for job in dump.all(kinds::JOB) {
        let own = case.take_from(job, |sign| sign.is(&["BackoffLimitExceeded", "DeadlineExceeded"]));
        // `describe` prints no conditions for a Job, but its counts may show that it has used up its attempts.
        let failures = job.at("status.failed").integer().unwrap_or(0);
        let exhausted =
            job.at("spec.backoffLimit").integer().is_some_and(|limit| failures > limit) && job.health != Health::Done;
        let failed = (job.health == Health::Broken || exhausted) && !job.former;
        if own.is_none() && !failed {
            continue;
        }
        let mut trouble = own.unwrap_or(Trouble::seen(job));
        let pods = dump.pods_of(job);
        if !job.former && !dump.is_absent(job) && (!job.is_inferred() || pods.iter().any(|pod| pod.health.is_bad())) {
            trouble.outcome = outcome::successor(dump, job)
                .filter(|_| job.owner().is_some())
                .map_or(Outcome::Active, Outcome::Recovered);
        }
        let reason =
            job.root().condition("Failed").get("reason").non_empty().or(trouble.signs.last().map(|sign| sign.reason));
        let (cause, why) = match reason {
            Some("DeadlineExceeded") => (
                Some("deadline"),
                format!(
                    ": it ran past its deadline{}",
                    job.at("spec.activeDeadlineSeconds")
                        .integer()
                        .map_or(String::new(), |seconds| format!(" of {seconds} s"))
                ),
            ),
            Some("BackoffLimitExceeded") => (Some("backoff-limit"), ": it reached its backoff limit".into()),
            None if exhausted => (Some("backoff-limit"), ": it reached its backoff limit".into()),
            _ => (None, String::new()),
        };
        if case.is_explained(job) && trouble.signs.is_empty() {
            continue;
        }
        let attempts = pods
            .iter()
            .filter_map(|pod| case.take_from(pod, |sign| sign.is_crash() || sign.is(&[EXITED, "DeadlineExceeded"])));
        let attempts: Vec<Trouble> = attempts.map(|attempt| Trouble { outcome: trouble.outcome, ..attempt }).collect();
        let last =
            attempts.iter().max_by_key(|attempt| (!attempt.object.logs.is_empty(), dump.created(attempt.object)));
        let (how, evidence) = last.map(|last| container_failed::how_it_died(dump, last)).unwrap_or_default();
        let how = last.map_or(String::new(), |last| format!(" Pod {} {how}", last.object.name));
        let next = [last.and_then(|last| command::logs(last.object, &last.container(), false)), command::describe(job)];
        let summary = format!("{} failed{why}.{how}", job.title());
        let scope = dump.reference(dump.workload(job));
        case.report(
            Draft::new(trouble, summary)
                .with(attempts)
                .subject(job)
                .scope(scope)
                .cause(cause)
                .evidence(evidence)
                .next(next),
        );
    }
}
