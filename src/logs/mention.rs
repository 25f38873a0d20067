//! The pod that a line of a journal names.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::line::{after, split_while};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Mention<'a> {
    pub namespace: &'a str,
    pub pod: &'a str,
}

/// How a pod's name is written.
#[derive(Clone, Copy)]
enum Shape {
    /// `namespace/pod`
    Slash,
    /// `pod_namespace(uid)`
    Underscore,
    /// `namespace/pod/container`, after an id and a colon, or only the colon
    Container,
    /// `pod`, and further on `Namespace:namespace`
    Metadata,
}

/// A word to search for, and what may stand between it and a name of some shape.
const PHRASES: [(&str, &[(&str, Shape)]); 3] = [
    (
        "pod",
        &[
            // The kubelet
            ("=\"", Shape::Slash),
            ("s=[\"", Shape::Slash),
            ("s=[", Shape::Slash),
            ("Name=\"", Shape::Slash),
            // The kubelet before 1.21
            (" \"", Shape::Underscore),
            ("=\"", Shape::Underscore),
            // CRI-O and CNI plugins
            (" sandbox: ", Shape::Slash),
            (" ", Shape::Slash),
        ],
    ),
    // CRI-O
    (" container", &[("", Shape::Container)]),
    // containerd's `PodSandboxMetadata{Name:…`, and CRI-O's `pod network &{Name:…`
    ("{Name:", &[("", Shape::Metadata)]),
];

/// Only the first few places of a word are tried, so that a line of nothing else costs no more than another.
const PLACES_TRIED: usize = 8;
const LONGEST_NAMESPACE: usize = 63;
/// Of a pod or a host.
pub(super) const LONGEST_NAME: usize = 253;

static FINDERS: LazyLock<[Finder<'static>; PHRASES.len()]> =
    LazyLock::new(|| PHRASES.map(|(word, _)| Finder::new(word)));

/// The first pod that `content` names.
pub fn pod(content: &[u8]) -> Option<Mention<'_>> {
    for (finder, (word, continuations)) in FINDERS.iter().zip(PHRASES) {
        for at in finder.find_iter(content).take(PLACES_TRIED) {
            let rest = &content[at + word.len()..];
            for (between, shape) in continuations {
                let found = rest.strip_prefix(between.as_bytes()).and_then(|name| read(name, *shape));
                if found.is_some() {
                    return found;
                }
            }
        }
    }
    None
}

fn split_name(text: &[u8]) -> (&[u8], &[u8]) {
    split_while(text, |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))
}

fn read(text: &[u8], shape: Shape) -> Option<Mention<'_>> {
    let (first, rest) = split_name(text);
    let (namespace, pod) = match shape {
        Shape::Slash => (first, split_name(rest.strip_prefix(b"/")?).0),
        Shape::Underscore => {
            let (namespace, rest) = split_name(rest.strip_prefix(b"_")?);
            (rest.starts_with(b"(").then_some(namespace)?, first)
        }
        Shape::Container => {
            let (_id, rest) = split_name(text.strip_prefix(b" ").unwrap_or(text));
            let (namespace, rest) = split_name(rest.strip_prefix(b": ")?);
            let (pod, rest) = split_name(rest.strip_prefix(b"/")?);
            (rest.starts_with(b"/").then_some(namespace)?, pod)
        }
        Shape::Metadata => (split_name(after(rest, "Namespace:")?).0, first),
    };
    let pod = pod.strip_suffix(b".").unwrap_or(pod);
    let is_namespace = (1..=LONGEST_NAMESPACE).contains(&namespace.len()) && !namespace.contains(&b'.');
    if !is_namespace || !(1..=LONGEST_NAME).contains(&pod.len()) {
        return None;
    }
    Some(Mention { namespace: std::str::from_utf8(namespace).ok()?, pod: std::str::from_utf8(pod).ok()? })
}
