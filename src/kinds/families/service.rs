//! Services, their endpoints, and the policies that guard them.

use super::vocabulary::*;
use crate::kinds::printed::outline::is_nothing;
use crate::kinds::printed::table::is_address;

pub(super) const FAMILY: &[Description] = &[SERVICE, ENDPOINTS, ENDPOINT_SLICE];

const SERVICE: Description = Description {
    short_names: &["svc"],
    telltale_fields: &[&["spec.sessionAffinity"]],
    table: TableForm {
        signatures: &[Signature::including(&["CLUSTER-IP", "PORT(S)"])],
        columns: &[
            column("TYPE", Content::Word(is_service_type)).fills("spec.type", text),
            column("CLUSTER-IP", Content::MostlyWord(is_address)).fills("spec.clusterIP", text),
            column("EXTERNAL-IP", ANY_WORD).fills("^.externalIP", text),
            column("PORT(S)", ANY_WORD).fills("spec.ports", |cell| cell.split(',').filter_map(listed_port).collect()),
            column("LABELS-OR-SELECTOR", LABELS),
        ],
        layouts: &[Layout {
            columns: "NAME TYPE CLUSTER-IP EXTERNAL-IP PORT(S) AGE",
            // A lone last cell could be the selector or the labels, so it is taken for neither.
            wide: &["LABELS-OR-SELECTOR", "SELECTOR LABELS"],
            recognition: Recognition::Always,
        }],
        finish: finish_row,
    },
    described: DescribedForm {
        signatures: &[keys(&["Session Affinity"]), keys(&["Selector", "Type"])],
        mapping: &[
            field("Selector", "spec.selector", PAIRS),
            field("Type", "spec.type", TEXT),
            field("IP", "spec.clusterIP", TEXT),
            field("External Name", "spec.externalName", TEXT),
            field("LoadBalancer Ingress", "^.externalIP", TEXT),
            field("External IPs", "spec.externalIPs", |entry| entry.value.split(',').collect()),
            field("Session Affinity", "spec.sessionAffinity", TEXT),
            field("Endpoints", "^.endpoints", TEXT),
        ],
        finish: |printout, service| set(service, "spec.ports", described_ports(printout.entries)),
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("v1", "Service")
};

fn finish_row(cells: &Cells, service: &mut Json) {
    // `<none>` tells that there is no selector, so it counts as a value here.
    set(service, "spec.selector", cells.printed("SELECTOR").map(fields::pairs));
    // Until 1.8 there was no TYPE column, but only a load balancer waits for its address.
    if cells.get("EXTERNAL-IP") == Some("<pending>") {
        set(service, "spec.type", "LoadBalancer");
    }
}

fn is_service_type(word: &str) -> bool {
    matches!(word, "ClusterIP" | "NodePort" | "LoadBalancer" | "ExternalName")
}

/// `80/TCP`, or `80:30080/TCP`.
fn listed_port(text: &str) -> Option<Json> {
    let [service_port, node_port, protocol] = groups(pattern!(r"^(\d+)(?::(\d+))?/(\w+)$"), text)?;
    let mut port = json!({ "port": number(service_port), "protocol": protocol });
    set(&mut port, "nodePort", number(node_port));
    Some(port)
}

fn named_port(name: &str, port_number: &str, protocol: &str) -> Json {
    let mut port = json!({ "port": number(port_number), "protocol": protocol });
    if !is_nothing(name) {
        set(&mut port, "name", name);
    }
    port
}

/// Each `Port` entry starts a port, which the entries after it complete.
fn described_ports(service: Section) -> Vec<Json> {
    let mut ports = Vec::new();
    for entry in service.entries() {
        let Some([name, value, protocol]) = groups(pattern!(r"^(?:(\S+) +)?([\w-]+)/(\w+)$"), entry.value) else {
            continue;
        };
        match (entry.key, ports.last_mut()) {
            ("Port", _) => ports.push(named_port(name, value, protocol)),
            ("TargetPort", Some(port)) => set(port, "targetPort", number_or_name(value)),
            ("NodePort", Some(port)) => set(port, "nodePort", number(value)),
            _ => {}
        }
    }
    ports
}

const ENDPOINTS: Description = Description {
    short_names: &["ep"],
    telltale_fields: &[&["subsets"]],
    table: TableForm {
        signatures: &[Signature::only(&["ENDPOINTS", "AGE"])],
        columns: &[column("ENDPOINTS", Content::Addresses).fills("^.endpoints", text)],
        layouts: &[Layout { columns: "NAME ENDPOINTS AGE", wide: &[], recognition: Recognition::WhenWide }],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Subsets"])],
        mapping: &[field("Subsets", "subsets", subsets)],
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("v1", "Endpoints")
};

fn subsets(entry: Entry) -> Json {
    let mut subsets = Vec::new();
    for part in entry.body.entries() {
        match (part.key, subsets.last_mut()) {
            ("Addresses", _) => subsets.push(json!({ "addresses": addresses(part) })),
            ("NotReadyAddresses", Some(subset)) => set(subset, "notReadyAddresses", addresses(part)),
            ("Ports", Some(subset)) => set(subset, "ports", port_table(part)),
            _ => {}
        }
    }
    subsets.into()
}

fn addresses(entry: Entry) -> Json {
    let Some(list) = entry.non_empty() else { return json!([]) };
    list.split(',').map(|address| json!({ "ip": address })).collect()
}

fn port_table(entry: Entry) -> Json {
    let mut ports = Vec::new();
    for row in entry.body.table() {
        if let [name, port_number, protocol, ..] = row[..] {
            ports.push(named_port(name, port_number, protocol));
        }
    }
    ports.into()
}

const ENDPOINT_SLICE: Description = Description {
    telltale_fields: &[&["addressType"]],
    table: TableForm {
        signatures: &[Signature::including(&["ADDRESSTYPE"])],
        columns: &[
            column("ADDRESSTYPE", ANY_WORD).fills("addressType", text),
            column("PORTS", Content::List),
            column("ENDPOINTS", Content::Addresses),
        ],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["AddressType"])],
        mapping: &[
            field("AddressType", "addressType", TEXT),
            field("Ports", "ports", port_table),
            field("Endpoints", "endpoints", |entry| entry.body.entries().map(slice_endpoint).collect()),
        ],
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("discovery.k8s.io/v1", "EndpointSlice")
};

fn slice_endpoint(entry: Entry) -> Json {
    let mut endpoint = json!({ "addresses": entry.value.split(", ").collect::<Json>() });
    set(&mut endpoint, "conditions.ready", entry.body.section("Conditions").get("Ready").map(FLAG));
    set(&mut endpoint, "nodeName", entry.body.value("NodeName"));
    set(&mut endpoint, "targetRef", entry.body.value("TargetRef").map(fields::kind_and_name));
    endpoint
}
