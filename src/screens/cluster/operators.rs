//! Cluster operators with their history, and the operators that were installed from catalogs.

use super::{Page, message, table};
use crate::api::view::{Bar, Cell, ClusterPart};
use crate::cluster::history::{self, History};
use crate::cluster::installed::{Installed, plan_failure, planned_names};
use crate::cluster::operators::{Operator, OperatorState};
use crate::kinds::health;
use crate::link::Object;
use crate::model::health::Health;
use crate::model::time::{DAY, Time};
use crate::model::words;

/// The bars reach no further back. A state of months would leave no room for the last hours.
const LONGEST_HISTORY: Time = DAY;

impl Page<'_> {
    pub(super) fn operators(&self) -> Option<ClusterPart> {
        let mut operators = self.cluster.operators();
        operators.sort_by_key(|operator| operator.state().map(|(state, _)| state));
        let columns = ["Name", "Available", "Progressing", "Degraded", "Since", "Other version", "Why"];
        let mut part = table("Operators", &columns, operators.iter().map(|operator| self.operator_row(*operator)))?;
        let failing = operators.iter().filter(|operator| operator.object.health.is_bad()).count();
        part.status = match failing {
            0 => Cell::of(format!("none of {} is failing", operators.len())).with(Health::Healthy),
            _ => Cell::of(format!("{failing} of {} failing", operators.len())).with(Health::Degraded),
        };

        let file = operators.first()?.object.file;
        let histories = history::histories(&self.analysis.dump);
        let own = || operators.iter().map(|operator| histories.get(&operator.object.id));
        let first = own().flatten().filter_map(|history| Some(history.first()?.0)).min();
        if let Some((first, now)) = first.zip(self.cluster.now(file)).filter(|(first, now)| first < now) {
            let span = (first.max(now - LONGEST_HISTORY), now);
            part.bars =
                own().map(|history| history.map(|own| self.bars(own, span, file)).unwrap_or_default()).collect();
            part.span = Some((self.when(span.0, file), self.when(now, file)));
        }
        Some(part)
    }

    fn operator_row(&self, operator: Operator) -> Vec<Cell> {
        let status = |condition: &str, notable: bool, health: Health| match operator.is(condition) {
            Some(is_so) => {
                Cell { health: (is_so == notable).then_some(health), ..Cell::of(if is_so { "yes" } else { "no" }) }
            }
            None => Cell::of("unknown"),
        };
        let (state, condition) = operator.state().unzip();
        let condition = condition.unwrap_or_default();
        let why = condition.get("message").non_empty().unwrap_or(condition.text_at("reason"));
        // The cluster's own version needs no repeating in every row.
        let version = operator.version().filter(|own| Some(*own) != self.cluster.version_name());
        vec![
            self.name(operator.object),
            status("Available", false, Health::Broken),
            status("Progressing", true, Health::Unknown),
            status("Degraded", true, Health::Degraded),
            self.time(condition.get("lastTransitionTime").time(), operator.object.file),
            Cell::of(version.unwrap_or("")),
            message(if state == Some(OperatorState::Available) { "" } else { why }),
        ]
    }

    fn bars(&self, history: &History, (start, end): (Time, Time), file: usize) -> Vec<Bar> {
        let position = |time: Time| ((time - start) as f64 / (end - start) as f64).clamp(0.0, 1.0) as f32;
        let bar = |period: history::Period| Bar {
            from: position(period.from),
            to: position(period.to),
            state: period.state.name().into(),
            health: period.health,
            start: self.when(period.from, file),
            ..Bar::default()
        };
        history::periods(history, end).into_iter().filter(|period| period.to > start).map(bar).collect()
    }

    pub(super) fn installed(&self) -> Option<ClusterPart> {
        let columns =
            ["Operator", "Namespace", "Catalog", "Subscription", "InstallPlan", "ClusterServiceVersion", "Message"];
        table(
            "Installed operators",
            &columns,
            self.cluster.installed().iter().filter_map(|own| self.installed_row(own)),
        )
    }

    fn installed_row(&self, installed: &Installed) -> Option<Vec<Cell>> {
        let Installed { catalog, subscription, plan, version } = *installed;
        let main = version.or(subscription).or(plan)?;
        let name = match version.or(subscription) {
            Some(object) => object.name.to_string(),
            None => words::list(planned_names(main)),
        };
        let state = |object: Option<&Object>, field: &str| {
            let cell = |object: &Object| {
                self.link_as(object, object.at(field).non_empty().unwrap_or("no status"), self.analysis.health(object))
            };
            object.map(cell).unwrap_or_default()
        };
        let catalog = match catalog {
            Some(catalog) => {
                let connection = catalog.at("status.connectionState.lastObservedState").non_empty();
                let trouble = connection.filter(|state| *state != "READY").map(|state| format!(" ({state})"));
                Cell { text: format!("{}{}", catalog.name, trouble.unwrap_or_default()), ..self.name(catalog) }
            }
            None => Cell::of(subscription.map_or("", |subscription| subscription.at("spec.source").text())),
        };
        let of_subscription = subscription.and_then(|own| health::failing_conditions(&own.kind, own.root()).pop());
        let of_version = version.map(|own| own.at("status")).filter(|status| status.text_at("phase") != "Succeeded");
        let report = plan.and_then(plan_failure).or(of_subscription).or(of_version).unwrap_or_default();
        Some(vec![
            Cell::of(name),
            Cell::of(&*main.namespace),
            catalog,
            state(subscription, "status.state"),
            state(plan, "status.phase"),
            state(version, "status.phase"),
            message(report.text_at("message")),
        ])
    }
}
