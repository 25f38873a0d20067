use std::rc::Rc;

use super::connection::{Connection, End};
use super::destinations::{Destination, Destinations};
use super::traffic::{Direction, Isolation, Policies};
use crate::diagnose::complaints::{Complaint, Failure};
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "network-policy",
    explanation: "A pod's log says that it cannot reach something, and the NetworkPolicies of the dump do not let that \
        connection through. All policies that select a pod count together, and ports are those of the server's pods. \
        Where a failing pod has no log, a blocked service that its configuration names is `info`.",
    causes: &[INGRESS, EGRESS, DNS],
    role: Role::Root,
    claims: no_signs,
    check,
};

const INGRESS: Cause = Cause::new("ingress", "the server's policies do not let the client in");
const EGRESS: Cause = Cause::new("egress", "the client's policies do not let it out");
const DNS: Cause = Cause::new("dns", "the client cannot reach the cluster's DNS");

/// A connection that policies do not let through.
struct Blocked<'a> {
    block: Rc<Isolation<'a>>,
    cause: Cause,
    destination: Destination<'a>,
}

struct Network<'a> {
    policies: Policies<'a>,
    destinations: Destinations<'a>,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let policies = Policies::of(dump);
    if policies.is_empty() {
        return Vec::new();
    }
    let mut network = Network { policies, destinations: Destinations::new(dump) };
    let mut drafts = Vec::new();
    for client in case.complaining_pods().iter().copied().filter(|pod| case.still_matters(pod)) {
        let mut complaints = case.complaints(client).iter();
        let found = complaints.find_map(|complaint| Some((network.explain(case, client, complaint)?, complaint)));
        if let Some((blocked, complaint)) = found {
            drafts.push(witnessed(case, client, &blocked, complaint));
        }
    }
    let may_need_server = |sign: &Sign| {
        let fails = (sign.is_death() && !sign.is_death_for_memory()) || sign.shows(Lapse::Unready);
        fails && sign.outcome.is_active() && sign.object.logs.is_empty()
    };
    for client in case.objects_with(may_need_server) {
        if let Some(blocked) = network.blocked_setting(case, client) {
            let doubt =
                "Its configuration names that Service and its pod is failing, but the dump has no log to tell why";
            let draft = draft(dump, client, &blocked).details([doubt]).severity(Severity::Info).vague();
            drafts.push(draft.next([command::logs(client, &Container::default(), Run::Current)]));
        }
    }
    drafts
}

impl<'a> Network<'a> {
    fn explain(&mut self, case: &Case<'a>, client: &'a Object, complaint: &Complaint<'a>) -> Option<Blocked<'a>> {
        let destination = match (complaint.failure?, complaint.service) {
            (Failure::TooManyConnections | Failure::ReadOnly, _) => return None,
            // Many programs report a resolver that does not answer as a name that does not exist.
            (failure @ (Failure::ResolverSilent | Failure::NameUnknown), named) => {
                let has_answer = contains_any(&complaint.text.to_lowercase(), &["no such host", "nxdomain"]);
                let resolver = named.filter(|_| failure == Failure::ResolverSilent);
                let destination =
                    self.destinations.resolver(case, client, resolver, &complaint.text).filter(|_| !has_answer)?;
                return Some(Blocked { cause: DNS, ..self.blocked(client, destination)? });
            }
            // Most network plugins drop what they block, and a few reject it.
            (_, Some(service)) => self.destinations.service(service, complaint.port)?,
            (Failure::Refused, None) => return None,
            (Failure::TimedOut, None) => match self.destinations.address(client, &complaint.text) {
                Some(destination) => destination,
                None => return self.blocked_setting(case, client),
            },
        };
        self.blocked(client, destination)
    }

    fn blocked_setting(&mut self, case: &Case<'a>, client: &'a Object) -> Option<Blocked<'a>> {
        case.configured_services(client).into_iter().find_map(|service| {
            let destination = self.destinations.service(service, None)?;
            self.blocked(client, destination)
        })
    }

    fn blocked(&mut self, client: &'a Object, destination: Destination<'a>) -> Option<Blocked<'a>> {
        let mut block_of =
            |(server, port)| self.policies.block(Connection { client, server, port, protocol: destination.protocol });
        let mut blocks = destination.servers.iter().copied().map(&mut block_of);
        let block = blocks.next().flatten().filter(|_| blocks.all(|block| block.is_some()))?;
        let cause = if block.direction == Direction::Ingress { INGRESS } else { EGRESS };
        let is_let_out_by_address = cause == EGRESS
            && destination
                .virtual_address
                .is_some_and(|(address, port)| block_of((End::Host(address), port)).is_none());
        (!is_let_out_by_address).then_some(Blocked { block, cause, destination })
    }
}

fn witnessed<'a>(case: &Case<'a>, client: &'a Object, blocked: &Blocked<'a>, complaint: &Complaint) -> Draft<'a> {
    let quote =
        format!("The log of {} says: “{}”", client.name, words::shorten(&complaint.text, wording::QUOTE_CHARACTERS));
    draft(case.dump, client, blocked)
        .details([quote])
        .victims([case.symptoms(client)])
        .since(complaint.since)
        .evidence([complaint.evidence.clone()])
        .excused(case.operators.vouch_for(case.dump, client).filter(|_| !client.health.is_bad()))
}

fn draft<'a>(dump: &'a Dump, client: &'a Object, blocked: &Blocked<'a>) -> Draft<'a> {
    let Isolation { direction, pod: isolated, policies, .. } = &*blocked.block;
    let policy = policies.first().copied().unwrap_or(isolated);
    let destination = &blocked.destination;
    let port = destination
        .servers
        .first()
        .and_then(|(_, port)| *port)
        .map(|port| format!(" on port {port}/{}", destination.protocol));
    let headline =
        format!("{} keeps {} from reaching {}", policy.title(), dump.workload(client).mention(), destination.name);
    let lack = match policies[..] {
        [] | [_] => "has no rule".into(),
        [_, other] => format!("neither it nor {} has a rule", other.name),
        _ => format!("none of the {} policies on those pods has a rule", policies.len()),
    };
    let (side, rule) = match direction {
        Direction::Ingress => ("ingress", "from that client"),
        Direction::Egress => ("egress", "to that server"),
    };
    let detail = format!(
        "It isolates {} for {side}, and {lack} that allows traffic {rule}{}",
        dump.workload(isolated).mention(),
        port.unwrap_or_default()
    );
    let field = direction.rules(policy).or(policy.at("spec.podSelector"));
    Draft::new(Trouble::seen(policy), headline)
        .details([detail])
        .cause(blocked.cause)
        .evidence([Evidence::field(policy, field, format!("it limits the {side} of {}", isolated.name))])
        .next([command::on(policy, "edit {} {}")])
}
