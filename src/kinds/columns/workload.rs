//! The columns of what makes pods.

use super::printer::*;
use crate::kinds::pod;

pub(super) const FAMILY: Family = &[
    (kinds::DEPLOYMENT, DEPLOYMENT),
    (kinds::REPLICA_SET, &[NAME, DESIRED, CURRENT, READY_COUNT, AGE, CONTAINERS, IMAGES, SELECTOR]),
    (kinds::REPLICATION_CONTROLLER, &[NAME, DESIRED, CURRENT, READY_COUNT, AGE, CONTAINERS, IMAGES, PLAIN_SELECTOR]),
    (kinds::STATEFUL_SET, &[NAME, READY, AGE, CONTAINERS, IMAGES]),
    (kinds::DAEMON_SET, DAEMON_SET),
    (kinds::JOB, JOB),
    (kinds::CRON_JOB, CRON_JOB),
    (KindId::of("apps", "ControllerRevision"), CONTROLLER_REVISION),
    (KindId::of("", "PodTemplate"), POD_TEMPLATE),
];

const DESIRED: Printer = number("Desired", "spec.replicas");
const CURRENT: Printer = number("Current", "status.replicas");
const READY_COUNT: Printer = computed("Ready", |set| ready_count(set, "status.readyReplicas")).numeric();
const READY: Printer = computed("Ready", ready);
const CONTAINERS: Printer = computed("Containers", |workload| of_containers(pod::spec(workload.root), "name")).wide();
const IMAGES: Printer = computed("Images", |workload| of_containers(pod::spec(workload.root), "image")).wide();
const SELECTOR: Printer = computed("Selector", |workload| selector(workload.at("spec.selector"))).wide().undescribed();
const PLAIN_SELECTOR: Printer = computed("Selector", |workload| labels(workload.at("spec.selector"))).wide();

fn of_containers(spec: Value, key: &str) -> Cell<'static> {
    or_unset(joined(spec.get("containers"), key), "")
}

fn ready<'a>(workload: &Subject<'a>) -> Cell<'a> {
    let Some(wanted) = workload.at("spec.replicas").integer() else { return Cell::Unset("0/0") };
    owned(format!("{}/{wanted}", ready_count(workload, "status.readyReplicas").text()))
}

fn ready_count<'a>(workload: &Subject<'a>, path: &str) -> Cell<'a> {
    let unstated = if workload.form.is_complete() { Some(0) } else { workload.ready_pods };
    workload.at(path).integer().or(unstated).map_or(Cell::Unknown, Cell::Number)
}

const DEPLOYMENT: &[Printer] = &[
    NAME,
    READY,
    number("Up-to-date", "status.updatedReplicas"),
    number("Available", "status.availableReplicas"),
    AGE,
    CONTAINERS,
    IMAGES,
    SELECTOR,
];

const DAEMON_SET: &[Printer] = &[
    NAME,
    number("Desired", "status.desiredNumberScheduled"),
    number("Current", "status.currentNumberScheduled"),
    computed("Ready", |set| ready_count(set, "status.numberReady")).numeric(),
    number("Up-to-date", "status.updatedNumberScheduled"),
    number("Available", "status.numberAvailable"),
    computed("Node Selector", |set| labels(set.at("spec.template.spec.nodeSelector"))),
    AGE,
    CONTAINERS,
    IMAGES,
    SELECTOR,
];

const JOB: &[Printer] = &[
    NAME,
    computed("Status", job_status).undescribed(),
    computed("Completions", completions),
    computed("Duration", duration),
    AGE,
    CONTAINERS,
    IMAGES,
    SELECTOR,
];

fn job_status<'a>(job: &Subject<'a>) -> Cell<'a> {
    let holds = |name: &&str| job.root.condition(name).get("status").is_true();
    let ended = ["Complete", "Failed"].into_iter().find(holds);
    let deleted = pod::is_deleted(job.root).then_some("Terminating");
    let ending = ["Suspended", "FailureTarget", "SuccessCriteriaMet"].into_iter().find(holds);
    ended.or(deleted).or(ending).map_or(Cell::Unset("Running"), |status| Cell::Text(status.into()))
}

fn completions<'a>(job: &Subject<'a>) -> Cell<'a> {
    let succeeded = job.at("status.succeeded").integer().unwrap_or(0);
    match (job.at("spec.completions").integer(), job.at("spec.parallelism").integer()) {
        (Some(wanted), _) => owned(format!("{succeeded}/{wanted}")),
        (None, Some(parallel @ 2..)) => owned(format!("{succeeded}/1 of {parallel}")),
        _ if succeeded == 0 => Cell::Unset("0/1"),
        _ => owned(format!("{succeeded}/1")),
    }
}

fn duration<'a>(job: &Subject<'a>) -> Cell<'a> {
    match (job.at("status.startTime").time(), job.at("status.completionTime").time()) {
        (None, _) => Cell::Unset(""),
        (Some(start), Some(end)) => Cell::Age(end - start),
        (start, None) => job.since(start),
    }
}

const CRON_JOB: &[Printer] = &[
    NAME,
    text("Schedule", "spec.schedule", ""),
    text("Timezone", "spec.timeZone", NONE).undescribed(),
    computed("Suspend", |job| match job.at("spec.suspend") {
        flag if flag.exists() => Cell::Text(if flag.is_true() { "True" } else { "False" }.into()),
        _ => Cell::Unset(UNSET),
    }),
    count("Active", &["status.active"]).undescribed(),
    computed("Last Schedule", |job| match job.at("status.lastScheduleTime").time() {
        None => Cell::Unset(NONE),
        last => job.since(last),
    }),
    AGE,
    CONTAINERS,
    IMAGES,
    computed("Selector", |job| selector(job.at("spec.jobTemplate.spec.selector"))).wide(),
];

const CONTROLLER_REVISION: &[Printer] =
    &[NAME, computed("Controller", controller).undescribed(), number("Revision", "revision").undescribed(), AGE];

fn controller<'a>(revision: &Subject<'a>) -> Cell<'a> {
    let owner = revision.at("metadata.ownerReferences").find("controller", "true");
    owner.get("name").non_empty().map_or(Cell::Unset(NONE), |name| owned(format!("{}/{name}", qualified_kind(owner))))
}

const POD_TEMPLATE: &[Printer] = &[
    NAME,
    computed("Containers", |template| of_containers(template.at("template.spec"), "name")).undescribed(),
    computed("Images", |template| of_containers(template.at("template.spec"), "image")).undescribed(),
    computed("Pod Labels", |template| labels(template.at("template.metadata.labels"))).undescribed(),
];
