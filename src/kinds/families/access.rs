//! Roles, their bindings, and requests for certificates.

use super::vocabulary::*;

const RBAC: &str = "rbac.authorization.k8s.io/v1";

/// `describe` prints no namespace for a role or a binding. Where nothing tells, it is taken for the cluster's.
pub(super) const FAMILY: &[Description] = &[ROLE, CLUSTER_ROLE, ROLE_BINDING, CLUSTER_ROLE_BINDING, SIGNING_REQUEST];

const ROLE_ENTRIES: DescribedForm = DescribedForm {
    mapping: &[field("PolicyRule", "rules", |entry| entry.body.table_lines().filter_map(policy_rule).collect())],
    ending: Ending::Unmarked,
    ..DescribedForm::PLAIN
};

/// `deployments.apps/scale  []  [web]  [get update]`, or for a path `[/metrics]  []  [get]`.
fn policy_rule(row: &str) -> Option<Json> {
    let layout = pattern!(r"^(?:([^\s./\[]+)(?:\.([^\s/]+))?(/\S+)? +)?\[(.*?)\] +\[(.*?)\] +\[(.*?)\]");
    let [resource, group, subresource, paths, names, verbs] = groups(layout, row)?;
    let mut rule = json!({ "verbs": entries::bracketed_list(verbs) });
    if resource.is_empty() {
        set(&mut rule, "nonResourceURLs", entries::bracketed_list(paths));
    } else {
        set(&mut rule, "apiGroups", json!([group]));
        set(&mut rule, "resources", json!([format!("{resource}{subresource}")]));
    }
    set(&mut rule, "resourceNames", (!names.is_empty()).then(|| entries::bracketed_list(names)));
    Some(rule)
}

const ROLE: Description = Description {
    table: TableForm::NAME_AND_DATE,
    described: DescribedForm {
        signatures: &[keys(&["PolicyRule"]).provided(|printout| printout.hinted == Some(kinds::ROLE))],
        ..ROLE_ENTRIES
    },
    ..Description::namespaced(RBAC, "Role")
};

const CLUSTER_ROLE: Description = Description {
    table: TableForm::NAME_AND_DATE,
    described: DescribedForm { signatures: &[keys(&["PolicyRule"])], ..ROLE_ENTRIES },
    ..Description::cluster_wide(RBAC, "ClusterRole")
};

const BINDING_TABLE: TableForm = TableForm {
    signatures: &[Signature::only(&["ROLE", "AGE"]).possible()],
    columns: &[column("ROLE", ANY_WORD).fills("roleRef", fields::kind_and_name)],
    ..TableForm::PLAIN
};

const BINDING_ENTRIES: DescribedForm = DescribedForm {
    mapping: &[
        field("Role", "roleRef", |entry| mapped(ROLE_REFERENCE, entry.body)),
        field("Subjects", "subjects", subjects),
    ],
    ending: Ending::Unmarked,
    ..DescribedForm::PLAIN
};

const ROLE_REFERENCE: Mapping = &[field("Kind", "kind", TEXT), field("Name", "name", TEXT)];

const ROLE_BINDING: Description = Description {
    table: TableForm {
        signatures: &[
            Signature::only(&["ROLE", "AGE"]).possible(),
            Signature::only(&["NAMESPACE", "ROLE", "AGE"]).likely(),
        ],
        ..BINDING_TABLE
    },
    described: DescribedForm {
        signatures: &[keys(&["Role", "Subjects"]).provided(is_namespaced_binding)],
        ..BINDING_ENTRIES
    },
    ..Description::namespaced(RBAC, "RoleBinding")
};

fn is_namespaced_binding(printout: &Printout) -> bool {
    printout.hinted == Some(kinds::ROLE_BINDING) || printout.entries.section("Role").value("Kind") == Some("Role")
}

const CLUSTER_ROLE_BINDING: Description = Description {
    table: BINDING_TABLE,
    described: DescribedForm { signatures: &[keys(&["Role", "Subjects"])], ..BINDING_ENTRIES },
    ..Description::cluster_wide(RBAC, "ClusterRoleBinding")
};

fn subjects(entry: Entry) -> Json {
    let mut subjects = Vec::new();
    for row in entry.body.table() {
        match row[..] {
            ["ServiceAccount", name, namespace] => {
                subjects.push(json!({ "kind": "ServiceAccount", "name": name, "namespace": namespace }));
            }
            [kind, ref name @ ..] => subjects.push(json!({ "kind": kind, "name": name.join(" ") })),
            [] => {}
        }
    }
    subjects.into()
}

const SIGNING_REQUEST: Description = Description {
    short_names: &["csr"],
    table: TableForm {
        signatures: &[Signature::including(&["REQUESTOR", "CONDITION"])],
        columns: &[
            column("SIGNERNAME", ANY_WORD).fills("spec.signerName", text),
            column("REQUESTOR", ANY_WORD).fills("spec.username", text),
            column("REQUESTEDDURATION", ANY_WORD),
            column("CONDITION", CAPITALIZED),
        ],
        finish: fill_decision,
        ..TableForm::PLAIN
    },
    ..Description::cluster_wide("certificates.k8s.io/v1", "CertificateSigningRequest")
};

/// `Pending`, or a list such as `Approved,Issued`.
fn fill_decision(cells: &Cells, request: &mut Json) {
    for word in cells.get("CONDITION").unwrap_or("").split(',') {
        if matches!(word, "Approved" | "Denied" | "Failed") {
            fields::add_condition(request, word, "True");
        }
    }
}
