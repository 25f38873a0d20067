//! The way from each port of a service to its target port, and on to each pod.

use super::section;
use crate::api::view::{Cell, Section};
use crate::kinds::pod;
use crate::link::{Object, PortFit, Relation, port_fit};
use crate::model::health::Health;
use crate::model::tree::Value;
use crate::query::Analysis;

const TITLE: &str = "Ports to pods";
const COLUMNS: [&str; 5] = ["Port", "Target", "Pod", "Pod port", "Readiness"];

pub fn section(analysis: &Analysis, service: &Object) -> Section {
    let ports = service.root().each("spec.ports");
    let pods: Vec<&Object> = service.linked(Relation::Selects).map(|id| &analysis.dump[id]).collect();
    if pods.is_empty() {
        let why = match analysis.dump.selected(service) {
            Some(_) if service.at("spec.selector").is_empty() => "no selector",
            Some(_) => "no pod matches",
            None => "pods not in this dump",
        };
        let rows = ports.map(|port| row(port, [Cell::of(why), Cell::default(), Cell::default()]));
        return section::table(TITLE, &COLUMNS, rows);
    }
    let rows = ports.flat_map(|port| pods.iter().map(move |pod| row(port, pod_cells(analysis, port, pod))));
    section::table(TITLE, &COLUMNS, rows)
}

fn row(port: Value, pod_cells: [Cell; 3]) -> Vec<Cell> {
    let own = format!("{}/{} {}", port.text_at("port"), pod::protocol(port), port.text_at("name"));
    let mut cells = vec![Cell::of(own), Cell::of(port.text_at("targetPort"))];
    cells.extend(pod_cells);
    cells
}

fn pod_cells(analysis: &Analysis, port: Value, pod: &Object) -> [Cell; 3] {
    let reached = match port_fit(port, pod) {
        PortFit::Declared(number) => Cell::of(number.to_string()),
        PortFit::Undeclared(number) => Cell::of(format!("{number} (undeclared)")),
        PortFit::OtherProtocol(number) => Cell::of(format!("{number} (other protocol)")).with(Health::Degraded),
        PortFit::UnknownName => Cell::of("no such port").with(Health::Broken),
        PortFit::Unknown => Cell::default(),
    };
    let readiness = if pod.health == Health::Healthy { "ready" } else { "not ready" };
    [Cell { health: None, ..analysis.link(pod) }, reached, Cell::of(readiness).with(analysis.health(pod))]
}
