//! A stretch of text that must go, and what sort of thing it is.

use std::cmp::Reverse;
use std::ops::Range;

/// Where one text is found as two classes, the earlier names it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Class {
    Node,
    Cluster,
    Registry,
    Ip,
    Mac,
    Email,
    /// A cloud's account, project, tenant, subscription or resource group.
    Account,
    Host,
    /// What a certificate's subject says of its owner.
    Organisation,
    Token,
    /// An environment variable's.
    Value,
}

impl Class {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn ignores_case(self) -> bool {
        !matches!(self, Self::Token | Self::Value)
    }
}

#[derive(Clone, Debug)]
pub struct Span {
    pub range: Range<usize>,
    pub class: Class,
}

/// Sorts the spans, and makes one of those that overlap. It has the class of the first.
pub fn joined(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| (span.range.start, Reverse(span.range.end), span.class));
    let mut joined: Vec<Span> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if span.range.start < last.range.end => last.range.end = last.range.end.max(span.range.end),
            _ if span.range.is_empty() => {}
            _ => joined.push(span),
        }
    }
    joined
}

/// Where the line ends that holds the byte `at`.
pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}
