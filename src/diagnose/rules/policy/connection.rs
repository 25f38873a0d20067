//! The two ends of a connection, and whether its port and addresses fit those that a policy names.

use std::net::IpAddr;

use crate::diagnose::rules::prelude::*;

/// One end of a connection.
#[derive(Clone, Copy)]
pub enum End<'a> {
    Pod(&'a Object),
    /// An address that is no pod's.
    Host(IpAddr),
    /// Something that the dump does not hold, and that is no pod of the client's namespace.
    Elsewhere(Option<IpAddr>),
}

#[derive(Clone, Copy)]
pub struct Connection<'a> {
    pub client: &'a Object,
    pub server: End<'a>,
    /// On the server, and so a service's target port. `None` where it is unknown.
    pub port: Option<i64>,
    pub protocol: &'a str,
}

/// `describe` does not print `hostNetwork`, but such a pod has its node's address.
pub fn is_on_host_network(pod: &Object) -> bool {
    let address = pod.at("status.podIP").non_empty();
    pod.at("spec.hostNetwork").is_true() || (address.is_some() && address == pod.at("status.hostIP").non_empty())
}

pub fn addresses(pod: &Object) -> impl Iterator<Item = IpAddr> {
    let listed = pod.root().each("status.podIPs").map(|entry| entry.get("ip"));
    listed.chain([pod.at("status.podIP")]).filter_map(|address| address.text().parse().ok())
}

pub fn may_be_port(allowed: Value, connection: Connection) -> bool {
    if pod::protocol(allowed) != connection.protocol {
        return false;
    }
    let (Some(name), Some(number)) = (allowed.get("port").non_empty(), connection.port) else { return true };
    if let Some(first) = allowed.get("port").integer() {
        return (first..=allowed.get("endPort").integer().unwrap_or(first)).contains(&number);
    }
    match connection.server {
        End::Pod(server) => named_port(server, name).map_or(!are_port_names_known(server), |named| named == number),
        End::Host(_) => false,
        End::Elsewhere(_) => true,
    }
}

fn declared_ports(pod: &Object) -> impl Iterator<Item = Value<'_>> {
    Container::all(pod.root()).flat_map(|container| container.spec.each("ports"))
}

pub fn named_port(pod: &Object, name: &str) -> Option<i64> {
    declared_ports(pod).find(|port| port.text_at("name") == name)?.get("containerPort").integer()
}

/// kubectl before 1.34 described ports without their names.
fn are_port_names_known(pod: &Object) -> bool {
    pod.form.is_complete() || declared_ports(pod).any(|port| port.get("name").exists())
}

pub fn is_in_block(address: IpAddr, block: Value) -> bool {
    is_in_range(address, block.text_at("cidr")) && !block.each("except").any(|range| is_in_range(address, range.text()))
}

fn is_in_range(address: IpAddr, range: &str) -> bool {
    let Some((network, length)) = range.split_once('/') else { return false };
    let common_bits = match (address, network.parse()) {
        (IpAddr::V4(address), Ok(IpAddr::V4(network))) => (address.to_bits() ^ network.to_bits()).leading_zeros(),
        (IpAddr::V6(address), Ok(IpAddr::V6(network))) => (address.to_bits() ^ network.to_bits()).leading_zeros(),
        _ => return false,
    };
    length.parse().is_ok_and(|length: u32| common_bits >= length)
}
