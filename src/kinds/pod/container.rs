//! One container of a pod, with its spec and its status side by side.

use rustc_hash::FxHashMap;

use crate::model::tree::Value;

/// Up to this many statuses, searching them for each container is faster than an index.
const FEW_CONTAINERS: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Container<'a> {
    pub name: &'a str,
    pub init: bool,
    pub spec: Value<'a>,
    pub status: Value<'a>,
}

impl<'a> Container<'a> {
    /// Init containers first. A status without a spec counts, since some collectors leave the spec out.
    pub fn all(object: Value<'a>) -> impl Iterator<Item = Self> {
        let spec = super::spec(object);
        let status = object.get("status");
        let inits = Self::paired(spec.get("initContainers"), status.get("initContainerStatuses"));
        let others = Self::paired(spec.get("containers"), status.get("containerStatuses"));
        inits.map(|container| Self { init: true, ..container }).chain(others)
    }

    fn paired(specs: Value<'a>, statuses: Value<'a>) -> impl Iterator<Item = Self> {
        let mut by_name = FxHashMap::default();
        if statuses.children().nth(FEW_CONTAINERS).is_some() {
            by_name.extend(statuses.children().map(|status| (status.text_at("name"), status)));
        }
        specs.or(statuses).children().map(move |entry| {
            let name = entry.text_at("name");
            let spec = if specs.exists() { entry } else { Value::default() };
            let status = if by_name.is_empty() {
                statuses.find("name", name)
            } else {
                by_name.get(name).copied().unwrap_or_default()
            };
            Self { name, init: false, spec, status }
        })
    }

    pub fn is_sidecar(&self) -> bool {
        self.init && always_restarts(self.spec)
    }

    /// An init container that has done its work. kubectl no longer counts its restarts.
    pub fn is_finished_init(&self) -> bool {
        self.init && !self.is_sidecar() && self.status.at("state.terminated.exitCode").integer() == Some(0)
    }

    pub fn restarts(&self) -> i64 {
        restart_count(self.status)
    }

    /// How it last ended, whether or not it has started again.
    pub fn last_end(&self) -> Value<'a> {
        self.status.at("state.terminated").or(self.status.at("lastState.terminated"))
    }

    pub fn image(&self) -> &'a str {
        self.spec.get("image").or(self.status.get("image")).text()
    }

    /// The number of a port that is given by number or by name.
    pub fn port_number(&self, port: Value) -> Option<i64> {
        if let Some(number) = port.integer() {
            return Some(number);
        }
        self.spec.get("ports").find("name", port.non_empty()?).get("containerPort").integer()
    }
}

/// This is what makes an init container a sidecar.
pub(super) fn always_restarts(spec: Value) -> bool {
    spec.text_at("restartPolicy") == "Always"
}

pub(super) fn restart_count(status: Value) -> i64 {
    status.get("restartCount").integer().unwrap_or(0)
}
