//! Names that have no shape of their own, but that a message introduces: `node "db-7"`, `/subscriptions/…`.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::hosts;
use super::known::{self, Known};
use super::span::Class;
use crate::model::pattern::pattern;

const NAME: &str = r"([A-Za-z0-9][\w.-]*[A-Za-z0-9])";
const UUID: &str = r"([0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12})";
/// What may stand between a key and its value, in any notation.
const IS: &str = r#"\\*["']?[ \t]*[=:][ \t]*\\*["']?"#;
const QUOTE: &str = r#"\\*["']"#;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    Sure,
    /// The next word of a sentence may stand there too, so it must look like a name.
    IfNameLike,
}

/// Each phrase has one group. The placeholders in braces are the constants above.
const PHRASES: [(&str, Class, Certainty); 22] = [
    // The scheduler, the node controller, the API server's authoriser, and the kubelet.
    (r"assigned [\w./-]+ to {NAME}", Class::Node, Certainty::Sure),
    (r"Node {NAME} (?:status is now|event:)", Class::Node, Certainty::Sure),
    (r"system:node:{NAME}", Class::Node, Certainty::Sure),
    (r"(?:^|[^\w/-])(?i:nodes?)[ =:]+{QUOTE}{NAME}{QUOTE}", Class::Node, Certainty::Sure),
    (r"(?:(?i:node_?name)|kubernetes\.io/hostname){IS}{NAME}", Class::Node, Certainty::IfNameLike),
    (r"(?:(?:^|[^\w/-])(?i:nodes?)(?:[ =/]|: )|/nodes/){NAME}", Class::Node, Certainty::IfNameLike),
    // Go's resolver and dialler, libpq, and settings.
    (r"(?:lookup|dial tcp|resolve host:?) {NAME}", Class::Host, Certainty::IfNameLike),
    (r"\b(?i:host|hostname|host name)(?:{IS}| {QUOTE}){NAME}", Class::Host, Certainty::IfNameLike),
    // Controllers' flags, kubeconfigs, and the tags of cloud providers.
    (r"(?i:cluster[-_]?(?:name|id)){IS}{NAME}", Class::Cluster, Certainty::IfNameLike),
    (r"(?:^|[^\w/.-])cluster{IS}{NAME}", Class::Cluster, Certainty::IfNameLike),
    (r"kubernetes\.io/cluster/{NAME}", Class::Cluster, Certainty::Sure),
    // AWS.
    (r":cluster/{NAME}", Class::Cluster, Certainty::Sure),
    (r"arn:aws[\w-]*:[\w-]*:[\w-]*:([0-9]{12})", Class::Account, Certainty::Sure),
    (r"(?i:account|owner)(?i:[ _-]?id)?(?:{IS}| {QUOTE}| )([0-9]{12})\b", Class::Account, Certainty::Sure),
    (r"\b([0-9]{12})\.dkr\.ecr", Class::Account, Certainty::Sure),
    // Azure.
    (
        r"(?i:tenant|subscription|client|object|principal|application|directory|account)s?(?i:[ _-]?id| with identifier)?(?:{IS}| {QUOTE}|[ /]){UUID}",
        Class::Account,
        Certainty::Sure,
    ),
    (r"(?:microsoftonline\.com|windows\.net)/{UUID}", Class::Account, Certainty::Sure),
    (r"(?i:resourcegroups/|resource group {QUOTE}){NAME}", Class::Account, Certainty::Sure),
    // Google Cloud.
    (r"(?:gce://|\bgcr\.io/|docker\.pkg\.dev/){NAME}/", Class::Account, Certainty::IfNameLike),
    (
        r"(?:\bprojects/|(?i:project[ _-]?(?:id|number)){IS}|\bproject {QUOTE}){NAME}",
        Class::Account,
        Certainty::IfNameLike,
    ),
    (r"@{NAME}\.iam\.gserviceaccount\.com", Class::Account, Certainty::Sure),
    // Oracle Cloud.
    (r"\b(ocid1\.[\w.-]+[0-9a-z])", Class::Account, Certainty::Sure),
];

