//! The way from outside to a service, from each of its ports to the target port, and on to each pod.

use super::section;
use crate::api::view::{Cell, Section};
use crate::link::{Object, PortFit, Relation, port_fit};
use crate::model::health::Health;
use crate::model::tree::Value;
use crate::query::Analysis;
use crate::screens::service_path::{self, Step};

const TITLE: &str = "Ports to pods";
const COLUMNS: [&str; 4] = ["Port", "Pod", "Pod port", "Readiness"];

pub fn entrances(analysis: &Analysis, service: &Object) -> Section {
    let row = |step: Step| {
        let link = step.object.and_then(|id| analysis.link(&analysis.dump[id]).link);
        vec![
            Cell { link, ..Cell::of(step.name) },
            Cell::of(step.detail),
            Cell { health: step.health, ..Cell::of(step.fault) },
        ]
    };
    section::table("Reached through", &[], service_path::entrances(analysis, service).into_iter().map(row))
}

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
    let name = port.get("name").non_empty().map(|name| format!(" ({name})")).unwrap_or_default();
    let mut cells = vec![Cell::of(service_path::port_text(port) + &name)];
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
