//! The values of the columns that take some working out.

use std::borrow::Cow;

use super::column::Datum;
use crate::kinds;
use crate::kinds::health;
use crate::kinds::pod::{self, Container};
use crate::link::{Event, Object, Relation};
use crate::model::health::Health;
use crate::model::time::Time;
use crate::model::tree::Value;
use crate::model::{quantity, words};
use crate::query::{Analysis, Item};

pub fn text<'a>(text: impl Into<Cow<'a, str>>) -> Datum<'a> {
    Datum::Text(text.into())
}

pub fn count<'a>(number: Option<i64>) -> Datum<'a> {
    number.map_or(Datum::Unknown, |number| Datum::Number(number, |number| number.to_string()))
}

pub fn ratio<'a>(parts: Option<(i64, i64)>) -> Datum<'a> {
    parts.map_or(Datum::Unknown, |(part, whole)| {
        Datum::Share(part as f64 / whole.max(1) as f64, format!("{part}/{whole}"))
    })
}

pub fn event(analysis: &Analysis, item: Item) -> Option<&Event> {
    if let Item::Event(id) = item { Some(&analysis.dump[id]) } else { None }
}

pub fn node(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    analysis.dump.node_name(analysis.object(item)).into()
}

pub fn images(analysis: &Analysis, item: Item) -> Cow<'_, str> {
    let object = analysis.object(item);
    let own = Container::all(object.root()).filter(|container| !container.init).map(|container| container.image());
    let mut images: Vec<&str> =
        own.chain(object.printed("images").children().map(Value::text)).filter(|image| !image.is_empty()).collect();
    images.dedup();
    images.join(", ").into()
}

/// What the pods on a node request, against what it offers.
pub fn requested<'a>(analysis: &'a Analysis, item: Item, resource: &str) -> Datum<'a> {
    let (dump, node) = (&analysis.dump, analysis.object(item));
    let Some(offered) = quantity::parse(node.at("status.allocatable").get(resource).text()) else {
        return Datum::Unknown;
    };
    let pods = node
        .linked_from(Relation::RunsOn)
        .map(|id| &dump[id])
        .filter(|pod| !matches!(pod.at("status.phase").text(), "Succeeded" | "Failed"));
    let summed = || {
        pods.filter(|pod| !pod.is_inferred())
            .map(|pod| pod::request(pod.root(), resource))
            .reduce(|sum, amount| sum + amount)
    };
    match quantity::parse(node.printed("requested").get(resource).text()).or_else(summed) {
        Some(used) => Datum::Share(
            used / offered,
            format!(
                "{} of {} ({:.0}%)",
                quantity::format(resource, used),
                quantity::format(resource, offered),
                used / offered * 100.0
            ),
        ),
        None => Datum::Share(0.0, format!("? of {}", quantity::format(resource, offered))),
    }
}

pub fn conditions(object: &Object) -> String {
    let shown = object.root().each("status.conditions").filter(|condition| {
        !object.is(kinds::NODE) || health::is_failing(*condition) || condition.text_at("type") == "Ready"
    });
    shown
        .map(|condition| format!("{}={}", condition.text_at("type"), condition.text_at("status")))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn service_ports(service: &Object) -> String {
    let port = |port: Value| {
        let target = port.get("targetPort").non_empty().map_or(String::new(), |target| format!(" → {target}"));
        format!("{}/{}{target}", port.text_at("port"), pod::protocol(port))
    };
    service.root().each("spec.ports").map(port).collect::<Vec<_>>().join(", ")
}

pub fn service_pods(analysis: &Analysis, item: Item) -> Datum<'_> {
    let (dump, service) = (&analysis.dump, analysis.object(item));
    let health = analysis.health(service);
    match (dump.selected(service), dump.backends(service)) {
        _ if service.is_inferred() => Datum::Status("not in this dump".into(), health),
        (Some(_), _) if service.at("spec.selector").is_empty() => Datum::Status("no selector".into(), health),
        (Some(pods), _) => {
            let ready = pods.iter().filter(|pod| pod.health == Health::Healthy).count();
            Datum::Status(
                format!("{ready}/{} ready", pods.len()).into(),
                health.max(if ready > 0 { Health::Healthy } else { Health::Unknown }),
            )
        }
        (None, Some(backends)) => Datum::Status(words::count(backends.ready, "endpoint").into(), health),
        (None, None) => Datum::Status("not in this dump".into(), health),
    }
}

pub fn pull(analysis: &Analysis, item: Item) -> Option<(Time, Option<u64>)> {
    event(analysis, item)?.pull()
}
