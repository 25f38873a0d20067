//! Why no node takes a pod: by the scheduler's words, and by the nodes themselves.

pub mod message;
pub mod nodes;

use crate::diagnose::rules::prelude::*;

pub const CPU: Cause = Cause::new("cpu", "too little CPU is free");
pub const MEMORY: Cause = Cause::new("memory", "too little memory is free");
pub const OTHER_RESOURCE: Cause =
    Cause::new("other-resource", "too little of another resource or device, or too many pods");
pub const TAINT: Cause = Cause::new("taint", "the nodes that would fit have a taint that the pod does not tolerate");
pub const CORDON: Cause = Cause::new("cordon", "the nodes that would fit are cordoned");
pub const NODE_SELECTOR: Cause = Cause::new("node-selector", "no node has the labels in `nodeSelector`");
pub const NODE_AFFINITY: Cause = Cause::new("node-affinity", "no node meets the required node affinity");
pub const POD_AFFINITY: Cause = Cause::new("pod-affinity", "no node has the pods that it must be near");
pub const POD_ANTI_AFFINITY: Cause = Cause::new("pod-anti-affinity", "every node has a pod that it must avoid");
pub const TOPOLOGY_SPREAD: Cause = Cause::new("topology-spread", "a spread constraint cannot be met");
pub const HOST_PORT: Cause = Cause::new("host-port", "its host port is taken on every node");
pub const VOLUME_ZONE: Cause = Cause::new("volume-zone", "its volume is in a zone, or on a node, where it cannot run");

#[derive(Default)]
pub struct Explanation<'a> {
    pub cause: Option<Cause>,
    /// The end of the headline.
    pub why: Option<String>,
    pub detail: Option<String>,
    /// A node that would take the pod but for its own state.
    pub blocker: Option<&'a Object>,
}

impl Explanation<'_> {
    pub fn new(cause: impl Into<Option<Cause>>, why: impl Into<String>) -> Self {
        Self { cause: cause.into(), why: Some(why.into()), ..Self::default() }
    }
}
