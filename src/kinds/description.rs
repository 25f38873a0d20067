//! The one description that each known kind has.

use std::fmt;

use super::KindId;
use super::health::{self, Replicas, Standing, conditions};
use super::printed::described::DescribedForm;
use super::printed::table::TableForm;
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

#[derive(Clone, Copy)]
pub(super) struct Description {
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
    pub standing: fn(Value) -> Standing,
    pub replicas: fn(Value) -> Option<Replicas>,
    pub failing_conditions: fn(Value) -> Vec<Value>,
    /// Sets of fields, each of which gives the kind away in an object that does not state it.
    pub telltale_fields: &'static [&'static [&'static str]],
    pub table: TableForm,
    pub described: DescribedForm,
}

/// What holds for a kind that has no description of its own.
pub(super) static ANY_KIND: Description = Description::namespaced("", "");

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
            standing: health::by_conditions,
            replicas: health::stated_replicas,
            failing_conditions: conditions::failing,
            telltale_fields: &[],
            table: TableForm::PLAIN,
            described: DescribedForm::PLAIN,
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

impl fmt::Debug for Description {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.api_version, self.name)
    }
}
