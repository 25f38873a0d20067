//! The list of services.

mod path;

use super::columns::{self, AGE, BY_NAMESPACE, FINDING, NAME, NAMESPACE};
use crate::api::view::{Need, Style};
use crate::kinds;
use crate::kinds::columns::Cell;
use crate::query::list::{Column, Datum, Definition, Grouping, Members, Words};
use crate::query::{Analysis, Item};
use crate::screens::service_path;

pub const LIST: Definition = Definition {
    members: Members::JudgedObjects(|_, object| object.is(kinds::SERVICE), service_path::worst_health),
    frame: None,
    words: Words::FilterRows,
    columns: &[
        NAME.least(190),
        NAMESPACE,
        Column::new("Type", Style::Text, service_type).need(Need::Low),
        Column::new("Route", Style::Stage, path::routes)
            .drawn(path::route_steps)
            .help("The Ingresses, Routes and load balancers through which traffic comes from outside.")
            .need(Need::High)
            .least(150)
            .appended(),
        Column::new("Ports", Style::Stage, path::ports)
            .drawn(path::port_steps)
            .help("Each port of the service, and the port of the pods to which it leads.")
            .need(Need::Essential)
            .least(170),
        Column::new("Pods", Style::Stage, path::pods)
            .drawn(path::pod_step)
            .help("Its endpoints: the pods that it selects, or else the addresses that are listed for it.")
            .need(Need::Essential)
            .least(150),
        // There is no Status column to bear the mark.
        Column { figure: None, ..FINDING }.least(140),
        Column::new("Selector", Style::Text, selector).need(Need::Low).least(150),
        Column::new("Cluster IP", Style::Name, address).least(130).unsought(),
        Column::new("External IP", Style::Name, external_address).need(Need::Low).least(130),
        AGE.need(Need::Low),
    ],
    groupings: &[
        BY_NAMESPACE,
        Grouping { name: "type", group_of: |analysis, item| analysis.object(item).at("spec.type").text().into() },
    ],
};

fn service_type(analysis: &Analysis, item: Item) -> Datum<'_> {
    columns::field(analysis, item, "spec.type")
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
