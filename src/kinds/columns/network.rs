//! The columns of services, their endpoints, and the ways into them.

use itertools::Itertools;

use super::printer::*;
use crate::kinds::pod::protocol;
use crate::kinds::printed::fields::first_word;

const NETWORKING: &str = "networking.k8s.io";

pub(super) const FAMILY: Family = &[
    (kinds::SERVICE, SERVICE),
    (kinds::ENDPOINTS, &[NAME, computed("Endpoints", endpoints), AGE]),
    (kinds::ENDPOINT_SLICE, ENDPOINT_SLICE),
    (kinds::INGRESS, INGRESS),
    (kinds::INGRESS_CLASS, INGRESS_CLASS),
    (kinds::NETWORK_POLICY, NETWORK_POLICY),
    (KindId::of(NETWORKING, "IPAddress"), &[NAME, computed("ParentRef", parent).undescribed()]),
    (KindId::of(NETWORKING, "ServiceCIDR"), SERVICE_RANGE),
];

const SERVICE: &[Printer] = &[
    NAME,
    text("Type", "spec.type", "ClusterIP"),
    text("Cluster-IP", "spec.clusterIP", NONE),
    computed("External-IP", external_addresses),
    computed("Port(s)", |service| or_unset(service.root.each("spec.ports").map(service_port).join(","), NONE)),
    AGE,
    computed("Selector", |service| labels(service.at("spec.selector"))).wide(),
];

fn service_port(port: Value) -> String {
    match port.get("nodePort").integer() {
        Some(node_port @ 1..) => format!("{}:{node_port}/{}", port.text_at("port"), protocol(port)),
        _ => format!("{}/{}", port.text_at("port"), protocol(port)),
    }
}

fn balancer_addresses(object: Value<'_>) -> impl Iterator<Item = &str> {
    let entrances = object.each("status.loadBalancer.ingress");
    entrances
        .filter_map(|entrance| entrance.get("ip").non_empty().or(entrance.get("hostname").non_empty()))
        .sorted()
        .dedup()
}

pub fn external_addresses<'a>(service: &Subject<'a>) -> Cell<'a> {
    if let Some(printed) = service.printed("externalIP").non_empty() {
        // `describe` adds each address's mode: `203.0.113.30 (VIP)`.
        return owned(printed.split(", ").map(first_word).join(","));
    }
    let mut stated = service.root.each("spec.externalIPs").map(Value::text);
    match service.at("spec.type").text() {
        "ExternalName" => field(service.at("spec.externalName"), ""),
        "LoadBalancer" => or_unset(balancer_addresses(service.root).chain(stated).join(","), "<pending>"),
        _ => or_unset(stated.join(","), NONE),
    }
}

fn endpoints<'a>(endpoints: &Subject<'a>) -> Cell<'a> {
    if endpoints.at("subsets").is_empty() {
        return Cell::Unset(NONE);
    }
    let mut listed = Vec::new();
    for subset in endpoints.root.each("subsets") {
        let addresses = subset.each("addresses").map(|address| address.text_at("ip"));
        if subset.get("ports").is_empty() {
            listed.extend(addresses.clone().map(String::from));
        }
        for port in subset.each("ports").map(|port| port.text_at("port")) {
            listed.extend(addresses.clone().map(|address| match address.contains(':') {
                true => format!("[{address}]:{port}"),
                false => format!("{address}:{port}"),
            }));
        }
    }
    owned(shortened(&listed))
}

const ENDPOINT_SLICE: &[Printer] = &[
    NAME,
    text("AddressType", "addressType", ""),
    computed("Ports", |slice| {
        let ports = slice.root.each("ports").map(|port| port.get("port").or(port.get("name")).non_empty());
        or_unset(shortened(&ports.map(|port| port.unwrap_or("*").into()).collect_vec()), UNSET)
    }),
    computed("Endpoints", |slice| {
        let addresses = slice.root.each("endpoints").flat_map(|endpoint| endpoint.each("addresses"));
        or_unset(shortened(&addresses.map(|address| address.text().into()).collect_vec()), UNSET)
    }),
    AGE,
];

const INGRESS: &[Printer] = &[
    NAME,
    text("Class", "spec.ingressClassName", NONE),
    computed("Hosts", |ingress| {
        let hosts = ingress.root.each("spec.rules").filter_map(|rule| rule.get("host").non_empty());
        or_unset(shortened(&hosts.map(String::from).collect_vec()), "*")
    }),
    computed("Address", |ingress| or_unset(balancer_addresses(ingress.root).join(","), "")).undescribed(),
    computed("Ports", |ingress| match ingress.at("spec.tls").is_empty() {
        true => Cell::Unset("80"),
        false => Cell::Text("80, 443".into()),
    }),
    AGE,
];

const INGRESS_CLASS: &[Printer] = &[
    NAME,
    text("Controller", "spec.controller", ""),
    computed("Parameters", |class| {
        let parameters = class.at("spec.parameters");
        let Some(name) = parameters.get("name").non_empty() else { return Cell::Unset(NONE) };
        let kind = ["kind", "apiGroup"].iter().filter_map(|key| parameters.get(key).non_empty()).join(".");
        owned(format!("{kind}/{name}"))
    })
    .undescribed(),
    AGE,
];

const NETWORK_POLICY: &[Printer] =
    &[NAME, computed("Pod-Selector", |policy| selector(policy.at("spec.podSelector"))).undescribed(), AGE];

const SERVICE_RANGE: &[Printer] =
    &[NAME, computed("CIDRs", |range| or_unset(texts(range.at("spec.cidrs")), "")).undescribed(), AGE];

fn parent<'a>(address: &Subject<'a>) -> Cell<'a> {
    let part = |key: &&str| address.at("spec.parentRef").get(key).non_empty();
    let resource = ["resource", "group"].iter().filter_map(part).join(".");
    let name = ["namespace", "name"].iter().filter_map(part).join("/");
    if name.is_empty() { Cell::Unset(NONE) } else { owned(format!("{resource}/{name}")) }
}
