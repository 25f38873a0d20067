//! Typed access to a pod, or to the pod template of a workload.

mod container;
mod summary;

pub use container::Container;
pub use summary::PodSummary;

use std::ops::RangeInclusive;

use crate::model::form::PRINTED;
use crate::model::quantity;
use crate::model::tree::Value;

/// Kubernetes makes the random parts of a name without vowels, and without 0, 1 and 3.
const RANDOM_ALPHABET: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
const RANDOM_SUFFIX_LENGTH: usize = 5;
const TEMPLATE_HASH_LENGTHS: RangeInclusive<usize> = 6..=10;

pub fn is_deleted(object: Value) -> bool {
    object.at("metadata.deletionTimestamp").exists() || object.get(PRINTED).get("terminating").exists()
}

/// The protocol of a container's or a service's port.
pub fn protocol(port: Value<'_>) -> &str {
    port.get("protocol").non_empty().unwrap_or("TCP")
}

/// The pod spec of a pod, or of the template of a workload or a ControllerRevision.
pub fn spec(object: Value) -> Value {
    let spec = object.get("spec");
    if !spec.exists() {
        return object.at("data.spec.template.spec");
    }
    spec.at("template.spec").or(spec.at("jobTemplate.spec.template.spec")).or(spec)
}

/// What the scheduler reserves for a pod: its own request, or else its containers and sidecars together, or
/// its largest init container.
pub fn request(pod: Value, resource: &str) -> f64 {
    let requested_by = |spec: Value| quantity::parse(spec.at("resources.requests").get(resource).text());
    if let Some(stated) = requested_by(pod.get("spec")) {
        return stated;
    }
    let mut together = 0.0;
    let mut largest_init = 0.0_f64;
    for container in Container::all(pod) {
        let amount = requested_by(container.spec).unwrap_or(0.0);
        if container.init && !container.is_sidecar() {
            largest_init = largest_init.max(amount);
        } else {
            together += amount;
        }
    }
    largest_init.max(together)
}

/// What a pod may use: its own limit, or else those of its containers and sidecars together.
pub fn limit(pod: Value, resource: &str) -> f64 {
    let limit_of = |spec: Value| quantity::parse(spec.at("resources.limits").get(resource).text());
    let lasting = Container::all(pod).filter(|container| !container.init || container.is_sidecar());
    // An empty sum of floats is negative zero, which prints with its sign.
    limit_of(pod.get("spec"))
        .unwrap_or_else(|| lasting.filter_map(|own| limit_of(own.spec)).fold(0.0, |sum, own| sum + own))
}

/// A generated pod name without its random parts. It groups pods that look alike, and never proves an owner.
pub fn name_stem(name: &str) -> &str {
    let Some(stem) = without_random_end(name, RANDOM_SUFFIX_LENGTH..=RANDOM_SUFFIX_LENGTH) else {
        return name;
    };
    without_random_end(stem, TEMPLATE_HASH_LENGTHS).unwrap_or(stem)
}

/// The Deployment's name in that of a ReplicaSet, where it ends as those do.
pub fn without_template_hash(name: &str) -> Option<&str> {
    without_random_end(name, TEMPLATE_HASH_LENGTHS)
}

fn without_random_end(name: &str, lengths: RangeInclusive<usize>) -> Option<&str> {
    let (stem, end) = name.rsplit_once('-')?;
    let is_random = lengths.contains(&end.len()) && end.bytes().all(|byte| RANDOM_ALPHABET.contains(&byte));
    is_random.then_some(stem)
}
