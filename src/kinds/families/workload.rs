//! What keeps pods running.

use super::vocabulary::*;
use crate::kinds::printed::pod::template;
use crate::model::form::PRINTED;

pub(super) const FAMILY: &[Description] = &[
    STATEFUL_SET,
    DAEMON_SET,
    DEPLOYMENT,
    REPLICA_SET,
    REPLICATION_CONTROLLER,
    DEPLOYMENT_CONFIG,
    CONTROLLER_REVISION,
];

/// What `-o wide` adds for most kinds that have a pod template.
pub(super) const TEMPLATE_COLUMNS: &[&str] = &["CONTAINERS IMAGES SELECTOR"];

/// A workload that wants a stated number of pods.
const fn replicated(api_version: &'static str, name: &'static str) -> Description {
    Description {
        role: Role::Workload,
        references: super::pod::references,
        standing: |workload| standing(workload, replicas(workload)),
        replicas,
        table: REPLICATED_TABLE,
        described: REPLICATED_ENTRIES,
        ..Description::namespaced(api_version, name)
    }
}

const REPLICATED_TABLE: TableForm = TableForm {
    columns: &[
        column("DESIRED", COUNT).fills("spec.replicas", number),
        column("CURRENT", COUNT).fills("status.replicas", number),
        column("UP-TO-DATE", COUNT).fills("status.updatedReplicas", number),
        column("AVAILABLE", COUNT).fills("status.availableReplicas", number),
        column("READY", RATIO).fills("status.readyReplicas", |cell| number(before_slash(cell))),
        column("READY", RATIO).fills("spec.replicas", |cell| number(after_slash(cell))),
        column("SELECTOR", Content::Selector).fills("spec.selector", fields::label_selector),
    ],
    finish: finish_replicated_row,
    ..TableForm::PLAIN
};

/// Replica sets and replication controllers print READY as a plain count.
const COUNTED_COLUMNS: &[Column] = &[
    column("DESIRED", COUNT).fills("spec.replicas", number),
    column("CURRENT", COUNT).fills("status.replicas", number),
    column("READY", COUNT).fills("status.readyReplicas", number),
    column("SELECTOR", Content::Selector).fills("spec.selector", fields::label_selector),
];

const REPLICATED_ENTRIES: DescribedForm = DescribedForm {
    mapping: &[
        field("Replicas", "spec.replicas", |entry| figure(entry, "desired")),
        field("Replicas", "status.replicas", |entry| figure(entry, "current")),
        field("Replicas", "status.replicas", |entry| figure(entry, "total")),
        field("Replicas", "status.updatedReplicas", |entry| figure(entry, "updated")),
        field("Replicas", "status.availableReplicas", |entry| figure(entry, "available")),
        field("Replicas", "^.noReadyCount", |entry| (!entry.value.contains("available")).then_some(true).into()),
        field("StrategyType", "spec.strategy.type", TEXT),
        field("MinReadySeconds", "spec.minReadySeconds", NUMBER),
        field("NewReplicaSet", "^.newReplicaSet", FIRST_WORD),
        field("Update Strategy", "spec.updateStrategy.type", TEXT),
    ],
    finish: fill_template,
    ..DescribedForm::PLAIN
};

const TEMPLATE_ENTRIES: Mapping = &[
    field("Selector", "spec.selector", SELECTOR),
    field("Pod Template", "spec.template", template),
    field("Conditions", "status.conditions", entries::conditions),
];

pub(super) fn fill_template(printout: &Printout, workload: &mut Json) {
    apply(TEMPLATE_ENTRIES, printout.entries, workload);
}

pub(super) fn fill_containers(cells: &Cells, workload: &mut Json) {
    let (Some(names), Some(images)) = (cells.get("CONTAINERS"), cells.get("IMAGES")) else { return };
    for (name, image) in names.split(',').zip(images.split(',')) {
        push(workload, "spec.template.spec.containers", json!({ "name": name, "image": image }));
    }
}

fn finish_replicated_row(cells: &Cells, workload: &mut Json) {
    fill_containers(cells, workload);
    if cells.get("READY").is_none() && cells.get("AVAILABLE").is_none() {
        set(workload, "^.noReadyCount", true);
    }
}

