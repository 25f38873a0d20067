//! Which workload a service is meant for, even where that workload has no pod.

use rustc_hash::FxHashMap;

use crate::kinds::{self, KindId};
use crate::link::{Dump, Object};
use crate::model::selector::Selector;

/// The workloads that keep pods running.
pub const LASTING: [KindId; 4] = [kinds::DEPLOYMENT, kinds::STATEFUL_SET, kinds::DAEMON_SET, kinds::DEPLOYMENT_CONFIG];

/// The workloads of each namespace, whose templates tell which pods a service would select.
pub struct Templates<'a>(FxHashMap<&'a str, Vec<&'a Object>>);

impl<'a> Templates<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let mut by_namespace = FxHashMap::<_, Vec<_>>::default();
        for workload in LASTING.into_iter().flat_map(|kind| dump.stated(kind)) {
            by_namespace.entry(&*workload.namespace).or_default().push(workload);
        }
        Self(by_namespace)
    }

    pub fn behind(&self, service: &Object) -> Option<&'a Object> {
        let selector = Selector::from_map(service.at("spec.selector"));
        let labels = |workload: &'a Object| {
            workload.at("spec.template.metadata.labels").or(workload.at("spec.selector.matchLabels"))
        };
        self.0.get(&*service.namespace)?.iter().copied().find(|workload| selector.matches(labels(workload)))
    }
}
