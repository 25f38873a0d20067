use std::cell::{LazyCell, OnceCell};

use rustc_hash::FxHashMap;

use crate::diagnose::labels::{LabelIndex, Templates, selecting_services};
use crate::diagnose::rules::prelude::*;
use crate::diagnose::spelling::{Spellings, near_miss};

pub const RULE: Rule = Rule {
    name: "service-selector",
    explanation: "A service's selector matches no pod in a complete list of its namespace, and no workload's template \
        either. The pod whose labels come nearest is named. It is critical only where something is seen to use \
        the service, and `info` with neither a user nor such a pod, or where its operator reports health.",
    causes: &[],
    role: Role::Root,
    claims: no_signs,
    check,
};

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let templates = Templates::new(dump);
    let mut neighbours = None;
    let used = LazyCell::new(|| case.used_services());
    let mut drafts = Vec::new();
    for service in selecting_services(dump) {
        if dump.selected(service).is_some_and(|pods| pods.is_empty()) && templates.behind(service).is_none() {
            let meant = neighbours.get_or_insert_with(|| Neighbours::new(dump)).meant_by(service);
            let is_exposed = service.linked_from(Relation::RoutesTo).next().is_some()
                || matches!(service.at("spec.type").text(), "LoadBalancer" | "NodePort");
            let demand = if is_exposed || used.contains(&service.id) { Demand::Seen } else { Demand::Unseen };
            drafts.push(draft(dump, service, meant, demand).excused(case.operators.vouch_for(dump, service)));
        }
    }
    drafts
}

/// Whether a route, an outside address or a client needs a service.
#[derive(Clone, Copy)]
enum Demand {
    Seen,
    Unseen,
}

fn draft<'a>(dump: &Dump, service: &'a Object, meant: Option<NearPod<'a>>, demand: Demand) -> Draft<'a> {
    let selector = service.at("spec.selector");
    let labels = selector.pairs().join(",");
    let certainty = Certainty::stated_if(dump.backends(service).is_some());
    let severity = match (demand, &meant) {
        (Demand::Seen, Some(_)) if certainty == Certainty::Stated => Severity::Critical,
        (Demand::Unseen, None) => Severity::Info,
        _ => Severity::Warning,
    };
    let headline = format!("{} {}reaches no pod: none has the labels {labels}", service.title(), certainty.hedge());
    let mut draft = Draft::new(Trouble::seen(service), headline).severity(severity).evidence([Evidence::field(
        service,
        selector.first(),
        format!("it selects {labels}"),
    )]);
    if let Some(NearPod { pod, label, difference }) = meant {
        draft = draft
            .details([format!("Pod {} {difference}, and was likely meant", pod.name)])
            .evidence([Evidence::field(pod, label, format!("it {difference}"))]);
    }
    draft.next([
        command::listing(kinds::POD, service, command::kubectl(&service.namespace, "get pods --show-labels", &[])),
        command::describe(service),
    ])
}

/// A pod that has all labels of a selector but one.
struct NearPod<'a> {
    pod: &'a Object,
    label: Value<'a>,
    /// What follows "it".
    difference: String,
}

fn is_unreached(pod: &Object) -> bool {
    pod.linked_from(Relation::Selects).next().is_none()
}

