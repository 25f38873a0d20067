//! Host names, found by their ending or by their place in a URL.

use std::collections::BTreeSet;
use std::net::IpAddr;

use super::span::{Class, Span};
use crate::model::pattern::pattern;

/// Domains of registries, API groups and libraries, which say nothing about whose cluster this is.
const PUBLIC_DOMAINS: &str = "docker.io quay.io ghcr.io gcr.io k8s.io x-k8s.io kubernetes.io openshift.io redhat.io \
    redhat.com coreos.com cncf.io public.ecr.aws mcr.microsoft.com golang.org go.uber.org etcd.io ovn.org metal3.io \
    operatorframework.io cert-manager.io istio.io cilium.io projectcalico.org argoproj.io longhorn.io cattle.io \
    csi.aws.com csi.azure.com storage.gke.io knative.dev tekton.dev kubevirt.io velero.io fluxcd.io prometheus.io \
    opentelemetry.io linkerd.io kyverno.io rook.io tigera.io k3s.io microk8s.io eksctl.io k8s.aws \
    openstack.org opendatahub.io kubebuilder.io thanos.io crio.io okd.io jaegertracing.io";
/// Public themselves, while a name below them may be a customer's. `time.Local` is how Go prints a zone, and
/// `oc` names its folders with the last two.
const PUBLIC_HOSTS: &str = "github.com cloud.google.com compute.googleapis.com oauth2.googleapis.com time.local \
    eks.amazonaws.com kubernetes.azure.com topology.gke.io networking.gke.io in-addr.arpa ip6.arpa apiserver.local rc.local \
    must-gather.local inspect.local";

/// Endings that make a host name wherever they stand, as in `api.acme.com.crt` and `api.acme.com-tls`.
const SURE_ENDINGS: &str = "com net org io gov edu mil biz internal local localdomain lan corp intra intranet example";
/// Endings that are also words or parts of field names, and so count only at the very end.
const LIKELY_ENDINGS: &str = "dev cloud home lab test invalid tech ai co us uk de fr nl eu ch at it es se no fi dk pl \
    cz ru cn jp kr in au nz ca br be ie pt hu ro gr tr il za mx ar cl sg hk tw ae sa xyz arpa aws";
/// The first parts of packages in Java and .NET, such as `java.net.ConnectException`.
const PACKAGE_ROOTS: &str = "java javax jakarta jdk sun scala kotlin org com io net system microsoft";

const CLUSTER_ENDINGS: [&str; 3] = [".svc.cluster.local", ".cluster.local", ".svc"];

pub fn find(text: &str, spans: &mut Vec<Span>) {
    let node_starts: BTreeSet<usize> = spans
        .iter()
        .filter(|span| matches!(span.class, Class::Node | Class::Ip))
        .map(|span| span.range.start)
        .collect();
    for found in pattern!(r"(?i-u)[a-z0-9][a-z0-9-]*(?:\.[a-z0-9-]+)+").find_iter(text) {
        let name = found.as_str().to_ascii_lowercase();
        let is_in_url = text[..found.start()].ends_with("://");
        let length = if is_in_url && is_private(&name) { Some(name.len()) } else { host_length(&name) };
        let Some(length) = length else { continue };
        // A static pod is named after its node, and `etcd-` in `etcd-node1.acme.com` is worth keeping.
        let first_label = found.start()..found.start() + name.find('.').unwrap_or_default();
        let node_start = node_starts.range(first_label).next().filter(|_| !is_in_url);
        spans.push(Span { range: *node_start.unwrap_or(&found.start())..found.start() + length, class: Class::Host });
    }
}

/// Whether a host's name may tell whose it is. Addresses have a class of their own.
pub fn is_private(host: &str) -> bool {
    let is_in_cluster = CLUSTER_ENDINGS.iter().any(|ending| host.ends_with(ending)) || host == "cluster.local";
    !is_public(host) && !is_in_cluster && host != "localhost" && host.parse::<IpAddr>().is_err()
}

pub fn is_public(host: &str) -> bool {
    let is_below = |domain: &str| host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    PUBLIC_DOMAINS.split(' ').any(is_below) || is_among(PUBLIC_HOSTS, host)
}

/// The length of the private host name that a dotted name begins with.
fn host_length(name: &str) -> Option<usize> {
    // A resolver tries an outside name under `NAMESPACE.svc.cluster.local` first.
    let in_cluster =
        CLUSTER_ENDINGS.iter().find_map(|ending| name.split_once(ending).filter(|(_, after)| ends_label(after)));
    let mut rest = match in_cluster {
        Some((service, _)) if name[service.len()..].starts_with(".svc") => service.rsplit_once('.')?.0,
        Some((host, _)) => host,
        None => name,
    };
    let is_whole = |host: &str| host.len() == name.len() || (in_cluster.is_some() && host.matches('.').count() > 1);
    let is_package = is_package(name);
    let mut is_last = true;
    while let Some((before, label)) = rest.rsplit_once('.') {
        let ending = label.split('-').next()?;
        let host = &rest[..before.len() + 1 + ending.len()];
        let is_sure = is_sure_ending(ending) && (is_last || !is_package);
        if is_sure || (is_last && is_whole(host) && is_among(LIKELY_ENDINGS, ending)) || is_country_domain(host) {
            return is_private(host).then_some(host.len());
        }
        rest = before;
        is_last = false;
    }
    None
}

pub fn is_package(name: &str) -> bool {
    name.split('.').next().is_some_and(|root| is_among(PACKAGE_ROOTS, root))
}

pub fn is_sure_ending(label: &str) -> bool {
    is_among(SURE_ENDINGS, label)
}

fn ends_label(after: &str) -> bool {
    !after.starts_with(|next: char| next.is_ascii_alphanumeric())
}

/// A name such as `acme.co.uk`.
pub fn is_country_domain(host: &str) -> bool {
    let mut labels = host.rsplit('.');
    labels.next().is_some_and(|country| country.len() == "uk".len())
        && labels.next().is_some_and(|sector| matches!(sector, "co" | "ac"))
        && labels.next().is_some()
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
