//! NetworkPolicy, whose rules `describe` prints in a form of their own.

use super::vocabulary::*;

pub(super) const FAMILY: &[Description] = &[NETWORK_POLICY];

const NETWORK_POLICY: Description = Description {
    short_names: &["netpol"],
    table: TableForm {
        signatures: &[Signature::including(&["POD-SELECTOR", "AGE"]).likely()],
        columns: &[column("POD-SELECTOR", Content::Selector).fills("spec.podSelector", fields::label_selector)],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Created on", "Spec"])],
        mapping: &[
            field("Created on", "metadata.creationTimestamp", DATE),
            field("Spec", "spec", |entry| mapped(SPEC, entry.body)),
        ],
        ending: Ending::Unmarked,
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("networking.k8s.io/v1", "NetworkPolicy")
};

const SPEC: Mapping = &[
    field("PodSelector", "podSelector", selector),
    field("Allowing ingress traffic", "ingress", rules),
    field("Allowing egress traffic", "egress", rules),
    field("Policy Types", "policyTypes", |entry| {
        entry.non_empty().map(|types| types.split(", ").collect::<Json>()).into()
    }),
];

const PEER: Mapping = &[
    field("NamespaceSelector", "namespaceSelector", selector),
    field("PodSelector", "podSelector", selector),
    field("IPBlock", "ipBlock", |entry| mapped(BLOCK, entry.body)),
];

const BLOCK: Mapping = &[
    field("CIDR", "cidr", TEXT),
    field("Except", "except", |entry| entry.non_empty().map(|ranges| ranges.split(", ").collect::<Json>()).into()),
];

/// Here `<none>` is the selector that takes everything.
fn selector(entry: Entry) -> Json {
    if entry.value.starts_with("<none>") { json!({}) } else { fields::label_selector(entry.value) }
}

/// Each rule prints its ports and then its peers, with `<any>` for none.
fn rules(direction: Entry) -> Json {
    let mut rules: Vec<Json> = Vec::new();
    let mut has_seen_peers = true;
    for entry in direction.body.entries() {
        let is_port = entry.key.starts_with("To Port");
        if is_port && has_seen_peers {
            rules.push(json!({}));
        }
        has_seen_peers = !is_port;
        let Some(rule) = rules.last_mut().filter(|_| !entry.value.starts_with("<any>")) else { continue };
        if is_port {
            push(rule, "ports", port(entry));
        } else {
            push(rule, if entry.key == "From" { "from" } else { "to" }, mapped(PEER, entry.body));
        }
    }
    rules.into()
}

/// `80/TCP`, `http/TCP`, `<nil>/UDP`, or the range `8000-8080/TCP`.
fn port(entry: Entry) -> Json {
    let mut port = json!({ "protocol": after_slash(entry.value) });
    match (before_slash(entry.value), entry.key) {
        ("<nil>", _) => {}
        (range, "To Port Range") => {
            let (first, last) = range.split_once('-').unwrap_or((range, ""));
            set(&mut port, "port", number(first));
            set(&mut port, "endPort", number(last));
        }
        (one, _) => set(&mut port, "port", number_or_name(one)),
    }
    port
}
