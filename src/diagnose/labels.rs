//! Objects by their labels, so that the work of matching is not selectors times objects.

use rustc_hash::FxHashMap;

use crate::kinds::{self, KindId};
use crate::link::{Dump, Object};
use crate::model::selector::Selector;
use crate::model::tree::Value;

/// The workloads that keep pods running.
pub const LASTING_WORKLOADS: [KindId; 4] =
    [kinds::DEPLOYMENT, kinds::STATEFUL_SET, kinds::DAEMON_SET, kinds::DEPLOYMENT_CONFIG];

#[derive(Default)]
pub struct LabelIndex<'a> {
    /// By namespace, key and value.
    objects: FxHashMap<[&'a str; 3], Vec<&'a Object>>,
}

impl<'a> LabelIndex<'a> {
    pub fn add(&mut self, object: &'a Object, labels: Value<'a>) {
        for label in labels.children() {
            self.objects.entry([&object.namespace, label.key(), label.text()]).or_default().push(object);
        }
    }

    pub fn having(&self, namespace: &'a str, key: &'a str, value: &'a str) -> &[&'a Object] {
        self.objects.get(&[namespace, key, value]).map_or(&[], Vec::as_slice)
    }

    /// The objects that have the rarest of these labels. Those that have them all are among them.
    pub fn candidates(&self, namespace: &'a str, labels: impl Iterator<Item = Value<'a>>) -> &[&'a Object] {
        let lists = labels.map(|label| self.having(namespace, label.key(), label.text()));
        lists.min_by_key(|objects| objects.len()).unwrap_or_default()
    }
}

/// Tells which workload a service is meant for, even where that workload has no pod.
pub struct Templates<'a>(LabelIndex<'a>);

fn template_labels(workload: &Object) -> Value<'_> {
    workload.at("spec.template.metadata.labels").or(workload.at("spec.selector.matchLabels"))
}

impl<'a> Templates<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let mut index = LabelIndex::default();
        for workload in LASTING_WORKLOADS.into_iter().flat_map(|kind| dump.stated(kind)) {
            index.add(workload, template_labels(workload));
        }
        Self(index)
    }

    pub fn behind(&self, service: &'a Object) -> Option<&'a Object> {
        let selector = service.at("spec.selector");
        let candidates = self.0.candidates(&service.namespace, selector.children());
        let selector = Selector::from_map(selector);
        candidates.iter().copied().find(|workload| selector.matches(template_labels(workload)))
    }
}

/// The services that choose their pods by label.
pub fn selecting_services(dump: &Dump) -> impl Iterator<Item = &Object> {
    let selects =
        |service: &&Object| !service.at("spec.selector").is_empty() && service.at("spec.type").text() != "ExternalName";
    dump.stated(kinds::SERVICE).filter(selects)
}
