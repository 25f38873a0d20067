//! Settles which names and values are replaced wherever they stand.
//!
//! A report can afford to lose a word too many. Here a cluster called `kind`, or the password `secret`, would take a key
//! out of every object, so what is also plain vocabulary goes only where its place shows what it is.

use std::collections::BTreeSet;
use std::net::IpAddr;

use itertools::Itertools;

use super::literals::Sought;
use super::mark::Category;
use super::names::{self, Names};
use super::{clusters, encoded, words};
use crate::kinds;
use crate::link::Dump;
use crate::model::field;
use crate::privacy::redact::credential_words::{self, Credential};
use crate::privacy::redact::introduced::{self, Candidate};
use crate::privacy::redact::known::{self, Known};
use crate::privacy::redact::span::Class;
use crate::privacy::redact::{credentials, hosts, stated};
use crate::privacy::secrets::{self, Holder};

/// Beside the names of fields, and the words that no report replaces either.
const VOCABULARY: &str = "kind kube k8s k3s test dev app apps api admin root user password secret token infra gpu cpu \
    storage compute control control-plane controlplane system server client service bootstrap ready running pending \
    failed normal docker etcd ingress monitoring read write delete action";
/// Parts of the names of the platform's namespaces are vocabulary too.
const PLATFORM_PREFIXES: [&str; 2] = ["openshift-", "kube-"];
/// Fields whose value is the id of a machine or a disk, or ends in one.
const ID_FIELDS: [&str; 7] =
    ["providerID", "machineID", "systemUUID", "volumeHandle", "volumeID", "instanceId", "instanceID"];
const SHORTEST_ID: usize = 16;
const SHORTEST_LABEL: usize = 4;
/// The least that is sought of a password, of any other value, and of such a value that is one plain word.
const SHORTEST_PASSWORD: usize = 6;
const SHORTEST_VALUE: usize = 8;
const SHORTEST_PLAIN_VALUE: usize = 12;
const LONGEST_VALUE: usize = 4096;

/// What a survey of the text has met.
#[derive(Default)]
pub struct Sightings {
    pub introduced: BTreeSet<Candidate>,
    pub hosts: BTreeSet<String>,
    /// Those that show by their place, such as buckets and a kubeconfig's clusters.
    pub names: BTreeSet<(String, Class)>,
    pub credentials: BTreeSet<String>,
}

pub fn names(dump: &Dump, sightings: &Sightings) -> Names {
    let mut known = stated::names(dump);
    add_ids_and_terms(dump, &mut known);
    let platform_words = platform_words(dump);
    forget_doubtful(&mut known, &platform_words);
    add_spellings_of_hosts(&mut known);
    let mut stated = Known::default();
    for (name, class) in known.texts() {
        stated.add(class, name);
    }

    for candidate in &sightings.introduced {
        if is_telling(candidate) && candidate.is_name(&known) {
            known.add(candidate.class, &candidate.name);
            if let Some((short, _)) = candidate.name.split_once('.').filter(|_| candidate.class == Class::Node) {
                known.add_if_telling(Class::Node, short);
            }
        }
    }
    for (name, class) in sightings.names.iter().filter(|(name, _)| name.len() >= SHORTEST_LABEL) {
        known.add_if_telling(*class, name);
    }
    forget_doubtful(&mut known, &platform_words);
    for host in sightings.hosts.iter().filter(|host| hosts::is_private(host)) {
        if !names::is_in_cluster(host, &known) {
            add_domain(host, &mut known);
        }
    }
    add_spellings_in_variables(&mut known);
    Names { lookalikes: lookalikes(dump, &known), known, stated }
}

/// In gigabytes of prose, nearly any word follows "node" or "cluster" somewhere.
fn is_telling(candidate: &Candidate) -> bool {
    let name = &candidate.name;
    match candidate.class {
        // etcd calls its members nodes.
        Class::Node => (candidate.is_sure() || words::has_digit(name)) && !words::is_serial(name),
        Class::Host => name.starts_with(char::is_alphabetic),
        Class::Cluster => !name.split('-').all(|part| is_vocabulary(part) || words::is_number(part.as_bytes())),
        _ => true,
    }
}

