//! Whether the NetworkPolicies of a dump let a connection through. What the dump cannot tell blocks nothing.

use std::net::IpAddr;

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::diagnose::rules::prelude::*;
use crate::model::selector::Selector;
use crate::model::tree::Tree;

/// The API server gives it to every namespace.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Ingress,
    Egress,
}

impl Direction {
    pub fn rules(self, policy: &Object) -> Value<'_> {
        policy.at(if self == Self::Ingress { "spec.ingress" } else { "spec.egress" })
    }

    fn peers(self, rule: Value) -> Value {
        rule.get(if self == Self::Ingress { "from" } else { "to" })
    }

    fn is_governed_by(self, policy: &Object) -> bool {
        let types = policy.at("spec.policyTypes");
        if types.is_empty() {
            return self == Self::Ingress || !self.rules(policy).is_empty();
        }
        let name = if self == Self::Ingress { "Ingress" } else { "Egress" };
        types.children().any(|own| own.text() == name)
    }
}

/// One end of a connection.
#[derive(Clone, Copy)]
pub enum End<'a> {
    Pod(&'a Object),
    /// An address that is no pod's.
    Host(IpAddr),
    /// Something that the dump does not hold, and that is no pod of the client's namespace.
    Elsewhere(Option<IpAddr>),
}

#[derive(Clone, Copy)]
pub struct Connection<'a> {
    pub client: &'a Object,
    pub server: End<'a>,
    /// On the server, and so a service's target port. `None` where it is unknown.
    pub port: Option<i64>,
    pub protocol: &'a str,
}

/// The policies that isolate one end of a connection, none of which allows it.
pub struct Block<'a> {
    pub direction: Direction,
    pub isolated: &'a Object,
    pub policies: Vec<&'a Object>,
}

pub struct Policies<'a> {
    dump: &'a Dump,
    /// By namespace, and by the key and value of one label that their pods must have. Those are empty where none is.
    by_label: FxHashMap<[&'a str; 3], Vec<&'a Object>>,
}

impl<'a> Policies<'a> {
    pub fn of(dump: &'a Dump) -> Self {
        let mut by_label = FxHashMap::<_, Vec<_>>::default();
        for policy in dump.stated(kinds::NETWORK_POLICY) {
            let label = policy.at("spec.podSelector.matchLabels").first();
            by_label.entry([&*policy.namespace, label.key(), label.text()]).or_default().push(policy);
        }
        Self { dump, by_label }
    }

    pub fn is_empty(&self) -> bool {
        self.by_label.is_empty()
    }

