//! Whether the NetworkPolicies of a dump let a connection through. What the dump cannot tell blocks nothing.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::connection::{Connection, End, addresses, is_in_block, is_on_host_network, may_be_port};
use crate::diagnose::rules::prelude::*;
use crate::link::ObjectId;
use crate::model::selector::Selector;
use crate::model::tree::Tree;

/// The API server gives it to every namespace.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

/// The policies that isolate one pod in one direction, and what they allow.
pub struct Isolation<'a> {
    pub direction: Direction,
    pub pod: &'a Object,
    /// The one to edit comes first.
    pub policies: Vec<&'a Object>,
    /// By the key and value of one label that the other pod must have. Those are empty where none is.
    allowances: FxHashMap<[&'a str; 2], Vec<Allowance<'a>>>,
}

/// One peer of one rule. It is missing where the rule takes any.
struct Allowance<'a> {
    ports: Value<'a>,
    peer: Value<'a>,
}

impl<'a> Isolation<'a> {
    fn new(pod: &'a Object, direction: Direction, mut policies: Vec<&'a Object>) -> Self {
        // A policy that was written for these pods is the one to extend. Else it is the one that only isolates them.
        policies.sort_by_cached_key(|policy| {
            let is_general = policy.at("spec.podSelector").children().all(Value::is_empty);
            (is_general, is_general != direction.rules(policy).is_empty(), &policy.name)
        });
        let mut allowances = FxHashMap::<_, Vec<_>>::default();
        for rule in policies.iter().flat_map(|policy| direction.rules(policy).children()) {
            let peers = direction.peers(rule);
            for peer in peers.children().chain(peers.is_empty().then(Value::default)) {
                let label = peer.at("podSelector.matchLabels").first();
                allowances
                    .entry([label.key(), label.text()])
                    .or_default()
                    .push(Allowance { ports: rule.get("ports"), peer });
            }
        }
        Self { direction, pod, policies, allowances }
    }

    /// The allowances that the other end's labels do not rule out.
    fn candidates(&self, other: End<'a>) -> Vec<&[Allowance<'a>]> {
        let labels = match other {
            End::Pod(pod) if !is_on_host_network(pod) => pod.labels(),
            End::Host(_) => Some(Value::default()),
            End::Pod(_) | End::Elsewhere(_) => None,
        };
        let Some(labels) = labels else { return self.allowances.values().map(Vec::as_slice).collect() };
        let keys = labels.children().map(|label| [label.key(), label.text()]).chain([["", ""]]);
        keys.filter_map(|key| self.allowances.get(&key)).map(Vec::as_slice).collect()
    }
}

pub struct Policies<'a> {
    dump: &'a Dump,
    /// By namespace, and by the key and value of one label that their pods must have. Those are empty where none is.
    by_label: FxHashMap<[&'a str; 3], Vec<&'a Object>>,
    isolations: FxHashMap<(ObjectId, Direction), Option<Rc<Isolation<'a>>>>,
}

impl<'a> Policies<'a> {
    pub fn of(dump: &'a Dump) -> Self {
        let mut by_label = FxHashMap::<_, Vec<_>>::default();
        for policy in dump.stated(kinds::NETWORK_POLICY) {
            let label = policy.at("spec.podSelector.matchLabels").first();
            by_label.entry([&*policy.namespace, label.key(), label.text()]).or_default().push(policy);
        }
        Self { dump, by_label, isolations: FxHashMap::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.by_label.is_empty()
    }

    /// The isolation of the end at which the connection stops.
    pub fn block(&mut self, connection: Connection<'a>) -> Option<Rc<Isolation<'a>>> {
        let client = connection.client;
        if matches!(connection.server, End::Pod(server) if server.id == client.id) {
            return None;
        }
        match (self.block_at(client, Direction::Egress, connection.server, connection), connection.server) {
            (None, End::Pod(server)) => self.block_at(server, Direction::Ingress, End::Pod(client), connection),
            (leaving, _) => leaving,
        }
    }

    fn block_at(
        &mut self,
        pod: &'a Object,
        direction: Direction,
        other: End<'a>,
        connection: Connection,
    ) -> Option<Rc<Isolation<'a>>> {
        let isolation = self.isolation(pod, direction)?;
        let allows = |Allowance { ports, peer }: &Allowance| {
            (ports.is_empty() || ports.children().any(|port| may_be_port(port, connection)))
                && (!peer.exists() || self.may_be_peer(*peer, &pod.namespace, other))
        };
        let is_open = isolation.candidates(other).into_iter().flatten().any(allows);
        (!is_open).then_some(isolation)
    }

    fn isolation(&mut self, pod: &'a Object, direction: Direction) -> Option<Rc<Isolation<'a>>> {
        if let Some(known) = self.isolations.get(&(pod.id, direction)) {
            return known.clone();
        }
        let mut policies =
            self.selecting(pod).filter(|all| all.iter().all(|policy| has_rules_stated(policy))).unwrap_or_default();
        policies.retain(|policy| direction.is_governed_by(policy));
        let isolation = (!policies.is_empty()).then(|| Rc::new(Isolation::new(pod, direction, policies)));
        self.isolations.insert((pod.id, direction), isolation.clone());
        isolation
    }

    /// `None` where the dump cannot tell, or policies do not apply.
    fn selecting(&self, pod: &'a Object) -> Option<Vec<&'a Object>> {
        let labels = pod.labels().filter(|_| !is_on_host_network(pod))?;
        let keys = labels.children().map(|label| [&*pod.namespace, label.key(), label.text()]);
        let candidates = keys.chain([[&*pod.namespace, "", ""]]).filter_map(|key| self.by_label.get(&key)).flatten();
        let selects = |policy: &&Object| Selector::from_fields(policy.at("spec.podSelector")).matches(labels);
        Some(candidates.copied().filter(selects).collect())
    }

    fn may_be_peer(&self, peer: Value, own_namespace: &str, other: End) -> bool {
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
            *pod.namespace == *own_namespace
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