fn add_spellings_in_variables(known: &mut Known) {
    let parted =
        known.texts().filter(|(name, class)| name.contains('-') && !name.contains('.') && *class != Class::Account);
    for (name, class) in parted.map(|(name, class)| (name.replace('-', "_"), class)).collect_vec() {
        known.add(class, &name);
    }
}

fn add_ids_and_terms(dump: &Dump, known: &mut Known) {
    for object in &dump.objects {
        // They are labels of names such as `docks.depot.acme.com`.
        known.keep(&object.kind.name.to_ascii_lowercase());
        if let Some(cluster) = Some(object).filter(|object| object.is(kinds::NODE)).and_then(clusters::of_node) {
            known.add_if_telling(Class::Cluster, cluster);
        }
        if object.is(kinds::CUSTOM_RESOURCE_DEFINITION) {
            known.keep(object.name.split('.').next().unwrap_or_default());
        }
        for field in object.root().descendants() {
            let text = field.text();
            if ID_FIELDS.contains(&field.key()) {
                let id = text.rsplit('/').next().unwrap_or(text);
                if id.len() >= SHORTEST_ID && words::is_serial(id) {
                    known.add(Class::Account, id);
                }
            } else if field.key() == "baseDomain" && words::count(text, b'.') > 1 {
                // Even below a public domain, as a vendor's own clusters are.
                known.add(Class::Host, text);
            }
        }
    }
}

fn platform_words(dump: &Dump) -> BTreeSet<&str> {
    let namespaces: BTreeSet<&str> = dump.objects.iter().map(|object| &*object.namespace).collect();
    let of_platform =
        namespaces.into_iter().filter(|name| PLATFORM_PREFIXES.iter().any(|start| name.starts_with(start)));
    of_platform.flat_map(|name| name.split('-')).collect()
}

fn forget_doubtful(known: &mut Known, platform_words: &BTreeSet<&str>) {
    let is_doubtful = |name: &str, class: Class| match class {
        _ if is_vocabulary(name) || platform_words.contains(name) || words::is_number(name.as_bytes()) => true,
        // A collector may have written `xxxx` over a name.
        _ if name.parse::<IpAddr>().is_ok() || name.bytes().all_equal() => true,
        Class::Host if name.contains('.') => names::is_in_cluster(name, known),
        Class::Host => is_plain(name) || names::is_region(name),
        _ => false,
    };
    let doubtful: Vec<String> =
        known.texts().filter(|(name, class)| is_doubtful(name, *class)).map(|(name, _)| name.into()).collect();
    for name in doubtful {
        known.forget(&name);
    }
}

/// A stated host also goes by its first label, and with dashes in the names of contexts and of Secrets.
fn add_spellings_of_hosts(known: &mut Known) {
    let dotted = known.texts().filter(|(name, class)| name.contains('.') && *class != Class::Account);
    let stated: Vec<(String, Class)> = dotted.map(|(name, class)| (name.into(), class)).collect();
    for (host, class) in stated {
        let label = host.split('.').next().unwrap_or_default();
        if label.len() >= SHORTEST_LABEL
            && words::has_digit(label)
            && !names::is_region(label)
            && introduced::is_name_like(label, Class::Host)
        {
            known.add_if_telling(Class::Host, label);
        }
        if class == Class::Host {
            known.add(Class::Host, &host.replace('.', "-"));
        }
        if let Some(domain) = add_domain(&host, known) {
            known.add(Class::Host, &domain.replace('.', "-"));
        }
    }
}

fn add_domain<'a>(host: &'a str, known: &mut Known) -> Option<&'a str> {
    let domain = names::domain_of(host);
    if !hosts::is_private(host) || !hosts::is_private(domain) {
        return None;
    }
    known.add(Class::Host, domain);
    Some(domain)
}

fn lookalikes(dump: &Dump, known: &Known) -> Vec<String> {
    let mut lookalikes = Vec::new();
    for pod in dump.all(kinds::POD).filter(|pod| pod.owner().is_some_and(|owner| dump[owner].is(kinds::STATEFUL_SET))) {
        let mut spans = Vec::new();
        known.find(&pod.name, &mut spans);
        if spans
            .iter()
            .any(|span| span.class == Class::Node && span.range.start > 0 && span.range.end == pod.name.len())
        {
            lookalikes.push(pod.name.to_string());
        }
    }
    lookalikes
}

fn is_vocabulary(text: &str) -> bool {
    known::is_common(text) || words::is_listed(VOCABULARY, text) || field::like(text).is_some()
}

