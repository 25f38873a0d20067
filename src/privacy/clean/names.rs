//! The names within one word: nodes, clusters, hosts, domains, IPv4 addresses and the ids of a cloud.
//!
//! A host is replaced a label at a time. So `etcd-NODE`, a wildcard, a CRD's `plural.group` and two hosts of one domain
//! stand to each other as they did.

use std::ops::Range;

use super::mark::{Category, Mark, moved};
use super::{addresses, words};
use crate::model::pattern::pattern;
use crate::privacy::redact::hosts;
use crate::privacy::redact::known::Known;
use crate::privacy::redact::span::{self, Class, Span};

/// Labels that any site has.
const USUAL_LABELS: &str = "api api-int apps www svc cluster local internal compute registry console oauth csi \
    master worker node ingress elb";
const SHORTEST_RESOURCE_ID: usize = "i-01234567".len();

pub struct Names {
    pub known: Known,
    /// The part of `known` that objects state. The rest was found in passing, and may be anybody's.
    pub stated: Known,
    /// Pods such as `queue-worker-1` of a StatefulSet, which only happen to end in a node's name.
    pub lookalikes: Vec<String>,
}

impl Names {
    pub fn marks(&self, word: &str) -> Vec<Mark> {
        let mut marks = Vec::new();
        let mut spans = Vec::new();
        self.known.find(word, &mut spans);
        if words::is_serial(word) {
            self.add_plain(word, spans, 0, &mut marks);
            return marks;
        }
        addresses::find_in_word(word, &mut marks);
        find_resource_ids(word, &mut marks);
        let hosts = self.hosts(word, &spans);
        let is_dotted =
            |span: &Span| span.class != Class::Account && word[span.range.clone()].trim_end_matches('.').contains('.');
        spans.retain(|span| !is_dotted(span) && !hosts.iter().any(|host| host.contains(&span.range.start)));
        self.add_plain(word, spans, 0, &mut marks);
        for host in hosts {
            self.add_host(word, host, &mut marks);
        }
        marks
    }

    /// `spans` are those of `text`, which starts at `offset` in its word.
    fn add_plain(&self, text: &str, spans: Vec<Span>, offset: usize, marks: &mut Vec<Mark>) {
        for Span { range, class } in span::joined(spans) {
            let range = to_end_of_run(text, range);
            if class == Class::Node && self.lookalikes.iter().any(|pod| text[..range.end].ends_with(pod)) {
                continue;
            }
            let category = match class {
                Class::Node => Category::Node,
                Class::Cluster => Category::Cluster,
                Class::Account => Category::CloudId,
                _ => Category::Host,
            };
            marks.push(Mark::name(moved(&range, offset), category));
        }
    }

    /// The dotted names that are private by their shape, or that end in a known one.
    fn hosts(&self, word: &str, known: &[Span]) -> Vec<Range<usize>> {
        let mut found = shaped_hosts(word);
        found.retain(|host| !is_in_cluster(&word[host.range.clone()].to_ascii_lowercase(), &self.known));
        for span in known.iter().filter(|span| span.class != Class::Account) {
            let range = to_end_of_run(word, span.range.clone());
            if !word[range.clone()].contains('.') {
                continue;
            }
            let before = word[..range.start].rfind('_').map_or(0, |sign| sign + 1);
            let start = range.end - word[before..range.end].trim_start_matches(['-', '.']).len();
            let is_public = |range: Range<usize>| hosts::is_public(&word[range].to_ascii_lowercase());
            // `eks.amazonaws.com` is public, though its domain is known from a load balancer.
            if !is_public(start..range.end) || is_public(range.clone()) {
                found.push(Span { range: start..range.end, class: Class::Host });
            }
        }
        span::joined(found).into_iter().map(|host| host.range).collect()
    }

    fn add_host(&self, word: &str, host: Range<usize>, marks: &mut Vec<Mark>) {
        let domain_start = host.end - domain_of(&word[host.clone()]).len();
        let mut start = host.start;
        for label in word[host.clone()].split('.') {
            let range = start..start + label.len();
            start = range.end + 1;
            let mut spans = Vec::new();
            self.known.find(label, &mut spans);
            // In `etcd-NODE.lan`, the domain is the node.
            if range.start == domain_start && !spans.iter().any(|span| span.class == Class::Node) {
                return marks.push(Mark::name(domain_start..host.end, Category::Domain));
            }
            self.add_plain(label, spans, range.start, marks);
            if range.start == domain_start {
                return;
            }
            let is_marked = marks.iter().any(|mark| mark.range.start < range.end && range.start < mark.range.end);
            if !is_marked && !self.is_harmless_label(label) {
                marks.push(Mark::name(range, Category::Host));
            }
        }
    }