fn near_pod<'a>(service: &Object, pod: &'a Object) -> Option<NearPod<'a>> {
    let (selector, labels) = (service.at("spec.selector"), pod.at("metadata.labels"));
    let mut unmet = selector.children().filter(|wanted| labels.get(wanted.key()).text() != wanted.text());
    let (Some(wanted), None) = (unmet.next(), unmet.next()) else { return None };
    let having = |label: Value<'a>| NearPod { pod, label, difference: format!("has {}={}", label.key(), label.text()) };
    let has_value = |label: &Value| label.text() == wanted.text() && selector.get(label.key()).text() != label.text();
    if let Some(under_other_key) = labels.children().find(has_value) {
        return Some(having(under_other_key));
    }
    // Pods that another service already reaches are rarely the ones meant, unless the labels are nearly the same.
    let is_likely =
        is_unreached(pod) && (selector.children().count() > 1 || pod::name_stem(&pod.name).starts_with(&*service.name));
    let own = labels.get(wanted.key());
    match own.non_empty() {
        Some(value) if is_likely || value == &*service.name || near_miss(wanted.text(), [value]).is_some() => {
            Some(having(own))
        }
        None if is_likely => {
            Some(NearPod { pod, label: labels, difference: format!("lacks the label {}", wanted.key()) })
        }
        _ => None,
    }
}

/// The pods of a dump, indexed by each way in which one may be near a selector.
#[derive(Default)]
struct Neighbours<'a> {
    /// Sorted by namespace and name.
    pods: Vec<&'a Object>,
    labelled: LabelIndex<'a>,
    unreached: LabelIndex<'a>,
    /// By namespace and a label's value, under any key.
    by_value: FxHashMap<[&'a str; 2], Vec<&'a Object>>,
    /// By namespace and key.
    values: FxHashMap<[&'a str; 2], (Vec<&'a str>, OnceCell<Spellings<'a>>)>,
}

impl<'a> Neighbours<'a> {
    fn new(dump: &'a Dump) -> Self {
        let mut pods: Vec<&Object> = dump.stated(kinds::POD).collect();
        pods.sort_by_key(|pod| (&pod.namespace, &pod.name));
        let mut neighbours = Self::default();
        for pod in pods.iter().copied() {
            let labels = pod.at("metadata.labels");
            neighbours.labelled.add(pod, labels);
            if is_unreached(pod) {
                neighbours.unreached.add(pod, labels);
            }
            for label in labels.children() {
                neighbours.by_value.entry([&pod.namespace, label.text()]).or_default().push(pod);
                neighbours.values.entry([&pod.namespace, label.key()]).or_default().0.push(label.text());
            }
        }
        Self { pods, ..neighbours }
    }

    fn meant_by(&self, service: &'a Object) -> Option<NearPod<'a>> {
        let (namespace, selector) = (&*service.namespace, service.at("spec.selector"));
        let start = self.pods.partition_point(|pod| (&pod.namespace, &pod.name) < (&service.namespace, &service.name));
        let is_namesake = |pod: &&&Object| pod.namespace == service.namespace && pod.name.starts_with(&*service.name);
        if let Some(near) = self.pods[start..].iter().take_while(is_namesake).find_map(|pod| near_pod(service, pod)) {
            return Some(near);
        }
        for wanted in selector.children() {
            let others = selector.children().filter(|other| other.key() != wanted.key());
            let with_other_labels = self.labelled.candidates(namespace, others.clone());
            let mut lists = vec![self.by_value.get(&[namespace, wanted.text()]).map_or(&[][..], Vec::as_slice)];
            for value in self.near_values(namespace, wanted).into_iter().chain([&*service.name]) {
                lists.push(self.labelled.having(namespace, wanted.key(), value));
            }
            // The pod must be in one of the lists and have the other labels, so the shorter way will do.
            if others.clone().next().is_some() && with_other_labels.len() < lists.iter().map(|pods| pods.len()).sum() {
                lists = vec![with_other_labels];
            }
            lists.push(self.unreached.candidates(namespace, others));
            if let Some(near) = lists.into_iter().flatten().find_map(|pod| near_pod(service, pod)) {
                return Some(near);
            }
        }
        None
    }

    fn near_values(&self, namespace: &'a str, wanted: Value<'a>) -> Vec<&'a str> {
        let Some((values, spellings)) = self.values.get(&[namespace, wanted.key()]) else { return Vec::new() };
        spellings.get_or_init(|| Spellings::new(values.clone())).near(wanted.text())
    }
}
