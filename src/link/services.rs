//! Services to their pods, endpoints and ports.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Dump, Object, ObjectId, Relation};
use crate::kinds;
use crate::kinds::pod::{Container, protocol};
use crate::model::form::Form;
use crate::model::tree::Value;

pub fn link(dump: &mut Dump) {
    let selectors: Vec<(&Object, Value)> =
        dump.stated(kinds::SERVICE).map(|service| (service, service.at("spec.selector"))).collect();
    let keys: FxHashSet<&str> =
        selectors.iter().flat_map(|(_, selector)| selector.children()).map(Value::key).collect();
    // An index by label, so that the work is not services times pods.
    let mut labelled = FxHashMap::<(&str, &str, &str), Vec<&Object>>::default();
    let mut unlabelled = FxHashSet::default();
    for pod in dump.stated(kinds::POD).filter(|_| !keys.is_empty()) {
        unlabelled.extend(pod.labels().is_none().then(|| pod.namespace.clone()));
        for label in pod.at("metadata.labels").children().filter(|label| keys.contains(label.key())) {
            labelled.entry((&pod.namespace, label.key(), label.text())).or_default().push(pod);
        }
    }
    let mut links: Vec<(ObjectId, Relation, ObjectId)> = Vec::new();
    for (service, selector) in &selectors {
        let with =
            |label: Value| labelled.get(&(&*service.namespace, label.key(), label.text())).cloned().unwrap_or_default();
        let count = |label: &Value| labelled.get(&(&*service.namespace, label.key(), label.text())).map_or(0, Vec::len);
        let candidates = selector
            .children()
            .filter(|label| !label.text().contains("***"))
            .min_by_key(count)
            .map(with)
            .unwrap_or_default();
        let selected = |pod: &&&Object| selector.children().all(|label| has_label(pod, label));
        links.extend(candidates.iter().filter(selected).map(|pod| (service.id, Relation::Selects, pod.id)));
    }
    for endpoints in dump.stated(kinds::ENDPOINTS).chain(dump.stated(kinds::ENDPOINT_SLICE)) {
        let name = if endpoints.is(kinds::ENDPOINTS) {
            &endpoints.name
        } else {
            endpoints.at("metadata.labels").get("kubernetes.io/service-name").text()
        };
        links.extend(
            dump.find_named(kinds::SERVICE, &endpoints.namespace, name)
                .map(|service| (service.id, Relation::HasEndpoints, endpoints.id)),
        );
    }
    dump.unlabelled = unlabelled;
    links.into_iter().for_each(|(from, relation, to)| dump.connect(from, relation, to, false));
}

fn has_label(pod: &Object, label: Value) -> bool {
    let own = pod.at("metadata.labels").get(label.key());
    own.exists() && own.text() == label.text()
}

/// What a service's Endpoints or EndpointSlices say.
#[derive(Clone, Copy, Default)]
pub struct Backends {
    pub ready: usize,
    pub unready: usize,
}

impl Dump {
    /// The pods that a service's selector matches. `None` where the dump cannot tell.
    pub fn selected<'a>(&'a self, service: &'a Object) -> Option<Vec<&'a Object>> {
        let selector = service.known("spec.selector")?;
        let pods: Vec<&Object> = service.linked(Relation::Selects).map(|id| &self[id]).collect();
        let contradicted = || self.backends(service).is_some_and(|backends| backends.ready + backends.unready > 0);
        let masked = selector.children().any(|label| label.text().contains("***"));
        let sure_of_none = || {
            self.covers(kinds::POD, service)
                && !self.unlabelled.contains(&service.namespace)
                && !contradicted()
                && !masked
        };
        (selector.is_empty() || !pods.is_empty() || sure_of_none()).then_some(pods)
    }

    pub fn backends(&self, service: &Object) -> Option<Backends> {
        let mut all = service.linked(Relation::HasEndpoints).map(|id| &self[id]);
        let printed = |object: &Object| {
            let listed = object.printed("endpoints").text().split(',').filter(|address| !address.is_empty()).count();
            (object.form < Form::Rebuilt && !object.is_inferred()).then_some(Backends { ready: listed, unready: 0 })
        };
        if let Some(endpoints) = all.clone().find(|object| object.is(kinds::ENDPOINTS) && object.form > Form::Cut) {
            let count = |list: &str| endpoints.root().each("subsets").flat_map(|subset| subset.each(list)).count();
            return Some(Backends { ready: count("addresses"), unready: count("notReadyAddresses") });
        }
        let mut slices =
            all.clone().filter(|object| object.is(kinds::ENDPOINT_SLICE) && object.form > Form::Cut).peekable();
        if let Some(family) = slices.peek().map(|slice| slice.at("addressType").text()) {
            // A dual-stack service lists each pod once for each address family.
            let (unready, ready): (Vec<_>, Vec<_>) = slices
                .filter(|slice| slice.at("addressType").text() == family)
                .flat_map(|slice| slice.root().each("endpoints"))
                .partition(|it| it.at("conditions.ready").is_false());
            return Some(Backends { ready: ready.len(), unready: unready.len() });
        }
        let described = (service.form == Form::Described).then_some(service);
        described.or_else(|| all.find(|object| object.is(kinds::ENDPOINTS))).and_then(printed)
    }
}

/// How a service port's target fits a pod.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum PortFit {
    Declared(i64),
    /// No container declares the number, which is legal.
    Undeclared(i64),
    OtherProtocol(i64),
    UnknownName,
    /// The form carries no ports, or not their names.
    Unknown,
}

pub fn port_fit(port: Value, pod: &Object) -> PortFit {
    let target = port.get("targetPort");
    let declared = || Container::all(pod.root()).flat_map(|container| container.spec.each("ports"));
    let is_target = |own: &Value| {
        if target.integer().is_some() {
            own.get("containerPort").integer() == target.integer()
        } else {
            own.text_at("name") == target.text()
        }
    };
    let number = |own: Value| own.get("containerPort").integer().unwrap_or(0);
    // kubectl before 1.34 described ports without their names.
    let names_known = pod.form.is_complete() || declared().any(|own| own.get("name").exists());
    match (declared().filter(is_target).max_by_key(|own| protocol(*own) == protocol(port)), target.integer()) {
        _ if target.non_empty().is_none() || !pod.at("spec.containers").exists() => PortFit::Unknown,
        (Some(own), _) if protocol(own) == protocol(port) => PortFit::Declared(number(own)),
        (Some(own), _) => PortFit::OtherProtocol(number(own)),
        (None, Some(number)) => PortFit::Undeclared(number),
        (None, None) if names_known || declared().next().is_none() => PortFit::UnknownName,
        (None, None) => PortFit::Unknown,
    }
}
