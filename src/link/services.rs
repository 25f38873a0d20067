//! Services to their pods and endpoints.

use rustc_hash::{FxHashMap, FxHashSet};

use super::object::is_masked;
use super::{Dump, Link, Linker, Object, ObjectId, Relation};
use crate::kinds;
use crate::model::form::Form;
use crate::model::tree::Value;

pub struct ServiceLink {
    pub service: ObjectId,
    relation: Relation,
    pub target: ObjectId,
}

/// The links are not made yet: they help to tell which files show one cluster, and so which objects are former.
pub fn find_links(dump: &Dump) -> Vec<ServiceLink> {
    let mut links = selections(dump);
    for endpoints in dump.stated(kinds::ENDPOINTS).chain(dump.stated(kinds::ENDPOINT_SLICE)) {
        let name = match endpoints.kind.id() {
            kinds::ENDPOINTS => &endpoints.name,
            _ => endpoints.at("metadata.labels").get("kubernetes.io/service-name").text(),
        };
        if let Some(service) = dump.find_named(kinds::SERVICE, &endpoints.namespace, name) {
            links.push(ServiceLink { service: service.id, relation: Relation::HasEndpoints, target: endpoints.id });
        }
    }
    links
}

/// A present service has no former pods or endpoints.
pub fn connect_present(linker: &mut Linker, links: Vec<ServiceLink>) {
    for ServiceLink { service, relation, target } in links {
        if !linker[target].former || linker[service].former {
            linker.connect(service, Link::stated(relation, target));
        }
    }
    let unlabelled = linker.stated(kinds::POD).filter(|pod| pod.labels().is_none());
    linker.unlabelled = unlabelled.map(|pod| pod.namespace.clone()).collect();
}

#[derive(PartialEq, Eq, Hash)]
struct Label<'a> {
    namespace: &'a str,
    key: &'a str,
    value: &'a str,
}

impl<'a> Label<'a> {
    fn new(object: &'a Object, entry: Value<'a>) -> Self {
        Self { namespace: &object.namespace, key: entry.key(), value: entry.text() }
    }
}

fn selections(dump: &Dump) -> Vec<ServiceLink> {
    let selectors = dump.stated(kinds::SERVICE).flat_map(|service| service.root().each("spec.selector"));
    let keys: FxHashSet<&str> = selectors.map(Value::key).collect();
    if keys.is_empty() {
        return Vec::new();
    }
    // An index by label, so that the work is not services times pods.
    let mut pods_by_label = FxHashMap::<Label, Vec<&Object>>::default();
    for pod in dump.stated(kinds::POD) {
        for label in pod.root().each("metadata.labels").filter(|label| keys.contains(label.key())) {
            pods_by_label.entry(Label::new(pod, label)).or_default().push(pod);
        }
    }
    let mut links = Vec::new();
    for service in dump.stated(kinds::SERVICE) {
        let selector = service.at("spec.selector");
        let pods_with = |label| pods_by_label.get(&Label::new(service, label)).map_or(&[][..], Vec::as_slice);
        let legible = selector.children().filter(|label| !is_masked(label.text()));
        let fewest = legible.map(pods_with).min_by_key(|pods| pods.len()).unwrap_or_default();
        for pod in fewest.iter().filter(|pod| selector.children().all(|label| has_label(pod, label))) {
            links.push(ServiceLink { service: service.id, relation: Relation::Selects, target: pod.id });
        }
    }
    links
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

impl Backends {
    fn of_endpoints(endpoints: &Object) -> Self {
        let count = |list: &str| endpoints.root().each("subsets").flat_map(|subset| subset.each(list)).count();
        Self { ready: count("addresses"), unready: count("notReadyAddresses") }
    }

    fn of_slices(slices: &[&Object]) -> Option<Self> {
        // A dual-stack service lists each pod once for each address family.
        let family = slices.first()?.at("addressType").text();
        let mut backends = Self::default();
        for slice in slices.iter().filter(|slice| slice.at("addressType").text() == family) {
            for endpoint in slice.root().each("endpoints") {
                if endpoint.at("conditions.ready").is_false() {
                    backends.unready += 1;
                } else {
                    backends.ready += 1;
                }
            }
        }
        Some(backends)
    }

    /// From a description or a row, which prints only the ready addresses.
    fn of_printed(object: &Object) -> Option<Self> {
        if object.form.is_complete() || object.is_inferred() {
            return None;
        }
        let ready = object.printed("endpoints").text().split(',').filter(|address| !address.is_empty()).count();
        Some(Self { ready, unready: 0 })
    }
}

impl Dump {
    /// The pods that a service's selector matches. `None` where the dump cannot tell.
    pub fn selected<'a>(&'a self, service: &'a Object) -> Option<Vec<&'a Object>> {
        let selector = service.known("spec.selector")?;
        let pods: Vec<&Object> = service.linked(Relation::Selects).map(|id| &self[id]).collect();
        (selector.is_empty() || !pods.is_empty() || self.would_show_pods_of(service)).then_some(pods)
    }

    /// Whether finding no pod for a service means that it has none.
    fn would_show_pods_of(&self, service: &Object) -> bool {
        let is_selector_masked = service.root().each("spec.selector").any(|label| is_masked(label.text()));
        let has_backends = || self.backends(service).is_some_and(|backends| backends.ready + backends.unready > 0);
        self.covers(kinds::POD, service)
            && !self.unlabelled.contains(&service.namespace)
            && !is_selector_masked
            && !has_backends()
    }

    /// By the richest word on them that the dump has.
    pub fn backends(&self, service: &Object) -> Option<Backends> {
        let linked = || service.linked(Relation::HasEndpoints).map(|id| &self[id]);
        let with_fields = |kind| linked().filter(move |object| object.is(kind) && object.form > Form::Cut);
        if let Some(endpoints) = with_fields(kinds::ENDPOINTS).next() {
            return Some(Backends::of_endpoints(endpoints));
        }
        if let Some(backends) = Backends::of_slices(&with_fields(kinds::ENDPOINT_SLICE).collect::<Vec<_>>()) {
            return Some(backends);
        }
        if service.form == Form::Described {
            return Backends::of_printed(service);
        }
        Backends::of_printed(linked().find(|object| object.is(kinds::ENDPOINTS))?)
    }
}
