//! The descriptions of the kinds, a family a file.

mod access;
mod autoscaler;
mod cluster;
mod configuration;
mod isolation;
mod job;
mod node;
mod platform;
mod pod;
mod policy;
mod route;
mod service;
mod storage;
mod workload;

use super::description::Description;

/// Where two kinds fit equally well, the earlier is taken.
pub(super) const FAMILIES: &[&[Description]] = &[
    cluster::FAMILY,
    pod::FAMILY,
    node::FAMILY,
    service::FAMILY,
    isolation::FAMILY,
    workload::FAMILY,
    autoscaler::FAMILY,
    job::FAMILY,
    storage::FAMILY,
    route::FAMILY,
    configuration::FAMILY,
    policy::FAMILY,
    access::FAMILY,
    platform::FAMILY,
];

/// The words that every family describes its kinds in.
mod vocabulary {
    pub(super) use serde_json::{Value as Json, json};

    pub(super) use crate::kinds;
    pub(super) use crate::kinds::description::{Description, Role};
    pub(super) use crate::kinds::health::{self, Replicas, Standing, conditions};
    pub(super) use crate::kinds::printed::described::{
        DescribedForm, Ending, Mapping, Printout, apply, field, keys, mapped,
    };
    pub(super) use crate::kinds::printed::entries::{
        self, AMOUNTS, DATE, FIRST_WORD, FLAG, NUMBER, NUMBER_OR_NAME, PAIRS, SELECTOR, TEXT, figure,
    };
    pub(super) use crate::kinds::printed::fields::{self, number, number_or_name, push, set, text};
    pub(super) use crate::kinds::printed::outline::{Entry, Section};
    pub(super) use crate::kinds::printed::table::{
        ADDRESS, ANY_WORD, CAPITALIZED, COUNT, Cells, Column, Content, LABELS, Layout, NAME_OR_NONE, OPTIONAL_WORD,
        RATIO, Recognition, Signature, TableForm, after_slash, before_slash, column,
    };
    pub(super) use crate::kinds::printed::verdict;
    pub(super) use crate::kinds::reference::{Backend, Reference, Relation};
    pub(super) use crate::model::health::Health;
    pub(super) use crate::model::pattern::{between, groups, pattern};
    pub(super) use crate::model::tree::Value;
}
