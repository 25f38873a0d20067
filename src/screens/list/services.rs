//! The list of services.

use itertools::Itertools;

use super::columns::{self, AGE, FINDING, NAME, NAMESPACE};
use crate::api::view::Style;
use crate::kinds::columns::Cell;
use crate::kinds::{self, pod};
use crate::model::health::Health;
use crate::model::tree::Value;
use crate::model::words;
use crate::query::list::Width::{AtLeast, Fixed};
use crate::query::list::{Column, Datum, Definition, Members, Words};
use crate::query::{Analysis, Item};

pub const LIST: Definition = Definition {
    members: Members::Objects(|_, object| object.is(kinds::SERVICE)),
    frame: None,
    words: Words::FilterRows,
    columns: &[
        NAME,
        NAMESPACE,
        Column { title: "Type", style: Style::Text, width: Fixed(104), value: service_type },
        Column { title: "Ports", style: Style::Text, width: AtLeast(145), value: ports },
        Column { title: "Pods", style: Style::Status, width: Fixed(140), value: pods },
        FINDING,
        Column { title: "Selector", style: Style::Name, width: AtLeast(150), value: selector },
        Column { title: "Cluster IP", style: Style::Name, width: Fixed(120), value: address },
        Column { title: "External IP", style: Style::Name, width: Fixed(130), value: external_address },
        AGE,
    ],
    groupings: &[],
};

fn service_type(analysis: &Analysis, item: Item) -> Datum<'_> {
    columns::field(analysis, item, "spec.type")
}

fn ports(analysis: &Analysis, item: Item) -> Datum<'_> {
    let written = |port: Value| {
        let own = format!("{}/{}", port.text_at("port"), pod::protocol(port));
        match port.get("targetPort").non_empty() {
            Some(target) => format!("{own} → {target}"),
            None => own,
        }
    };
    Datum::text(analysis.object(item).root().each("spec.ports").map(written).join(", "))
}

fn pods(analysis: &Analysis, item: Item) -> Datum<'_> {
    let service = analysis.object(item);
    if service.is_inferred() || service.former {
        return columns::status(analysis, item);
    }
    let health = analysis.health(service);
    let Some(pods) = analysis.dump.selected(service) else {
        return match analysis.dump.backends(service) {
            Some(backends) => Datum::Status(words::count(backends.ready, "endpoint").into(), health),
            None => Datum::Status("not in this dump".into(), health),
        };
    };
    if service.at("spec.selector").is_empty() {
        return Datum::Status("no selector".into(), health);
    }
    let ready = pods.iter().filter(|pod| pod.health == Health::Healthy).count();
    let health = if ready > 0 { health.max(Health::Healthy) } else { health };
    Datum::Status(format!("{ready}/{} ready", pods.len()).into(), health)
}

fn selector(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::text(analysis.object(item).at("spec.selector").pairs().join(","))
}

fn address(analysis: &Analysis, item: Item) -> Datum<'_> {
    columns::field(analysis, item, "spec.clusterIP")
}

fn external_address(analysis: &Analysis, item: Item) -> Datum<'_> {
    match kinds::columns::external_addresses(&analysis.kubectl_subject(item)) {
        Cell::Text(addresses) => Datum::Text(addresses),
        Cell::Unset(pending) if analysis.object(item).at("spec.type").text() == "LoadBalancer" => Datum::text(pending),
        _ => Datum::Unknown,
    }
}