/// One word, in small letters but perhaps for the first.
pub fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

/// Whether a value that running text gives for a credential is unlike anything else in a dump.
pub fn is_worth_seeking(value: &str, credential: Credential) -> bool {
    let is_mixed = words::has_digit(value) && value.contains(char::is_alphabetic);
    match credential {
        _ if value.contains(char::is_whitespace) => false,
        Credential::Password => is_mixed && value.len() >= SHORTEST_PASSWORD,
        // It may be the name of a Secret.
        Credential::Secret if !value.contains(char::is_uppercase) && value.contains(['-', '/']) => false,
        _ => is_mixed && value.len() >= SHORTEST_PLAIN_VALUE,
    }
}

pub fn values(dump: &Dump, sightings: &Sightings, known: &Known) -> Sought {
    let mut values = Values { sought: Sought::default(), known };
    for record in dump.files.iter().flat_map(|file| &file.records) {
        let Some(tree) = &record.secret else { continue };
        for field in secrets::data_fields(tree.root(), Holder::of(record)) {
            values.add_secret(field.key(), field.text());
        }
    }
    let variables = dump.objects.iter().flat_map(|object| dump.environment(object));
    let variables = variables.filter_map(|(name, value)| Some((value, credential_words::named_by(name)?)));
    for (value, credential) in variables.chain(stated::spelled_credentials(dump)) {
        if credential == Credential::Password || is_worth_seeking(value, credential) {
            values.add(Category::Credential, value, Some(credential));
        }
    }
    for value in sightings.credentials.iter().filter(|value| names::shaped_hosts(value).is_empty()) {
        values.add(Category::Credential, value, Some(Credential::Password));
    }
    values.sought
}

struct Values<'a> {
    sought: Sought,
    known: &'a Known,
}

impl Values<'_> {
    fn add_secret(&mut self, key: &str, written: &str) {
        let credential = credential_words::named_by(key);
        let decoded = encoded::decode(written).and_then(|bytes| String::from_utf8(bytes).ok());
        for value in [written].into_iter().chain(decoded.as_deref()) {
            self.add(Category::Secret, value.trim(), credential);
            for inner in value.lines().flat_map(|line| stated::inner_credentials(line, self.known)) {
                self.add(Category::Secret, inner, Some(Credential::Token));
                // A registry's `auth` is `user:password` in base64.
                let login = encoded::content(inner).unwrap_or_default();
                self.add(Category::Secret, login.split_once(':').unwrap_or_default().1, Some(Credential::Password));
            }
        }
    }

    fn add(&mut self, category: Category, value: &str, credential: Option<Credential>) {
        // A quote at its end could be that of the string in which it stands.
        let value = value.trim_end_matches(['"', '\'']);
        let shortest = match credential {
            Some(Credential::Password) => SHORTEST_PASSWORD,
            _ if is_plain(value) => SHORTEST_PLAIN_VALUE,
            Some(_) => SHORTEST_PASSWORD,
            None => SHORTEST_VALUE,
        };
        let has_syntax =
            value.contains('\n') || value.starts_with(['{', '[', '<', '"', '\'', '\\']) || value.ends_with('\\');
        let is_usual = is_vocabulary(value) || self.known.is_kept(value) || credentials::is_placeholder(value);
        let is_setting = credential != Some(Credential::Password) && self.is_setting(value);
        if (shortest..=LONGEST_VALUE).contains(&value.len()) && !has_syntax && !is_usual && !is_setting {
            self.sought.add_value(category, value);
        }
    }

    /// A path, a sentence or an address. A host has a stand-in of its own, and a Service stays.
    fn is_setting(&self, value: &str) -> bool {
        let address = value.split_once("://").map_or(value, |(_, address)| address);
        let host = address.rsplit('@').next().and_then(|rest| rest.split([':', '/']).next()).unwrap_or_default();
        let is_service = self.known.is_kept(host.split('.').next().unwrap_or_default()) && !host.is_empty();
        let is_private_host = host.parse::<IpAddr>().is_ok() || !names::shaped_hosts(host).is_empty();
        let is_path = value.starts_with('/') && !value.contains(char::is_uppercase);
        is_path
            || value.contains(": ")
            || value.ends_with(" bytes long")
            || is_service
            || (is_private_host && host == value)
    }
}