fn replicas(workload: Value) -> Option<Replicas> {
    let ready = workload.at("status.readyReplicas").or(workload.at("status.availableReplicas"));
    counted(workload, ready, workload.at("spec.replicas"))
}

fn counted(workload: Value, ready: Value, wanted: Value) -> Option<Replicas> {
    if !workload.get("status").exists() {
        return None;
    }
    // The API leaves a zero out. `describe` of some kinds leaves the figure out, whatever it is.
    let ready = match ready.integer() {
        Some(ready) => ready,
        None if workload.get(PRINTED).get("noReadyCount").exists() => return None,
        None => 0,
    };
    Some(Replicas { ready, wanted: wanted.integer()? })
}

fn standing(workload: Value, replicas: Option<Replicas>) -> Standing {
    let Some(Replicas { ready, wanted }) = replicas else { return health::by_conditions(workload) };
    if wanted == 0 {
        Standing::new(Health::Done, "Scaled to 0")
    } else if ready == 0 {
        Standing::new(Health::Broken, "Unavailable")
    } else if ready < wanted {
        Standing::new(Health::Degraded, "Short of pods")
    } else if workload.condition("Progressing").get("status").is_false() {
        Standing::new(Health::Degraded, "Rollout stuck")
    } else {
        Standing::new(Health::Healthy, "Available")
    }
}

/// Whether the `Replicas` entry, which each kind words in its own way, holds this phrase.
fn replicas_say(printout: &Printout, phrase: &str) -> bool {
    printout.entries.value("Replicas").is_some_and(|replicas| replicas.contains(phrase))
}

const DEPLOYMENT: Description = Description {
    short_names: &["deploy"],
    telltale_fields: &[&["spec.template.spec.containers", "spec.selector", "spec.progressDeadlineSeconds"]],
    table: TableForm {
        signatures: &[Signature::including(&["UP-TO-DATE", "AVAILABLE"]).likely()],
        layouts: &[Layout {
            columns: "NAME READY UP-TO-DATE AVAILABLE AGE",
            wide: TEMPLATE_COLUMNS,
            recognition: Recognition::Always,
        }],
        ..REPLICATED_TABLE
    },
    described: DescribedForm {
        signatures: &[
            keys(&["StrategyType"]),
            keys(&["Replicas"]).provided(|printout| replicas_say(printout, "updated")),
        ],
        ..REPLICATED_ENTRIES
    },
    ..replicated("apps/v1", "Deployment")
};

const COUNTED_SIGNATURE: Signature = Signature::only(&["DESIRED", "CURRENT", "READY", "AGE"]);
const COUNTED_LAYOUTS: &[Layout] =
    &[Layout { columns: "NAME DESIRED CURRENT READY AGE", wide: TEMPLATE_COLUMNS, recognition: Recognition::WhenWide }];

const REPLICA_SET: Description = Description {
    short_names: &["rs"],
    telltale_fields: &[&["spec.template.spec.containers", "spec.selector.matchLabels", "spec.replicas"]],
    table: TableForm {
        signatures: &[COUNTED_SIGNATURE.likely()],
        columns: COUNTED_COLUMNS,
        layouts: COUNTED_LAYOUTS,
        ..REPLICATED_TABLE
    },
    described: DescribedForm {
        signatures: &[keys(&["Replicas"]).provided(|printout| replicas_say(printout, "current /"))],
        ..REPLICATED_ENTRIES
    },
    ..replicated("apps/v1", "ReplicaSet")
};

const REPLICATION_CONTROLLER: Description = Description {
    short_names: &["rc"],
    table: TableForm {
        signatures: &[COUNTED_SIGNATURE.possible()],
        columns: COUNTED_COLUMNS,
        layouts: COUNTED_LAYOUTS,
        ..REPLICATED_TABLE
    },
    described: DescribedForm {
        signatures: &[keys(&["Selector", "Replicas"]).provided(is_replication_controller)],
        ..REPLICATED_ENTRIES
    },
    ..replicated("v1", "ReplicationController")
};

/// It is described exactly as a replica set is, so only what surrounds its entries can tell.
fn is_replication_controller(printout: &Printout) -> bool {
    let is_of_deployment_config = |key| {
        let entry = printout.entries.get(key).unwrap_or_default();
        entry.lines().any(|line| line.starts_with("openshift.io/deployment-config.name"))
    };
    replicas_say(printout, "current /")
        && (printout.hinted == Some(kinds::REPLICATION_CONTROLLER)
            || printout.events.iter().any(|row| row.contains(" replication-controller "))
            || is_of_deployment_config("Labels")
            || is_of_deployment_config("Annotations"))
}

