use std::collections::BTreeMap;

use itertools::Itertools;

use crate::diagnose::complaints::{Complaint, Failure};
use crate::diagnose::rules::prelude::*;
use crate::link::ObjectId;

pub const RULE: Rule = Rule {
    name: "dependency-failing",
    explanation: "A server looks well, but its clients' logs say that it refuses them. The server is the one that the \
        line names, or else the only one of its sort that the client is configured to use. It takes two workloads to \
        call a server unreachable.",
    causes: &[TOO_MANY_CONNECTIONS, READ_ONLY, UNREACHABLE],
    role: Role::Root,
    claims: no_signs,
    check,
};

const TOO_MANY_CONNECTIONS: Cause = Cause::new("too-many-connections", "it has reached its limit of connections");
const READ_ONLY: Cause = Cause::new("read-only", "it takes no writes");
const UNREACHABLE: Cause = Cause::new("unreachable", "it refuses connections");

/// In the order in which their findings are drafted, with what the server does.
const REFUSALS: [(Failure, Cause, &str); 3] = [
    (Failure::TooManyConnections, TOO_MANY_CONNECTIONS, "has no connection left for"),
    (Failure::ReadOnly, READ_ONLY, "takes no writes from"),
    (Failure::Refused, UNREACHABLE, "refuses the connections of"),
];

/// Words of a server's own errors in lower case, and its usual port.
const PRODUCTS: [(&[&str], &str); 3] = [
    (
        &[
            "too many clients",
            "connection slots",
            "read-only transaction",
            "connections for role",
            "connections for database",
        ],
        "5432",
    ),
    (&["max number of clients", "write against a read only"], "6379"),
    (&["too many connections", "max_user_connections", "read-only option", "read-only mode"], "3306"),
];

const SHOWN_CLIENTS: usize = 4;

struct Client<'a> {
    pod: &'a Object,
    complaint: &'a Complaint<'a>,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for (failure, cause, deed) in REFUSALS {
        let mut clients_by_server = BTreeMap::<ObjectId, Vec<Client>>::new();
        for pod in case.complaining_pods().iter().copied() {
            for complaint in case.complaints(pod).iter().filter(|complaint| complaint.failure == Some(failure)) {
                let server = service_of(case, pod, complaint).and_then(|service| healthy_server(dump, service));
                if let Some(server) = server.filter(|server| server.id != dump.workload(pod).id) {
                    clients_by_server.entry(server.id).or_default().push(Client { pod, complaint });
                }
            }
        }
        for (server, clients) in clients_by_server {
            let workloads =
                clients.iter().map(|client| dump.workload(client.pod)).unique_by(|workload| workload.id).collect_vec();
            // One client that cannot connect may as well have the wrong port.
            if failure != Failure::Refused || workloads.len() > 1 {
                let names = words::list(workloads.iter().map(|workload| workload.mention()));
                let headline = format!("{} looks well, but {deed} {names}", dump[server].title());
                drafts.push(draft(case, &dump[server], headline, &clients).cause(cause));
            }
        }
    }
    drafts
}

fn service_of<'a>(case: &Case<'a>, pod: &'a Object, complaint: &Complaint<'a>) -> Option<&'a Object> {
    // A port that the service does not have is the client's mistake.
    let has_port = |service: &&Object| {
        let mut ports = service.root().each("spec.ports");
        complaint.port.is_none()
            || service.at("spec.clusterIP").text() == "None"
            || ports.any(|port| port.get("port").integer() == complaint.port)
    };
    if complaint.service.is_some() || complaint.failure == Some(Failure::Refused) {
        return complaint.service.filter(has_port);
    }
    let text = complaint.text.to_lowercase();
    let usual_port = PRODUCTS.iter().find(|(phrases, _)| contains_any(&text, phrases)).map(|(_, port)| *port);
    let has_usual_port =
        |service: &&Object| service.root().each("spec.ports").any(|port| Some(port.text_at("port")) == usual_port);
    let services = case.configured_services(pod);
    services.iter().copied().filter(has_usual_port).exactly_one().ok().or(services.into_iter().exactly_one().ok())
}

/// The workload behind a service, where one of its pods is ready.
fn healthy_server<'a>(dump: &'a Dump, service: &Object) -> Option<&'a Object> {
    let pod = service.linked(Relation::Selects).map(|id| &dump[id]).find(|pod| pod.health == Health::Healthy)?;
    Some(dump.workload(pod))
}

fn draft<'a>(case: &Case<'a>, server: &'a Object, headline: String, clients: &[Client<'a>]) -> Draft<'a> {
    let quote = clients.first().map(|client| {
        format!(
            "The log of {} says: “{}”",
            client.pod.name,
            words::shorten(&client.complaint.text, wording::QUOTE_CHARACTERS)
        )
    });
    let has_broken_client = clients.iter().any(|client| client.pod.health.is_bad());
    let excuse = case.operators.vouch_for(case.dump, server).filter(|_| !has_broken_client);
    let server_pod = case.dump.pods_of(server).first().copied().unwrap_or(server);
    Draft::new(Trouble::seen(server), headline)
        .details(quote)
        .subject(server)
        .victims(clients.iter().unique_by(|client| client.pod.id).map(|client| case.symptoms(client.pod)))
        .since(clients.iter().filter_map(|client| client.complaint.since).min())
        .evidence(clients.iter().take(SHOWN_CLIENTS).map(|client| client.complaint.evidence.clone()))
        .excused(excuse)
        .next([command::logs(server_pod, &Container::default(), Run::Current)])
}
