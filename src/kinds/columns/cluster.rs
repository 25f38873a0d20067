//! The columns of events, namespaces, configuration, and the API server's own objects.

use super::printer::*;

const FLOW_CONTROL: &str = "flowcontrol.apiserver.k8s.io";

pub(super) const FAMILY: Family = &[
    (kinds::EVENT, EVENT),
    (kinds::NAMESPACE, &[NAME, text("Status", "status.phase", ""), AGE]),
    (kinds::CONFIG_MAP, &[NAME, count("Data", &["data", "binaryData"]), AGE]),
    (kinds::SECRET, &[NAME, text("Type", "type", "Opaque"), count("Data", &["data"]), AGE]),
    (kinds::SERVICE_ACCOUNT, &[NAME, count("Secrets", &["secrets"]).undescribed(), AGE]),
    (kinds::LEASE, &[NAME, text("Holder", "spec.holderIdentity", "").undescribed(), AGE]),
    (kinds::RUNTIME_CLASS, &[NAME, text("Handler", "handler", "").undescribed(), AGE]),
    (kinds::PRIORITY_CLASS, PRIORITY_CLASS),
    (kinds::API_SERVICE, API_SERVICE),
    (kinds::COMPONENT_STATUS, COMPONENT_STATUS),
    (KindId::of(FLOW_CONTROL, "FlowSchema"), FLOW_SCHEMA),
    (KindId::of(FLOW_CONTROL, "PriorityLevelConfiguration"), PRIORITY_LEVEL),
];

/// Of an event with the fields of `v1`.
const EVENT: &[Printer] = &[
    age("Last Seen"),
    text("Type", "type", ""),
    text("Reason", "reason", ""),
    computed("Object", |event| {
        let kind = event.at("involvedObject.kind").text().to_lowercase();
        owned(event.at("involvedObject.name").non_empty().map_or(kind.clone(), |name| format!("{kind}/{name}")))
    }),
    text("Subobject", "involvedObject.fieldPath", "").wide(),
    computed("Source", source).wide(),
    computed("Message", |event| Cell::Text(event.at("message").text().trim().into())),
    computed("First Seen", |event| event.first_age.map_or(Cell::Unknown, Cell::Age)).wide(),
    computed("Count", |event| match event.at("series.count").or(event.at("count")).integer() {
        Some(count @ 1..) => Cell::Number(count),
        _ => Cell::Unset("1"),
    })
    .wide(),
    NAME.wide(),
];

fn source<'a>(event: &Subject<'a>) -> Cell<'a> {
    let first_of = |paths: [&str; 2]| paths.iter().find_map(|path| event.at(path).non_empty());
    let component = first_of(["source.component", "reportingComponent"]).unwrap_or("");
    match first_of(["source.host", "reportingInstance"]) {
        Some(instance) => owned(format!("{component}, {instance}")),
        None => or_unset(component, ""),
    }
}

const PRIORITY_CLASS: &[Printer] = &[
    NAME,
    number("Value", "value"),
    text("Global-Default", "globalDefault", "false"),
    AGE,
    text("PreemptionPolicy", "preemptionPolicy", ""),
];

const API_SERVICE: &[Printer] = &[
    NAME,
    computed("Service", |service| slashed(service.at("spec.service"), ["namespace", "name"], "Local")),
    computed("Available", |service| {
        let available = service.root.condition("Available");
        match available.get("reason").non_empty() {
            Some(reason) if !available.get("status").is_true() => {
                owned(format!("{} ({reason})", available.text_at("status")))
            }
            _ => field(available.get("status"), "Unknown"),
        }
    }),
    AGE,
];

const COMPONENT_STATUS: &[Printer] = &[
    NAME,
    computed("Status", |component| match healthy(component).get("status") {
        status if status.exists() => Cell::Text(if status.is_true() { "Healthy" } else { "Unhealthy" }.into()),
        _ => Cell::Unset("Unknown"),
    }),
    computed("Message", |component| field(healthy(component).get("message"), "")),
    computed("Error", |component| field(healthy(component).get("error"), "")),
];

fn healthy<'a>(component: &Subject<'a>) -> Value<'a> {
    component.at("conditions").find("type", "Healthy")
}

const FLOW_SCHEMA: &[Printer] = &[
    NAME,
    text("PriorityLevel", "spec.priorityLevelConfiguration.name", ""),
    number("MatchingPrecedence", "spec.matchingPrecedence"),
    text("DistinguisherMethod", "spec.distinguisherMethod.type", NONE),
    AGE,
    computed("MissingPL", |schema| field(schema.root.condition("Dangling").get("status"), "?")),
];

const PRIORITY_LEVEL: &[Printer] = &[
    NAME,
    text("Type", "spec.type", ""),
    text("NominalConcurrencyShares", "spec.limited.nominalConcurrencyShares", NONE),
    text("Queues", "spec.limited.limitResponse.queuing.queues", NONE),
    text("HandSize", "spec.limited.limitResponse.queuing.handSize", NONE),
    text("QueueLengthLimit", "spec.limited.limitResponse.queuing.queueLengthLimit", NONE),
    AGE,
];
