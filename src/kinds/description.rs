//! The one description that each known kind has.

use super::KindId;
use super::reference::{Backend, Reference};
use crate::model::schema;
use crate::model::tree::Value;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scope {
    Namespaced,
    ClusterWide,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// It makes pods from a template.
    Workload,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Description {
    pub api_version: &'static str,
    pub name: &'static str,
    /// What kubectl takes beside the name and its plural.
    pub short_names: &'static [&'static str],
    pub scope: Scope,
    pub role: Role,
    /// The objects that its fields name, backends aside.
    pub references: fn(Value) -> Vec<Reference>,
    /// The services that it sends traffic to.
    pub backends: fn(Value) -> Vec<Backend>,
}

impl Description {
    pub const fn namespaced(api_version: &'static str, name: &'static str) -> Self {
        Self {
            api_version,
            name,
            short_names: &[],
            scope: Scope::Namespaced,
            role: Role::Other,
            references: |_| Vec::new(),
            backends: |_| Vec::new(),
        }
    }

    pub const fn cluster_wide(api_version: &'static str, name: &'static str) -> Self {
        Self { scope: Scope::ClusterWide, ..Self::namespaced(api_version, name) }
    }

    pub fn group(&self) -> &'static str {
        schema::group_of(self.api_version)
    }

    pub fn id(&self) -> KindId {
        KindId::of(self.group(), self.name)
    }
}
