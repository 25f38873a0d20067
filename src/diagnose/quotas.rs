//! The quotas that have no room for another claim or service. Such a refusal leaves no event.

use rustc_hash::FxHashMap;

use crate::kinds::{self, KindId};
use crate::link::{Dump, Object};
use crate::model::quantity;
use crate::model::tree::Value;

/// The resources that limit each kind, whatever the object is like. Those of one storage class end the same way.
const LIMITS: [(KindId, &[&str]); 2] = [
    (kinds::PERSISTENT_VOLUME_CLAIM, &["persistentvolumeclaims", "requests.storage"]),
    (kinds::SERVICE, &["services", "services.loadbalancers", "services.nodeports"]),
];

#[derive(Clone, Copy)]
pub struct FullQuota<'a> {
    pub quota: &'a Object,
    /// The entry of `status.hard` that is used up.
    pub hard: Value<'a>,
}

impl<'a> FullQuota<'a> {
    /// Each resource of a quota that is used up. One of which nothing is allowed is a ban, and is left out.
    pub fn all(quota: &'a Object) -> impl Iterator<Item = Self> {
        quota.root().each("status.hard").map(move |hard| Self { quota, hard }).filter(|full| {
            let amounts = quantity::parse(full.used().text()).zip(quantity::parse(full.hard.text()));
            amounts.is_some_and(|(used, hard)| used > 0.0 && used >= hard)
        })
    }

    pub fn used(self) -> Value<'a> {
        self.quota.at("status.used").get(self.hard.key())
    }

    /// `ResourceQuota a/b is full: all 2 of services are used`.
    pub fn statement(self) -> String {
        format!("{} is full: all {} of {} are used", self.quota.title(), self.hard.text(), self.hard.key())
    }
}

pub struct FullQuotas<'a>(FxHashMap<(&'a str, KindId), FullQuota<'a>>);

impl<'a> FullQuotas<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let mut by_kind = FxHashMap::default();
        for full in dump.stated(kinds::RESOURCE_QUOTA).flat_map(FullQuota::all) {
            let resource = full.hard.key().rsplit('/').next().unwrap_or_default();
            if let Some((kind, _)) = LIMITS.iter().find(|(_, resources)| resources.contains(&resource)) {
                by_kind.entry((&*full.quota.namespace, *kind)).or_insert(full);
            }
        }
        Self(by_kind)
    }

    pub fn limiting(&self, kind: KindId, namespace: &'a str) -> Option<FullQuota<'a>> {
        self.0.get(&(namespace, kind)).copied()
    }
}