const STATEFUL_SET: Description = Description {
    short_names: &["sts"],
    telltale_fields: &[&["spec.template.spec.containers", "spec.selector", "spec.podManagementPolicy"]],
    table: TableForm {
        signatures: &[
            Signature::only(&["READY", "AGE"]).likely(),
            Signature::only(&["DESIRED", "CURRENT", "AGE"]).likely(),
        ],
        layouts: &[Layout {
            columns: "NAME READY AGE",
            wide: &["CONTAINERS IMAGES"],
            recognition: Recognition::WhenWide,
        }],
        ..REPLICATED_TABLE
    },
    described: DescribedForm {
        signatures: &[
            keys(&["Update Strategy", "Replicas"]),
            keys(&["Volume Claims", "Replicas"]),
            keys(&["Replicas"])
                .provided(|printout| replicas_say(printout, "desired |") && !replicas_say(printout, "updated")),
        ],
        ..REPLICATED_ENTRIES
    },
    ..replicated("apps/v1", "StatefulSet")
};

const DAEMON_SET: Description = Description {
    short_names: &["ds"],
    standing: |set| standing(set, daemon_replicas(set)),
    replicas: daemon_replicas,
    telltale_fields: &[&["spec.template.spec.containers", "status.desiredNumberScheduled"]],
    table: TableForm {
        signatures: &[Signature::including(&["DESIRED", "CURRENT", "NODESELECTOR"])],
        columns: &[
            column("DESIRED", COUNT).fills("status.desiredNumberScheduled", number),
            column("CURRENT", COUNT).fills("status.currentNumberScheduled", number),
            column("READY", COUNT).fills("status.numberReady", number),
            column("UP-TO-DATE", COUNT).fills("status.updatedNumberScheduled", number),
            column("AVAILABLE", COUNT).fills("status.numberAvailable", number),
            column("NODESELECTOR", LABELS),
        ],
        layouts: &[Layout {
            columns: "NAME DESIRED CURRENT READY UP-TO-DATE AVAILABLE NODESELECTOR AGE",
            wide: TEMPLATE_COLUMNS,
            recognition: Recognition::Always,
        }],
        finish: fill_containers,
    },
    described: DescribedForm {
        signatures: &[keys(&["Node-Selector"])],
        mapping: &[
            field("Desired Number of Nodes Scheduled", "status.desiredNumberScheduled", NUMBER),
            field("Current Number of Nodes Scheduled", "status.currentNumberScheduled", NUMBER),
            field("Number of Nodes Scheduled with Up-to-date Pods", "status.updatedNumberScheduled", NUMBER),
            field("Number of Nodes Scheduled with Available Pods", "status.numberAvailable", NUMBER),
        ],
        ..REPLICATED_ENTRIES
    },
    ..replicated("apps/v1", "DaemonSet")
};

fn daemon_replicas(set: Value) -> Option<Replicas> {
    let ready = set.at("status.numberReady").or(set.at("status.numberAvailable"));
    counted(set, ready, set.at("status.desiredNumberScheduled"))
}

const DEPLOYMENT_CONFIG: Description = Description {
    short_names: &["dc"],
    table: TableForm {
        signatures: &[Signature::including(&["REVISION", "DESIRED", "CURRENT", "TRIGGEREDBY"])],
        ..REPLICATED_TABLE
    },
    described: DescribedForm {
        signatures: &[keys(&["Latest Version", "Triggers"])],
        mapping: &[field("Replicas", "spec.replicas", NUMBER), field("Template", "spec.template", template)],
        ending: Ending::Unmarked,
        ..DescribedForm::PLAIN
    },
    ..replicated("apps.openshift.io/v1", "DeploymentConfig")
};

const CONTROLLER_REVISION: Description = Description {
    table: TableForm {
        signatures: &[Signature::only(&["CONTROLLER", "REVISION", "AGE"]).likely()],
        columns: &[column("CONTROLLER", ANY_WORD), column("REVISION", COUNT).fills("revision", number)],
        ..TableForm::PLAIN
    },
    ..Description::namespaced("apps/v1", "ControllerRevision")
};
