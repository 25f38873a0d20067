//! The three columns that show a service's path: its routes, its ports, and the pods behind them.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::api::view::{Figure, Piece, Shape};
use crate::link::Object;
use crate::model::health::Health;
use crate::model::words;
use crate::query::list::Datum;
use crate::query::{Analysis, Item};
use crate::screens::list::columns;
use crate::screens::service_path::{self, Step};

/// How many steps are spelled out, in a cell and in its tooltip.
const MOST_STEPS: usize = 20;

pub fn routes(analysis: &Analysis, item: Item) -> Datum<'_> {
    let steps = service_path::entrances(analysis, analysis.object(item));
    Datum::text(steps.iter().map(Step::in_words).join("; "))
}

pub fn route_steps(analysis: &Analysis, item: Item) -> Option<Figure> {
    stage(service_path::entrances(analysis, analysis.object(item)))
}

pub fn ports(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::text(analysis.object(item).root().each("spec.ports").map(service_path::port_text).join(", "))
}

pub fn port_steps(analysis: &Analysis, item: Item) -> Option<Figure> {
    stage(service_path::ports(analysis, analysis.object(item)))
}

pub fn pods(analysis: &Analysis, item: Item) -> Datum<'_> {
    let service = analysis.object(item);
    if service.is_inferred() || service.former {
        return columns::status(analysis, item);
    }
    Datum::Status(pod_count(analysis, service).into(), analysis.health(service))
}

fn pod_count(analysis: &Analysis, service: &Object) -> String {
    let Some(pods) = analysis.dump.selected(service) else {
        let backends = analysis.dump.backends(service);
        return backends.map_or("not in this dump".into(), |backends| words::count(backends.ready, "endpoint"));
    };
    if service.at("spec.selector").is_empty() {
        return "no selector".into();
    }
    format!("{}/{} ready", pods.iter().filter(|pod| pod.health == Health::Healthy).count(), pods.len())
}

pub fn pod_step(analysis: &Analysis, item: Item) -> Option<Figure> {
    stage(Vec::from_iter(service_path::endpoints(analysis, analysis.object(item))))
}

fn stage(mut steps: Vec<Step>) -> Option<Figure> {
    if steps.is_empty() {
        return None;
    }
    steps.sort_by_key(|step| Reverse(step.health.filter(|_| !step.fault.is_empty())));
    // The fault comes first, so that a narrow column does not cut it off.
    let written =
        |step: &Step| if step.fault.is_empty() { step.name.clone() } else { format!("{}: {}", step.fault, step.name) };
    // Steps that are alike share one frame, which leaves more room for their words.
    let mut pieces = Vec::new();
    for (health, alike) in &steps.iter().take(MOST_STEPS).chunk_by(|step| step.health) {
        pieces.push(Piece { health, ..Piece::new(Shape::Step, alike.map(written).join(", ")) });
    }
    if steps.len() > MOST_STEPS {
        pieces.push(Piece::new(Shape::Aside, format!("+{}", steps.len() - MOST_STEPS)));
    }
    let mut description = steps.iter().take(MOST_STEPS).map(Step::in_words).join("\n");
    if steps.len() > MOST_STEPS {
        description += &format!("\nand {} more", steps.len() - MOST_STEPS);
    }
    Some(Figure { pieces, description })
}
