//! What runs pods to an end.

use super::vocabulary::*;
use super::workload::{TEMPLATE_COLUMNS, fill_containers, fill_template};
use crate::kinds::printed::pod::template;
use crate::model::form::PRINTED;

pub(super) const FAMILY: &[Description] = &[JOB, CRON_JOB];

const JOB: Description = Description {
    role: Role::Workload,
    references: super::pod::references,
    standing: job_standing,
    replicas: completions,
    telltale_fields: &[&["spec.template.spec.containers", "spec.backoffLimit"]],
    table: TableForm {
        signatures: &[
            Signature::including(&["COMPLETIONS", "DURATION"]),
            Signature::including(&["DESIRED", "SUCCESSFUL"]),
        ],
        columns: &[
            column("STATUS", Content::Word(|word| JOB_STATUSES.contains(&word))).fills("^.status", text),
            column("COMPLETIONS", Content::Completions).fills("status.succeeded", |cell| number(before_slash(cell))),
            column("COMPLETIONS", Content::Completions).fills("spec.completions", |cell| number(after_slash(cell))),
            column("DURATION", Content::AgeOrEmpty),
            column("DESIRED", COUNT).fills("spec.completions", number),
            column("SUCCESSFUL", COUNT).fills("status.succeeded", number),
        ],
        layouts: &[
            Layout {
                columns: "NAME STATUS COMPLETIONS DURATION AGE",
                wide: TEMPLATE_COLUMNS,
                recognition: Recognition::Always,
            },
            Layout {
                columns: "NAME COMPLETIONS DURATION AGE",
                wide: TEMPLATE_COLUMNS,
                recognition: Recognition::WhenWide,
            },
        ],
        finish: finish_job_row,
    },
    described: DescribedForm {
        signatures: &[keys(&["Parallelism"])],
        mapping: JOB_ENTRIES,
        finish: fill_template,
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("batch/v1", "Job")
};

const JOB_STATUSES: [&str; 7] =
    ["Running", "Complete", "Failed", "Suspended", "Terminating", "FailureTarget", "SuccessCriteriaMet"];

const JOB_ENTRIES: Mapping = &[
    field("Parallelism", "spec.parallelism", NUMBER),
    field("Completions", "spec.completions", NUMBER),
    field("Backoff Limit", "spec.backoffLimit", NUMBER),
    field("Active Deadline Seconds", "spec.activeDeadlineSeconds", NUMBER),
    field("Suspend", "spec.suspend", FLAG),
    field("Start Time", "status.startTime", DATE),
    field("Completed At", "status.completionTime", DATE),
    field("Pods Statuses", "status.active", |entry| figure(entry, "Running")),
    field("Pods Statuses", "status.active", |entry| figure(entry, "Active")),
    field("Pods Statuses", "status.succeeded", |entry| figure(entry, "Succeeded")),
    field("Pods Statuses", "status.failed", |entry| figure(entry, "Failed")),
];

fn finish_job_row(cells: &Cells, job: &mut Json) {
    fill_containers(cells, job);
    if let Some(condition @ ("Complete" | "Failed" | "FailureTarget" | "Suspended")) = cells.get("STATUS") {
        fields::add_condition(job, condition, "True");
    }
}

fn completions(job: Value) -> Option<Replicas> {
    job.get("status").exists().then(|| Replicas {
        ready: job.at("status.succeeded").integer().unwrap_or(0),
        wanted: job.at("spec.completions").integer().unwrap_or(1),
    })
}

fn job_standing(job: Value) -> Standing {
    // The controller has given up, and only waits for the last pods to end before it says `Failed`.
    if conditions::holds(job, "Failed") || conditions::holds(job, "FailureTarget") {
        return Standing::new(Health::Broken, "Failed");
    }
    // `describe` prints no conditions, and a success policy may complete a Job with fewer pods than it wanted.
    let is_complete = conditions::holds(job, "Complete")
        || job.at("status.completionTime").exists()
        || completions(job).is_some_and(|completions| completions.ready >= completions.wanted);
    if is_complete {
        Standing::new(Health::Done, "Complete")
    } else if job.at("spec.suspend").is_true() || conditions::holds(job, "Suspended") {
        Standing::new(Health::Done, "Suspended")
    } else if job.at("status.active").integer() > Some(0) {
        Standing::new(Health::Unknown, "Running")
    } else {
        Standing::new(Health::Unknown, job.get(PRINTED).text_at("status"))
    }
}

const CRON_JOB: Description = Description {
    short_names: &["cj"],
    role: Role::Workload,
    references: super::pod::references,
    telltale_fields: &[&["spec.jobTemplate"]],
    table: TableForm {
        signatures: &[Signature::including(&["SCHEDULE", "SUSPEND"])],
        columns: &[
            column("SCHEDULE", Content::Schedule).fills("spec.schedule", text),
            column("SUSPEND", ANY_WORD).fills("spec.suspend", fields::flag),
            column("LASTSCHEDULE", Content::Age),
        ],
        layouts: &[Layout {
            columns: "NAME SCHEDULE TIMEZONE SUSPEND ACTIVE LASTSCHEDULE AGE",
            wide: TEMPLATE_COLUMNS,
            recognition: Recognition::WhenWide,
        }],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Schedule", "Concurrency Policy"])],
        mapping: &[
            field("Schedule", "spec.schedule", TEXT),
            field("Concurrency Policy", "spec.concurrencyPolicy", TEXT),
            field("Suspend", "spec.suspend", FLAG),
            field("Pod Template", "spec.jobTemplate.spec.template", template),
            field("Starting Deadline Seconds", "spec.startingDeadlineSeconds", NUMBER),
            field("Time Zone", "spec.timeZone", TEXT),
            field("Last Schedule Time", "status.lastScheduleTime", DATE),
            field("Active Jobs", "status.active", active_jobs),
        ],
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("batch/v1", "CronJob")
};

fn active_jobs(entry: Entry) -> Json {
    let job = |name| json!({ "kind": "Job", "name": name });
    entry.non_empty().map(|names| names.split(", ").map(job).collect::<Json>()).into()
}