/// How the words end with which a phrase begins, and how many more words the longest such phrase has.
const CUES: [(&str, usize); 6] = [
    ("assigned arn", 5),
    ("node tenant subscription client object principal application directory account", 4),
    ("system dial resolve host resource kubernetes.io owner project", 2),
    ("nodes nodename node_name hostname lookup cluster clustername cluster_name cluster-name", 1),
    ("id resourcegroups subscriptions tenants accounts projects projectnumber project_number", 1),
    ("gce gcr.io pkg.dev microsoftonline.com windows.net gserviceaccount.com", 1),
];
/// Parts of the words that are a phrase by themselves.
const WHOLE_PHRASES: [&str; 2] = [".dkr.ecr", "ocid1."];

/// The endings of the files that collectors name after a node.
const FILE_ENDINGS: [&str; 6] = [".yaml", ".yml", ".json", ".log", ".txt", ".gz"];
/// The fewest digits that make a number an id.
const ID_DIGITS: usize = 9;

/// All phrases in one pattern, so that a text is scanned once.
static ANY_PHRASE: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = PHRASES.iter().map(|(phrase, ..)| phrase).join("|");
    let source = phrases.replace("{NAME}", NAME).replace("{UUID}", UUID).replace("{IS}", IS).replace("{QUOTE}", QUOTE);
    // Classes of ASCII alone keep the pattern small, and a boundary of ASCII keeps its search fast.
    let source = source.replace(r"\w", "0-9A-Za-z_").replace(r"\b", r"(?-u:\b)").replace("(?i:", "(?i-u:");
    Regex::new(&source).expect("the literal phrases compile")
});

/// What stands where a phrase has its name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub name: String,
    pub class: Class,
    certainty: Certainty,
}

impl Candidate {
    pub fn is_name(&self, known: &Known) -> bool {
        let is_name = match self.certainty {
            Certainty::Sure => !known::is_common(&self.name),
            Certainty::IfNameLike => is_name_like(&self.name, self.class) && !names_something_else(&self.name, known),
        };
        is_name && hosts::is_private(&self.name)
    }

    pub fn is_sure(&self) -> bool {
        self.certainty == Certainty::Sure
    }
}

pub fn candidates(text: &str) -> impl Iterator<Item = Candidate> {
    ANY_PHRASE.captures_iter(text).filter_map(|found| {
        let (name, (_, class, certainty)) = found.iter().skip(1).zip(PHRASES).find(|(group, _)| group.is_some())?;
        Some(Candidate { name: without_file_endings(name?.as_str()).into(), class, certainty })
    })
}

pub fn learn(text: &str, known: &mut Known) {
    for candidate in candidates(text) {
        if candidate.is_name(known) {
            known.add(candidate.class, &candidate.name);
        }
    }
}

/// Where a phrase may begin at this word, the number of words after it that it may take. So a long text need only be
/// searched in a few short stretches.
pub fn words_after(word: &str) -> Option<usize> {
    let word = word.to_ascii_lowercase();
    let cue = CUES.iter().find(|(endings, _)| endings.split(' ').any(|ending| word.ends_with(ending)));
    cue.map(|(_, count)| *count).or_else(|| WHOLE_PHRASES.iter().any(|part| word.contains(part)).then_some(0))
}

fn without_file_endings(mut name: &str) -> &str {
    while let Some(shorter) = FILE_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)) {
        name = shorter;
    }
    name
}

pub fn is_name_like(name: &str, class: Class) -> bool {
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return class != Class::Node && name.len() >= ID_DIGITS && !name.contains('.');
    }
    // Versions, compound words of Kubernetes, field names, and the public projects of Google's registry.
    let is_term = pattern!(
        r"(?-u)^(?:v[0-9]|ipv[46]|k8s|(?:node|non|not|re|pre|anti|read|kube|shut|start|clean|back|set|control|google)[-._]",
        r"|(?:spec|status|metadata)\.|(?:gke|istio|knative|tekton)-releases?$)",
        r"|-(?:level|specific|local|wide|based|only|ready|pressure|affinity|selector|exporter|role|up)$|\.(?:go|js)$"
    );
    let has_digit = name.contains(|letter: char| letter.is_ascii_digit());
    // A host without a dot or a digit is nearly always a Service.
    let has_parts = name.contains('.') || (name.contains('-') && class != Class::Host);
    (has_digit || has_parts) && !is_term.is_match(name)
}

/// An object of the dump, or an address such as `service.namespace`.
fn names_something_else(name: &str, known: &Known) -> bool {
    known.is_kept(name) || name.rsplit('.').next().is_some_and(|namespace| known.is_kept(namespace))
}
