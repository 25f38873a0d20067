//! The columns of OpenShift's kinds. Routes have no CRD, and a dump often holds the others without theirs.

use itertools::Itertools;

use super::printer::*;

pub(super) const FAMILY: Family = &[
    (kinds::ROUTE, ROUTE),
    (kinds::CLUSTER_OPERATOR, CLUSTER_OPERATOR),
    (kinds::CLUSTER_VERSION, CLUSTER_VERSION),
    (kinds::MACHINE_CONFIG_POOL, MACHINE_CONFIG_POOL),
    (kinds::CLUSTER_SERVICE_VERSION, SERVICE_VERSION),
    (kinds::SUBSCRIPTION, SUBSCRIPTION),
];

const ROUTE: &[Printer] = &[
    NAME,
    computed("Host/Port", host),
    text("Path", "spec.path", ""),
    computed("Services", services),
    text("Port", "spec.port.targetPort", "<all>"),
    computed("Termination", |route| {
        let parts = ["spec.tls.termination", "spec.tls.insecureEdgeTerminationPolicy"];
        or_unset(parts.iter().filter_map(|path| route.at(path).non_empty()).join("/"), "")
    })
    .undescribed(),
    text("Wildcard", "spec.wildcardPolicy", "").undescribed(),
];

/// The reason stands in place of a host that every router refused.
fn host<'a>(route: &Subject<'a>) -> Cell<'a> {
    let mut admissions =
        route.root.each("status.ingress").map(|router| router.get("conditions").find("type", "Admitted"));
    match admissions.clone().next() {
        Some(first) if admissions.all(|admission| admission.get("status").is_false()) => field(first.get("reason"), ""),
        _ => field(route.at("spec.host"), ""),
    }
}

/// `web`, or `blue(75%),green(25%)`.
fn services<'a>(route: &Subject<'a>) -> Cell<'a> {
    let backends = [route.at("spec.to")].into_iter().chain(route.root.each("spec.alternateBackends")).collect_vec();
    if let [only] = backends[..] {
        return field(only.get("name"), "");
    }
    let weight = |backend: &Value| backend.get("weight").integer().unwrap_or(0);
    let total = backends.iter().map(weight).sum::<i64>().max(1);
    owned(
        backends
            .iter()
            .map(|backend| format!("{}({}%)", backend.text_at("name"), weight(backend) * 100 / total))
            .join(","),
    )
}

const fn status(name: &'static str) -> Printer {
    condition(name, name, "status")
}

fn since<'a>(object: &Subject<'a>, condition: &str) -> Cell<'a> {
    object.since(object.root.condition(condition).get("lastTransitionTime").time())
}

const CLUSTER_OPERATOR: &[Printer] = &[
    NAME,
    computed("Version", |operator| field(operator.at("status.versions").find("name", "operator").get("version"), "")),
    status("Available"),
    status("Progressing"),
    status("Degraded"),
    computed("Since", |operator| since(operator, "Available")),
];

const CLUSTER_VERSION: &[Printer] = &[
    NAME,
    computed("Version", |version| field(version.at("status.history").find("state", "Completed").get("version"), "")),
    status("Available"),
    status("Progressing"),
    computed("Since", |version| since(version, "Progressing")),
    condition("Status", "Progressing", "message"),
];

const MACHINE_CONFIG_POOL: &[Printer] = &[
    NAME,
    text("Config", "status.configuration.name", ""),
    status("Updated"),
    status("Updating"),
    status("Degraded"),
    number("MachineCount", "status.machineCount"),
    number("ReadyMachineCount", "status.readyMachineCount"),
    number("UpdatedMachineCount", "status.updatedMachineCount"),
    number("DegradedMachineCount", "status.degradedMachineCount"),
    AGE,
];

const SERVICE_VERSION: &[Printer] = &[
    NAME,
    text("Display", "spec.displayName", ""),
    text("Version", "spec.version", ""),
    text("Replaces", "spec.replaces", ""),
    text("Phase", "status.phase", ""),
];

const SUBSCRIPTION: &[Printer] =
    &[NAME, text("Package", "spec.name", ""), text("Source", "spec.source", ""), text("Channel", "spec.channel", "")];
