//! Where a connection to a service, to the cluster's DNS or to an address in a log really ends.

use std::net::IpAddr;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::connection::{self, End};
use crate::diagnose::addresses::{DNS_PORT, hosts};
use crate::diagnose::rules::prelude::*;
use crate::link::ObjectId;
use crate::privacy::clean;

/// The servers that stand for one address. A client needs only one of them.
#[derive(Clone)]
pub struct Destination<'a> {
    /// For a sentence.
    pub name: String,
    /// Each with its port.
    pub servers: Rc<[(End<'a>, Option<i64>)]>,
    pub protocol: &'a str,
    /// A service's own address and port. Some network plugins match an `ipBlock` against those.
    pub virtual_address: Option<(IpAddr, Option<i64>)>,
}

pub struct Destinations<'a> {
    dump: &'a Dump,
    pods_by_address: FxHashMap<IpAddr, &'a Object>,
    of_services: FxHashMap<(ObjectId, Option<i64>), Option<Destination<'a>>>,
}

impl<'a> Destinations<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let running =
            dump.stated(kinds::POD).filter(|pod| pod.health == Health::Healthy && !connection::is_on_host_network(pod));
        Self {
            dump,
            pods_by_address: running
                .flat_map(|pod| connection::addresses(pod).map(move |address| (address, pod)))
                .collect(),
            of_services: FxHashMap::default(),
        }
    }

    /// `None` where the service has no server that works, which is another fault.
    pub fn service(&mut self, service: &'a Object, port: Option<i64>) -> Option<Destination<'a>> {
        let dump = self.dump;
        self.of_services.entry((service.id, port)).or_insert_with(|| behind(dump, service, port)).clone()
    }

    /// `named` is the resolver's service, where the client's log gives its address.
    pub fn resolver(
        &mut self,
        case: &Case<'a>,
        client: &Object,
        named: Option<&'a Object>,
        line: &str,
    ) -> Option<Destination<'a>> {
        let name = "the cluster's DNS".into();
        let asked = hosts(line).filter(|host| host.port == Some(DNS_PORT)).find_map(|host| host.name.parse().ok());
        let usual = case.providers.resolvers(client).first().copied();
        if let Some(service) = named.or(usual.filter(|_| asked.is_none())) {
            return Some(Destination { name, protocol: "UDP", ..self.service(service, Some(DNS_PORT))? });
        }
        // An address that is not the usual service's is a cache on the node, or a resolver outside.
        let server = match asked.filter(|_| usual.is_some()) {
            Some(address) => (End::Host(address), Some(DNS_PORT)),
            None if &*client.namespace == "kube-system" => return None,
            // OpenShift's DNS pods listen on another port than their service.
            None => (End::Elsewhere(None), None),
        };
        Some(Destination { name, servers: [server].into(), protocol: "UDP", virtual_address: None })
    }

    /// What a line names that is no service of the dump.
    pub fn address(&self, client: &Object, line: &str) -> Option<Destination<'a>> {
        let own: Vec<IpAddr> = connection::addresses(client).collect();
        let is_remote =
            |address: &IpAddr| !address.is_loopback() && !address.is_unspecified() && !own.contains(address);
        let numeric = hosts(line).find_map(|host| Some((host.name.parse().ok().filter(is_remote)?, host)));
        let (host, server) = match numeric {
            Some((address, host)) => {
                let server = self.server_at(client, address, host.port)?;
                (host, server)
            }
            None => {
                let host = hosts(line).find(|host| host.is_marked && is_outside_name(host.name))?;
                let server = (End::Elsewhere(None), host.port);
                (host, server)
            }
        };
        let name = host.port.map_or(host.name.into(), |port| format!("{}:{port}", host.name));
        Some(Destination { name, servers: [server].into(), protocol: "TCP", virtual_address: None })
    }

    fn server_at(&self, client: &Object, address: IpAddr, port: Option<i64>) -> Option<(End<'a>, Option<i64>)> {
        let dump = self.dump;
        if let Some(pod) = self.pods_by_address.get(&address).filter(|pod| dump.same_source(pod.file, client.file)) {
            return Some((End::Pod(pod), port));
        }
        if matches!(address, IpAddr::V4(address) if !clean::is_private(address)) {
            return Some((End::Host(address), port));
        }
        // With the services of all namespaces, it is known to be none of them. Else its target port is unknown.
        if dump.find_named(kinds::SERVICE, "default", "kubernetes").is_some_and(|service| !service.is_inferred()) {
            return Some((End::Elsewhere(Some(address)), port));
        }
        dump.covers(kinds::SERVICE, client).then_some((End::Elsewhere(None), None))
    }
}

fn is_outside_name(host: &str) -> bool {
    const PUBLIC_ENDINGS: [&str; 8] = [".com", ".net", ".org", ".io", ".dev", ".cloud", ".internal", ".example"];
    PUBLIC_ENDINGS.iter().any(|ending| host.ends_with(ending))
}

fn behind<'a>(dump: &'a Dump, service: &'a Object, port: Option<i64>) -> Option<Destination<'a>> {
    let ports = service.root().each("spec.ports");
    let mut fitting = ports.filter(|own| port.is_none() || own.get("port").integer() == port).peekable();
    let address: Option<IpAddr> = service.at("spec.clusterIP").text().parse().ok();
    // A port that the service lacks is a fault of its own, but a headless service's pods are reached on any.
    if service.at("spec.type").text() == "ExternalName" || (fitting.peek().is_none() && address.is_some()) {
        return None;
    }
    let entry = fitting.unique_by(|own| own.get("port").integer()).exactly_one().unwrap_or_default();
    let target = entry.get("targetPort").or(entry.get("port"));
    let port_on = |pod: &Object| match address {
        None if port.is_some() => port,
        _ => target.integer().or_else(|| connection::named_port(pod, target.non_empty()?)),
    };
    let servers: Vec<_> = if service.at("spec.selector").is_empty() {
        listed_addresses(dump, service)
    } else {
        let pods = service.linked(Relation::Selects).map(|id| &dump[id]).filter(|pod| pod.health == Health::Healthy);
        pods.unique_by(|pod| pod.owner().unwrap_or(pod.id)).map(|pod| (End::Pod(pod), port_on(pod))).collect()
    };
    (!servers.is_empty()).then(|| Destination {
        name: service.mention(),
        servers: servers.into(),
        protocol: pod::protocol(entry),
        virtual_address: address.map(|address| (address, entry.get("port").integer())),
    })
}

/// The servers of a service without a selector, such as the API server's.
fn listed_addresses<'a>(dump: &'a Dump, service: &Object) -> Vec<(End<'a>, Option<i64>)> {
    let mut servers = Vec::new();
    for endpoints in service.linked(Relation::HasEndpoints).map(|id| dump[id].root()) {
        let of_slice =
            (endpoints, endpoints.each("endpoints").flat_map(|endpoint| endpoint.each("addresses")).collect_vec());
        let of_subsets = endpoints
            .each("subsets")
            .map(|subset| (subset, subset.each("addresses").map(|entry| entry.get("ip")).collect()));
        for (holder, addresses) in of_subsets.chain([of_slice]) {
            let port = holder.each("ports").exactly_one().ok().and_then(|port| port.get("port").integer());
            servers
                .extend(addresses.iter().filter_map(|address| Some((End::Host(address.text().parse().ok()?), port))));
        }
    }
    if servers.is_empty() && (&*service.namespace, &*service.name) == ("default", "kubernetes") {
        servers.push((End::Elsewhere(None), None));
    }
    servers
}
