//! Events, namespaces, and the API server's own extension points.

use super::vocabulary::*;
use crate::kinds::printed::table::is_name;

pub(super) const FAMILY: &[Description] = &[
    EVENT,
    NAMESPACE,
    LEASE,
    PRIORITY_CLASS,
    RUNTIME_CLASS,
    CUSTOM_RESOURCE_DEFINITION,
    API_SERVICE,
    Description { short_names: &["cs"], ..Description::cluster_wide("v1", "ComponentStatus") },
];

/// The reader of tables fills an event itself, since its subject may stand outside the row.
const EVENT: Description = Description {
    short_names: &["ev"],
    telltale_fields: &[&["involvedObject"], &["regarding"]],
    table: TableForm {
        signatures: &[
            Signature::including(&["LASTSEEN", "REASON", "MESSAGE"]),
            Signature::including(&["TYPE", "REASON", "AGE", "FROM", "MESSAGE"]),
        ],
        columns: &[
            column("NAMESPACE", Content::MostlyWord(is_name)),
            column("LASTSEEN", Content::Age),
            column("FIRSTSEEN", Content::Age),
            column("COUNT", COUNT),
            column("TYPE", Content::Word(|word| matches!(word, "Normal" | "Warning"))),
            column("REASON", Content::Word(|word| word.starts_with(|first: char| first.is_ascii_alphabetic()))),
            column("OBJECT", Content::Word(is_kind_and_name)),
            column("KIND", ANY_WORD),
            column("SUBOBJECT", Content::FieldPath),
            column("SUBOBJECTPATH", Content::FieldPath),
            column("FROM", Content::Source),
            column("SOURCE", Content::Source),
        ],
        layouts: &[
            event_layout("LASTSEEN TYPE REASON OBJECT MESSAGE"),
            event_layout("NAMESPACE LASTSEEN TYPE REASON OBJECT MESSAGE"),
            event_layout("TYPE REASON AGE FROM MESSAGE"),
            event_layout("FIRSTSEEN LASTSEEN COUNT FROM SUBOBJECTPATH TYPE REASON MESSAGE"),
        ],
        ..TableForm::PLAIN
    },
    ..Description::namespaced("v1", "Event")
};

const fn event_layout(columns: &'static str) -> Layout {
    Layout { columns, wide: &[], recognition: Recognition::Always }
}

fn is_kind_and_name(word: &str) -> bool {
    word.split_once('/').is_some_and(|(kind, _)| is_name(kind) && !kind.contains(':'))
}

const NAMESPACE: Description = Description {
    short_names: &["ns"],
    telltale_fields: &[&["spec.finalizers", "status.phase"]],
    table: TableForm {
        signatures: &[Signature::only(&["STATUS", "AGE"]).likely(), Signature::only(&["LABELS", "STATUS"]).likely()],
        columns: &[column("STATUS", Content::Word(is_namespace_phase)).fills("status.phase", text)],
        layouts: &[Layout { columns: "NAME STATUS AGE", wide: &[], recognition: Recognition::WhenWide }],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Status"]).provided(|printout| {
            !printout.entries.has("Namespace") && printout.entries.value("Status").is_some_and(is_namespace_phase)
        })],
        ending: Ending::Unmarked,
        ..DescribedForm::PLAIN
    },
    ..Description::cluster_wide("v1", "Namespace")
};

fn is_namespace_phase(word: &str) -> bool {
    matches!(word, "Active" | "Terminating")
}

const LEASE: Description = Description {
    table: TableForm {
        signatures: &[Signature::only(&["HOLDER", "AGE"])],
        columns: &[column("HOLDER", OPTIONAL_WORD).fills("spec.holderIdentity", text)],
        ..TableForm::PLAIN
    },
    ..Description::namespaced("coordination.k8s.io/v1", "Lease")
};

const PRIORITY_CLASS: Description = Description {
    short_names: &["pc"],
    table: TableForm {
        signatures: &[Signature::including(&["VALUE", "GLOBAL-DEFAULT"])],
        columns: &[
            column("VALUE", ANY_WORD).fills("value", number),
            column("GLOBAL-DEFAULT", ANY_WORD).fills("globalDefault", fields::flag),
            column("PREEMPTIONPOLICY", ANY_WORD).fills("preemptionPolicy", text),
        ],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Value", "GlobalDefault"])],
        mapping: &[
            field("Value", "value", NUMBER),
            field("GlobalDefault", "globalDefault", FLAG),
            field("PreemptionPolicy", "preemptionPolicy", TEXT),
            field("Description", "description", TEXT),
        ],
        ..DescribedForm::PLAIN
    },
    ..Description::cluster_wide("scheduling.k8s.io/v1", "PriorityClass")
};

const RUNTIME_CLASS: Description = Description {
    table: TableForm {
        signatures: &[Signature::only(&["HANDLER", "AGE"]).likely()],
        columns: &[column("HANDLER", ANY_WORD).fills("handler", text)],
        ..TableForm::PLAIN
    },
    ..Description::cluster_wide("node.k8s.io/v1", "RuntimeClass")
};

const CUSTOM_RESOURCE_DEFINITION: Description = Description {
    short_names: &["crd", "crds"],
    table: TableForm::NAME_AND_DATE,
    ..Description::cluster_wide("apiextensions.k8s.io/v1", "CustomResourceDefinition")
};

const API_SERVICE: Description = Description {
    table: TableForm {
        signatures: &[Signature::only(&["SERVICE", "AVAILABLE", "AGE"]).likely()],
        columns: &[
            // That of the core group is `v1.`, which no other kind takes for a name.
            column("NAME", Content::Word(|word| word.starts_with('v') || word.starts_with("apiservice"))),
            column("SERVICE", ANY_WORD).fills("spec.service", fields::namespace_and_name),
            column("AVAILABLE", CAPITALIZED),
        ],
        ..TableForm::PLAIN
    },
    ..Description::cluster_wide("apiregistration.k8s.io/v1", "APIService")
};