    /// The names of objects show anyway.
    fn is_harmless_label(&self, label: &str) -> bool {
        words::is_listed(USUAL_LABELS, label)
            || self.known.is_kept(label)
            || is_region(label)
            || pattern!(r"^(?:v[0-9]+(?:(?:alpha|beta)[0-9]+)?|[0-9]{0,4})$").is_match(label)
    }
}

/// A region or a zone of AWS or Google.
pub fn is_region(label: &str) -> bool {
    let region = pattern!(
        r"^(?:us|eu|ap|ca|sa|me|af|il|cn|europe|asia|australia|northamerica|southamerica)(?:-gov)?",
        r"-(?:north|south|east|west|central)+-?[0-9]+(?:-?[a-f])?$"
    );
    region.is_match(label)
}

/// A name that goes on is another name, and must not end up as a stand-in with one more digit.
fn to_end_of_run(word: &str, range: Range<usize>) -> Range<usize> {
    let end = range.end + words::run_length(&word.as_bytes()[range.end..], |byte| byte.is_ascii_alphanumeric());
    range.start..range.start + word[range.start..end].trim_end_matches(['.', '-']).len()
}

/// The hosts that show by their ending.
pub fn shaped_hosts(word: &str) -> Vec<Span> {
    let mut found = Vec::new();
    if !word.as_bytes().windows(2).any(|pair| pair[0] == b'.' && pair[1].is_ascii_alphabetic()) {
        return found;
    }
    hosts::find(word, &mut found);
    // A cluster may have a domain of its own in the place of `cluster.local`.
    if let Some((_, domain)) = word.split_once(".svc.") {
        let mut below = Vec::new();
        hosts::find(domain, &mut below);
        let offset = word.len() - domain.len();
        found.extend(below.into_iter().map(|host| Span { range: moved(&host.range, offset), ..host }));
    }
    found.retain(|host| !is_code(&word[host.range.clone()], &word[host.range.end..]));
    found
}

/// As `java.io`, `config.Internal` and `team.org_id` are.
fn is_code(name: &str, after: &str) -> bool {
    let ending = name.rsplit('.').next().unwrap_or(name);
    let is_capitalised = ending.starts_with(char::is_uppercase) && ending.ends_with(char::is_lowercase);
    let is_member = after.starts_with('_') || (hosts::is_package(name) && !name.ends_with(".com"));
    is_capitalised || (is_member && words::count(name, b'.') == 1)
}

/// The last two labels of a host, or three as in `acme.co.uk`.
pub fn domain_of(host: &str) -> &str {
    let labels = if hosts::is_country_domain(&host.to_ascii_lowercase()) { 3 } else { 2 };
    host.rmatch_indices('.').nth(labels - 1).map_or(host, |(dot, _)| &host[dot + 1..])
}

/// Whether a dotted name is a way to say a Service or its pod, as `cart.shop` and `db-0.db` are, even misspelt.
pub fn is_in_cluster(name: &str, known: &Known) -> bool {
    let labels: Vec<&str> = name.split('.').collect();
    match labels[..] {
        [.., last] if hosts::is_sure_ending(last) => false,
        [first, last] => known.is_kept(last) || (known.is_kept(first) && shaped_hosts(name).is_empty()),
        [_, service, namespace] if known.is_kept(service) && known.is_kept(namespace) => true,
        _ => labels.contains(&"svc") && shaped_hosts(name).is_empty(),
    }
}

/// Those of AWS: machines, disks, networks and zones of DNS.
fn find_resource_ids(word: &str, marks: &mut Vec<Mark>) {
    if word.len() < SHORTEST_RESOURCE_ID || !(word.contains('-') || word.starts_with('Z')) {
        return;
    }
    let id = pattern!(
        r"(?-u)\b(?:i|vol|snap|ami|sg|sgr|subnet|vpc|vpce|eni|igw|rtb|acl|eipalloc|eipassoc|fs|fsap)-[0-9a-f]{8}(?:[0-9a-f]{9})?\b",
        r"|\b(?:nat|lt|tgw|pcx|r)-[0-9a-f]{17}\b|^Z[0-9][0-9A-Z]{11,20}$"
    );
    marks.extend(id.find_iter(word).map(|found| Mark::name(found.range(), Category::CloudId)));
}
