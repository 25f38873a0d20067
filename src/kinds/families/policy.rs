//! Quotas, budgets and admission.

use serde_json::Map;

use super::vocabulary::*;

pub(super) const FAMILY: &[Description] = &[
    RESOURCE_QUOTA,
    LIMIT_RANGE,
    DISRUPTION_BUDGET,
    admission("MutatingWebhookConfiguration", WEBHOOK_SIGNATURES),
    admission("ValidatingWebhookConfiguration", WEBHOOK_SIGNATURES),
    admission("ValidatingAdmissionPolicy", &[Signature::including(&["VALIDATIONS", "PARAMKIND"])]),
    // A binding of a mutating policy prints the same columns.
    admission("ValidatingAdmissionPolicyBinding", &[Signature::including(&["POLICYNAME", "PARAMREF"]).likely()]),
];

const WEBHOOK_SIGNATURES: &[Signature] = &[Signature::only(&["WEBHOOKS", "AGE"]).possible()];

const fn admission(name: &'static str, signatures: &'static [Signature]) -> Description {
    Description {
        table: TableForm { signatures, ..TableForm::PLAIN },
        ..Description::cluster_wide("admissionregistration.k8s.io/v1", name)
    }
}

const RESOURCE_QUOTA: Description = Description {
    short_names: &["quota"],
    telltale_fields: &[&["spec.hard"]],
    table: TableForm {
        signatures: &[Signature::including(&["REQUEST", "LIMIT"])],
        columns: &[
            column("REQUEST", Content::Amounts(|resource| !resource.starts_with("limits."))),
            column("LIMIT", Content::Amounts(|resource| resource.starts_with("limits."))),
        ],
        finish: fill_listed_usage,
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Namespace"]).provided(|printout| printout.heading().starts_with("Resource"))],
        mapping: &[field("Scopes", "spec.scopes", |entry| entry.value.split(", ").collect())],
        finish: fill_described_usage,
        ending: Ending::Unmarked,
    },
    ..Description::namespaced("v1", "ResourceQuota")
};

#[derive(Default)]
struct Usage {
    used: Map<String, Json>,
    hard: Map<String, Json>,
}

impl Usage {
    fn add(&mut self, resource: &str, used: &str, hard: &str) {
        self.used.insert(resource.into(), used.into());
        self.hard.insert(resource.into(), hard.into());
    }

    fn fill(self, quota: &mut Json) {
        set(quota, "status.used", self.used);
        set(quota, "status.hard", self.hard);
    }
}

/// `pods: 3/10, requests.cpu: 1/2`.
fn fill_listed_usage(cells: &Cells, quota: &mut Json) {
    let mut usage = Usage::default();
    for cell in [cells.get("REQUEST"), cells.get("LIMIT")].into_iter().flatten() {
        for (resource, amounts) in cell.split(", ").filter_map(|item| item.split_once(": ")) {
            usage.add(resource, before_slash(amounts), after_slash(amounts));
        }
    }
    usage.fill(quota);
}

fn fill_described_usage(printout: &Printout, quota: &mut Json) {
    let mut usage = Usage::default();
    for row in printout.appendix.table() {
        if let [resource, used, hard, ..] = row[..] {
            usage.add(resource, used, hard);
        }
    }
    usage.fill(quota);
}

const LIMIT_RANGE: Description = Description {
    short_names: &["limits"],
    table: TableForm::NAME_AND_DATE,
    described: DescribedForm {
        signatures: &[keys(&["Namespace"]).provided(|printout| printout.heading().starts_with("Type"))],
        finish: fill_limits,
        ending: Ending::Unmarked,
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("v1", "LimitRange")
};

/// The fields of the columns that follow Type and Resource.
const BOUNDS: [&str; 5] = ["min", "max", "defaultRequest", "default", "maxLimitRequestRatio"];

/// A row holds the bounds of one resource. Rows of one type make one item.
fn fill_limits(printout: &Printout, range: &mut Json) {
    let mut limits: Vec<Json> = Vec::new();
    for row in printout.appendix.table() {
        let [limited, resource, ref amounts @ ..] = row[..] else { continue };
        if limits.last().is_none_or(|limit| limit["type"] != limited) {
            limits.push(json!({ "type": limited }));
        }
        let Some(limit) = limits.last_mut() else { continue };
        for (bound, amount) in BOUNDS.into_iter().zip(amounts) {
            if *amount != "-" {
                limit[bound][resource] = text(amount);
            }
        }
    }
    set(range, "spec.limits", limits);
}

const DISRUPTION_BUDGET: Description = Description {
    short_names: &["pdb"],
    table: TableForm {
        signatures: &[Signature::including(&["MINAVAILABLE", "ALLOWEDDISRUPTIONS"])],
        columns: &[
            column("MINAVAILABLE", ANY_WORD).fills("spec.minAvailable", budget),
            column("MAXUNAVAILABLE", ANY_WORD).fills("spec.maxUnavailable", budget),
            column("ALLOWEDDISRUPTIONS", COUNT).fills("status.disruptionsAllowed", number),
        ],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Min available"]), keys(&["Max unavailable"])],
        mapping: &[
            field("Min available", "spec.minAvailable", NUMBER_OR_NAME),
            field("Max unavailable", "spec.maxUnavailable", NUMBER_OR_NAME),
            field("Selector", "spec.selector", SELECTOR),
            field("Status", "status", |entry| mapped(BUDGET_STATUS, entry.body)),
        ],
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("policy/v1", "PodDisruptionBudget")
};

const BUDGET_STATUS: Mapping = &[
    field("Allowed disruptions", "disruptionsAllowed", NUMBER),
    field("Current", "currentHealthy", NUMBER),
    field("Desired", "desiredHealthy", NUMBER),
    field("Total", "expectedPods", NUMBER),
];

fn budget(cell: &str) -> Json {
    if cell == "N/A" { Json::Null } else { number_or_name(cell) }
}