    pub fn block(&self, connection: Connection<'a>) -> Option<Block<'a>> {
        let client = connection.client;
        let leaving = || self.block_at(client, Direction::Egress, connection.server, connection);
        match connection.server {
            End::Pod(server) if server.id == client.id => None,
            End::Pod(server) => {
                leaving().or_else(|| self.block_at(server, Direction::Ingress, End::Pod(client), connection))
            }
            End::Host(_) | End::Elsewhere(_) => leaving(),
        }
    }

    fn block_at(&self, pod: &'a Object, direction: Direction, other: End, connection: Connection) -> Option<Block<'a>> {
        let mut policies = self.selecting(pod)?;
        if policies.iter().any(|policy| !has_rules_stated(policy)) {
            return None;
        }
        policies.retain(|policy| direction.is_governed_by(policy));
        for policy in &policies {
            for rule in direction.rules(policy).children() {
                let (ports, peers) = (rule.get("ports"), direction.peers(rule));
                let fits_port = ports.is_empty() || ports.children().any(|port| may_be_port(port, connection));
                if fits_port && (peers.is_empty() || peers.children().any(|peer| self.may_be_peer(peer, policy, other)))
                {
                    return None;
                }
            }
        }
        (!policies.is_empty()).then_some(Block { direction, isolated: pod, policies })
    }

    /// `None` where the dump cannot tell, or policies do not apply.
    fn selecting(&self, pod: &'a Object) -> Option<Vec<&'a Object>> {
        let labels = pod.labels().filter(|_| !is_on_host_network(pod))?;
        let keys = labels.children().map(|label| [&*pod.namespace, label.key(), label.text()]);
        let candidates = keys.chain([[&*pod.namespace, "", ""]]).filter_map(|key| self.by_label.get(&key)).flatten();
        let selects = |policy: &&Object| Selector::from_fields(policy.at("spec.podSelector")).matches(labels);
        Some(candidates.copied().filter(selects).collect())
    }

    fn may_be_peer(&self, peer: Value, policy: &Object, other: End) -> bool {
        let (block, namespaces) = (peer.get("ipBlock"), peer.get("namespaceSelector"));
        let pod = match other {
            End::Host(address) => return is_in_block(address, block),
            End::Elsewhere(address) if block.exists() => {
                return address.is_none_or(|address| is_in_block(address, block));
            }
            End::Elsewhere(_) => return namespaces.exists(),
            // Network plugins differ in what they take such a pod for.
            End::Pod(pod) if is_on_host_network(pod) => return true,
            End::Pod(pod) => pod,
        };
        if block.exists() {
            let mut addresses = addresses(pod).peekable();
            return addresses.peek().is_none() || addresses.any(|address| is_in_block(address, block));
        }
        let fits_namespace = if namespaces.exists() {
            self.may_select_namespace(namespaces, &pod.namespace)
        } else {
            pod.namespace == policy.namespace
        };
        fits_namespace
            && pod.labels().is_none_or(|labels| Selector::from_fields(peer.get("podSelector")).matches(labels))
    }

    fn may_select_namespace(&self, fields: Value, name: &str) -> bool {
        let selector = Selector::from_fields(fields);
        if let Some(labels) = self.dump.find_named(kinds::NAMESPACE, "", name).and_then(Object::labels) {
            return selector.matches(labels);
        }
        let in_expressions = fields.each("matchExpressions").map(|expression| expression.text_at("key"));
        let mut keys = fields.each("matchLabels").map(Value::key).chain(in_expressions);
        keys.any(|key| key != NAME_LABEL) || selector.matches(Tree::from_json(&json!({ NAME_LABEL: name })).root())
    }
}

/// A row tells which pods a policy selects, and no more.
fn has_rules_stated(policy: &Object) -> bool {
    policy.form.is_complete() || (policy.form == Form::Described && policy.at("spec.policyTypes").exists())
}

/// `describe` does not print `hostNetwork`, but such a pod has its node's address.
pub fn is_on_host_network(pod: &Object) -> bool {
    let address = pod.at("status.podIP").non_empty();
    pod.at("spec.hostNetwork").is_true() || (address.is_some() && address == pod.at("status.hostIP").non_empty())
}

pub fn addresses(pod: &Object) -> impl Iterator<Item = IpAddr> {
    let listed = pod.root().each("status.podIPs").map(|entry| entry.get("ip"));
    listed.chain([pod.at("status.podIP")]).filter_map(|address| address.text().parse().ok())
}

fn may_be_port(allowed: Value, connection: Connection) -> bool {
    if pod::protocol(allowed) != connection.protocol {
        return false;
    }
    let (Some(name), Some(number)) = (allowed.get("port").non_empty(), connection.port) else { return true };
    if let Some(first) = allowed.get("port").integer() {
        return (first..=allowed.get("endPort").integer().unwrap_or(first)).contains(&number);
    }
    match connection.server {
        End::Pod(server) => named_port(server, name).map_or(!are_port_names_known(server), |named| named == number),
        End::Host(_) => false,
        End::Elsewhere(_) => true,
    }
}

fn declared_ports(pod: &Object) -> impl Iterator<Item = Value<'_>> {
    Container::all(pod.root()).flat_map(|container| container.spec.each("ports"))
}

pub fn named_port(pod: &Object, name: &str) -> Option<i64> {
    declared_ports(pod).find(|port| port.text_at("name") == name)?.get("containerPort").integer()
}

/// kubectl before 1.34 described ports without their names.
fn are_port_names_known(pod: &Object) -> bool {
    pod.form.is_complete() || declared_ports(pod).any(|port| port.get("name").exists())
}

fn is_in_block(address: IpAddr, block: Value) -> bool {
    is_in_range(address, block.text_at("cidr")) && !block.each("except").any(|range| is_in_range(address, range.text()))
}

fn is_in_range(address: IpAddr, range: &str) -> bool {
    let Some((network, length)) = range.split_once('/') else { return false };
    let common_bits = match (address, network.parse()) {
        (IpAddr::V4(address), Ok(IpAddr::V4(network))) => (address.to_bits() ^ network.to_bits()).leading_zeros(),
        (IpAddr::V6(address), Ok(IpAddr::V6(network))) => (address.to_bits() ^ network.to_bits()).leading_zeros(),
        _ => return false,
    };
    length.parse().is_ok_and(|length: u32| common_bits >= length)
}
