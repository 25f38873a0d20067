//! The collectors that we know, a file each.

mod cilium;
mod cluster_info;
mod crust_gather;
mod insights;
mod istio;
mod must_gather;
mod node;
mod openshift_ci;
mod openstack;
mod rancher;
mod sonobuoy;
mod sosreport;
mod support_bundle_kit;
mod troubleshoot;

use super::collector::Collector;

/// Where the templates of two fit one path, the earlier collector wins.
pub static COLLECTORS: &[Collector] = &[
    must_gather::COLLECTOR,
    openstack::COLLECTOR,
    troubleshoot::COLLECTOR,
    insights::COLLECTOR,
    crust_gather::COLLECTOR,
    node::COLLECTOR,
    openshift_ci::COLLECTOR,
    sosreport::COLLECTOR,
    sonobuoy::COLLECTOR,
    rancher::COLLECTOR,
    istio::COLLECTOR,
    support_bundle_kit::COLLECTOR,
    cilium::COLLECTOR,
    cluster_info::COLLECTOR,
];
