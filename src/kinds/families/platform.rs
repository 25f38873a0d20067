//! OpenShift and its Operator Lifecycle Manager.

use super::vocabulary::*;

pub(super) const FAMILY: &[Description] = &[
    CLUSTER_OPERATOR,
    CLUSTER_VERSION,
    MACHINE_CONFIG_POOL,
    SERVICE_VERSION,
    Description {
        telltale_fields: &[&["status.infrastructureName"]],
        ..Description::cluster_wide(CONFIGURATION, "Infrastructure")
    },
    Description {
        telltale_fields: &[&["spec.networkType", "spec.clusterNetwork"]],
        ..Description::cluster_wide(CONFIGURATION, "Network")
    },
    Description { short_names: &["mc"], ..Description::cluster_wide(MACHINE_CONFIGURATION, "MachineConfig") },
    Description { short_names: &["is"], ..Description::namespaced("image.openshift.io/v1", "ImageStream") },
    Description { short_names: &["bc"], ..Description::namespaced("build.openshift.io/v1", "BuildConfig") },
    Description { short_names: &["catsrc"], ..Description::namespaced(OPERATORS, "CatalogSource") },
    Description::namespaced(OPERATORS, "InstallPlan"),
    Description { references: installed_version, ..Description::namespaced(OPERATORS, "Subscription") },
];

const CONFIGURATION: &str = "config.openshift.io/v1";
const MACHINE_CONFIGURATION: &str = "machineconfiguration.openshift.io/v1";
const OPERATORS: &str = "operators.coreos.com/v1alpha1";

const CLUSTER_OPERATOR: Description = Description {
    short_names: &["co"],
    table: TableForm {
        signatures: &[Signature::including(&["AVAILABLE", "PROGRESSING", "DEGRADED"])],
        columns: &[
            column("VERSION", Content::MostlyWord(|word| word.starts_with(|first: char| first.is_ascii_digit()))),
            column("AVAILABLE", TRUTH),
            column("PROGRESSING", TRUTH),
            column("DEGRADED", TRUTH),
            column("SINCE", Content::AgeOrEmpty),
        ],
        layouts: &[Layout {
            columns: "NAME VERSION AVAILABLE PROGRESSING DEGRADED SINCE",
            wide: &["MESSAGE"],
            recognition: Recognition::Always,
        }],
        finish: fill_operator,
    },
    ..Description::cluster_wide(CONFIGURATION, "ClusterOperator")
};

/// Where the cells stand under their headings, it may also be empty.
const TRUTH: Content = Content::Word(|word| word.is_empty() || verdict::truth(word).is_some());

/// An operator that has never run has a row with nothing but its name.
fn fill_operator(cells: &Cells, operator: &mut Json) {
    verdict::fill_conditions(cells, operator);
    if ["AVAILABLE", "PROGRESSING", "DEGRADED"].into_iter().all(|column| cells.get(column).is_none()) {
        fields::add_condition(operator, "Available", "Unknown");
    }
}

const CLUSTER_VERSION: Description = Description {
    telltale_fields: &[&["spec.clusterID"]],
    table: TableForm {
        signatures: &[Signature::including(&["VERSION", "AVAILABLE", "PROGRESSING", "SINCE", "STATUS"])],
        columns: &[column("STATUS", Content::Message)],
        finish: fill_version,
        ..TableForm::PLAIN
    },
    ..Description::cluster_wide(CONFIGURATION, "ClusterVersion")
};

/// Its table has no column for `Failing`, but the operator then starts its message with one of these.
fn fill_version(cells: &Cells, version: &mut Json) {
    verdict::fill_conditions(cells, version);
    let is_failure =
        |status: &&str| status.starts_with("Error while reconciling") || status.starts_with("Unable to apply");
    if let Some(message) = cells.get("STATUS").filter(is_failure) {
        push(version, "status.conditions", json!({ "type": "Failing", "status": "True", "message": message }));
    }
}

const MACHINE_CONFIG_POOL: Description = Description {
    short_names: &["mcp"],
    table: TableForm {
        signatures: &[Signature::including(&["CONFIG", "UPDATED", "UPDATING"])],
        columns: &[
            column("CONFIG", Content::MostlyWord(|word| verdict::truth(word).is_none())),
            column("UPDATED", TRUTH),
            column("UPDATING", TRUTH),
            column("DEGRADED", TRUTH),
        ],
        layouts: &[Layout {
            columns: "NAME CONFIG UPDATED UPDATING DEGRADED MACHINECOUNT READYMACHINECOUNT UPDATEDMACHINECOUNT \
                DEGRADEDMACHINECOUNT AGE",
            wide: &[],
            recognition: Recognition::Always,
        }],
        ..TableForm::PLAIN
    },
    ..Description::cluster_wide(MACHINE_CONFIGURATION, "MachineConfigPool")
};

const SERVICE_VERSION: Description = Description {
    short_names: &["csv"],
    references: installed_deployments,
    table: TableForm {
        signatures: &[Signature::including(&["DISPLAY", "REPLACES", "PHASE"])],
        columns: &[
            column("DISPLAY", Content::Phrase),
            column("VERSION", ANY_WORD),
            column("REPLACES", OPTIONAL_WORD),
            column("PHASE", ANY_WORD).fills("status.phase", text),
        ],
        ..TableForm::PLAIN
    },
    ..Description::namespaced(OPERATORS, "ClusterServiceVersion")
};

fn installed_deployments(version: Value<'_>) -> Vec<Reference<'_>> {
    // A copy stands in every namespace that the operator watches, and installs nothing there.
    if version.text_at("status.reason") == "Copied" {
        return Vec::new();
    }
    let deployments = version.each("spec.install.spec.deployments");
    deployments
        .map(|deployment| Reference::new(Relation::Installs, kinds::DEPLOYMENT, deployment.text_at("name")))
        .collect()
}

fn installed_version(subscription: Value<'_>) -> Vec<Reference<'_>> {
    vec![Reference::new(
        Relation::Installs,
        kinds::CLUSTER_SERVICE_VERSION,
        subscription.text_at("status.installedCSV"),
    )]
}
