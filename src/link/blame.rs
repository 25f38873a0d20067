//! The object that an error message blames.

use regex::Regex;

use crate::kinds;
use crate::kinds::{Kind, KindId};
use crate::model::pattern::{between, groups, pattern};

/// An object that a message blames: one that is missing, one that lacks a key, or a quota.
#[derive(Clone, Copy)]
pub struct Blamed<'a> {
    pub kind: KindId,
    pub name: &'a str,
    pub key: Option<&'a str>,
}

impl<'a> Blamed<'a> {
    /// One in the namespace of the object that needs it.
    pub fn local(kind: KindId, name: &'a str, key: Option<&'a str>) -> Self {
        Self { kind, name, key }
    }

    /// Where the message gives none, it is that of the object which the message is about.
    pub fn namespace_in(&self, message: &'a str) -> Option<&'a str> {
        // Of these kinds, only a volume's Secret may lie in another namespace than what needs it.
        if self.kind == kinds::SECRET { namespace_of_secret(message, self.name) } else { None }
    }
}

/// Each pattern is tried only behind a plain search, since most messages blame nothing.
pub fn blamed(message: &str) -> Option<Blamed<'_>> {
    if message.contains("\" not found") {
        not_found(message)
    } else if let Some(name) = between(message, "no PriorityClass with name ", " was found") {
        Some(Blamed::local(kinds::PRIORITY_CLASS, name, None))
    } else if message.contains("find key ") {
        missing_key(message)
    } else if message.contains(" quota: ") {
        quota(message)
    } else {
        None
    }
}

/// The API server's NotFound, which many components pass on.
fn not_found(message: &str) -> Option<Blamed<'_>> {
    let wording = pattern!(
        r"\b(secret|configmap|serviceaccount|persistentvolumeclaim|storageclass|[rR]untime[cC]lass)s?(?:\.\w+\.k8s\.io)?",
        r#" \\?"([^"\\]+)\\?" not found"#
    );
    let [kind, name] = groups(wording, message)?;
    let kind = Kind::from_word(kind)?.id();
    Some(Blamed::local(kind, name, None))
}

/// How those who fetch a volume's Secret say where they looked.
fn secret_wordings() -> [&'static Regex; 2] {
    [
        // The kubelet's CSI plugin: "failed to find the secret NAME in the namespace NS".
        // The CSI provisioner and its sister sidecars: "error getting secret NAME in namespace NS".
        pattern!(r#"(?i)secret \\?"?(?<name>[\w.-]+)\\?"? (?:in|from) (?:the )?namespace \\?"?(?<namespace>[\w-]+)"#),
        // The kubelet's CSI plugin: "fetching NodeStageSecretRef NS/NAME failed".
        // FlexVolume: "Couldn't get secret NS/NAME".
        pattern!(r#"(?i)secret(?:ref| from)? \[?\\?"?(?<namespace>[\w-]+)\\?"?/\\?"?(?<name>[\w.-]+)"#),
    ]
}

fn namespace_of_secret<'a>(message: &'a str, name: &str) -> Option<&'a str> {
    for wording in secret_wordings() {
        for found in wording.captures_iter(message) {
            if found.name("name").is_some_and(|named| named.as_str() == name) {
                return found.name("namespace").map(|namespace| namespace.as_str());
            }
        }
    }
    None
}

/// The kubelet, as it builds a container's environment.
fn missing_key(message: &str) -> Option<Blamed<'_>> {
    let [key, kind, name] =
        groups(pattern!(r"[cC]ouldn't find key (\S+) in (ConfigMap|Secret) \S+/([\w.-]+)"), message)?;
    Some(Blamed::local(Kind::from_word(kind)?.id(), name, Some(key)))
}

/// The API server's ResourceQuota admission.
fn quota(message: &str) -> Option<Blamed<'_>> {
    let [name] = groups(pattern!(r"(?:exceeded|failed) quota: ([\w.-]+)"), message)?;
    Some(Blamed::local(kinds::RESOURCE_QUOTA, name, None))
}
