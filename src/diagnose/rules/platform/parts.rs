//! The way down from an operator's top resource to what failed: by its parts' conditions, by ownership, and by labels.

use std::cell::OnceCell;
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnose::rules::prelude::*;
use crate::kinds::health;

/// How the type of a part's condition ends: `PredictorReady`, `OpenStackControlPlaneDNSReadyCondition`.
const READY_ENDINGS: [&str; 2] = ["Ready", "ReadyCondition"];
/// OpenShift AI's reasons for a component that is switched off.
const UNWANTED: [&str; 3] = ["Removed", "Disabled", "Unmanaged"];
/// A shorter name of a part would be found in any other.
const SHORTEST_NAME: usize = 3;

/// A condition which says that one part of an object is not ready.
pub struct Part<'a> {
    pub name: &'a str,
    pub condition: Value<'a>,
}

impl Part<'_> {
    /// Whether it failed, and does not merely wait. Knative's and OpenStack's conditions have a severity.
    pub fn has_failed(&self) -> bool {
        matches!(self.condition.text_at("severity"), "Error" | "Warning")
            || contains_any(self.condition.text_at("reason"), &["Fail", "Error"])
    }

    fn is_named_by(&self, object: &Object) -> bool {
        let name = self.name.to_ascii_lowercase();
        let has_it = |text: &str| text.to_ascii_lowercase().replace('-', "").contains(&name);
        let mut labels = object.root().each("metadata.labels").filter(|label| label.is_true());
        name.len() >= SHORTEST_NAME
            && (has_it(&object.kind.name) || has_it(&object.name) || labels.any(|label| has_it(label.key())))
    }
}

/// Those that failed come first.
pub fn unready_parts(object: &Object) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for condition in object.root().each("status.conditions").filter(|own| own.get("status").is_false()) {
        let (whole, reason) = (condition.text_at("type"), condition.text_at("reason"));
        let name = READY_ENDINGS.iter().find_map(|ending| whole.strip_suffix(ending)).unwrap_or("");
        if !name.is_empty() && !UNWANTED.contains(&reason) && !health::is_intended(reason) {
            let short = name.strip_prefix(&*object.kind.name).filter(|short| !short.is_empty());
            parts.push(Part { name: short.unwrap_or(name), condition });
        }
    }
    parts.sort_by_key(|part| !part.has_failed());
    parts
}

/// A namespace, and the end of a label's key with its value.
type Label<'a> = (&'a str, String, &'a str);

pub struct Descent<'a> {
    dump: &'a Dump,
    /// What is unwell.
    by_label: OnceCell<FxHashMap<Label<'a>, Vec<&'a Object>>>,
}

impl<'a> Descent<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        Self { dump, by_label: OnceCell::new() }
    }

    /// What lies below an object and may explain it, nearest first. Where its conditions name parts that are there,
    /// its other parts are left out.
    pub fn below(&self, top: &'a Object, parts: &[Part]) -> Vec<&'a Object> {
        let children: Vec<&Object> = self.children(top).chain(self.labelled_as_of(top)).collect();
        let named = parts.iter().flat_map(|part| children.iter().copied().filter(|child| part.is_named_by(child)));
        let mut pending: VecDeque<&Object> = named.collect();
        if pending.is_empty() {
            pending.extend(children);
        }
        let mut seen = FxHashSet::from_iter([top.id]);
        let mut below = Vec::new();
        while let Some(object) = pending.pop_front() {
            if !seen.insert(object.id) {
                continue;
            }
            below.push(object);
            // One that is well answers for what it owns, and a failing one of a custom kind leads on by itself.
            let leads_on = object.health.is_bad() && !object.kind.is_built_in();
            if !object.health.is_good() && !leads_on {
                pending.extend(self.children(object));
            }
        }
        below
    }

    fn children(&self, owner: &'a Object) -> impl Iterator<Item = &'a Object> {
        owner.linked_from(Relation::OwnedBy).map(|child| &self.dump[child]).filter(|child| !child.former)
    }

    /// By a label that is named after its kind, such as `openstackdataplanenodeset` or `…/inferenceservice`.
    fn labelled_as_of(&self, top: &'a Object) -> Vec<&'a Object> {
        if top.kind.is_built_in() {
            return Vec::new();
        }
        let by_label = self.by_label.get_or_init(|| {
            let mut by_label = FxHashMap::<_, Vec<_>>::default();
            for object in self.dump.objects.iter().filter(|object| object.health.is_bad() && !object.former) {
                for label in object.root().each("metadata.labels") {
                    let end = label.key().rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
                    by_label.entry((&*object.namespace, end, label.text())).or_default().push(object);
                }
            }
            by_label
        });
        by_label.get(&(&*top.namespace, top.kind.name.to_ascii_lowercase(), &*top.name)).cloned().unwrap_or_default()
    }
}
