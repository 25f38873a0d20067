//! IP, MAC and e-mail addresses, found by their shape.

use std::net::Ipv6Addr;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::span::{Class, Span};
use crate::model::pattern::pattern;

const OCTETS: usize = 4;
const OCTET_DIGITS: usize = 3;
/// The endings of systemd's units, whose instances have an `@` too.
const UNIT_ENDINGS: [&str; 6] = [".service", ".socket", ".timer", ".mount", ".slice", ".target"];

pub fn find(text: &str, spans: &mut Vec<Span>) {
    find_ipv4(text, spans);
    find_ipv6(text, spans);
    find_macs(text, spans);
    if text.contains('@') {
        find_emails(text, spans);
    }
}

pub fn find_macs(text: &str, spans: &mut Vec<Span>) {
    let mac = pattern!(
        r"(?i-u)\b(?:[0-9a-f]{2}(?:(?::[0-9a-f]{2}){5,}|(?:-[0-9a-f]{2}){5})|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2})\b"
    );
    spans.extend(mac.find_iter(text).map(|found| Span { range: found.range(), class: Class::Mac }));
}

/// Clouds and the cluster's DNS also write an address with dashes, in a name.
pub fn find_ipv4(text: &str, spans: &mut Vec<Span>) {
    let address = pattern!(r"(?-u)[0-9]+(?:\.[0-9]+){3,}|(?:(?:ip|ec2)-[0-9]{1,3}|\b(?:10|100|172|192))(?:-[0-9]+){3}");
    for found in address.find_iter(text) {
        if found.as_str().contains('-') {
            if found.as_str().rsplit('-').take(OCTETS).all(is_octet) {
                spans.push(Span { range: found.range(), class: Class::Ip });
            }
            continue;
        }
        // A port or a version may be joined to it by another dot.
        let numbers: Vec<&str> = found.as_str().split('.').collect();
        let Some(first) = numbers.windows(OCTETS).position(|window| window.iter().copied().all(is_octet)) else {
            continue;
        };
        let offset =
            |count: usize| found.start() + numbers[..count].iter().map(|number| number.len() + 1).sum::<usize>();
        let octets = numbers[first..].iter().take_while(|number| is_octet(number)).count();
        spans.push(Span { range: offset(first)..offset(first + octets) - 1, class: Class::Ip });
    }
}

fn is_octet(number: &str) -> bool {
    number.len() <= OCTET_DIGITS && number.parse::<u8>().is_ok()
}

pub fn find_ipv6(text: &str, spans: &mut Vec<Span>) {
    let run = pattern!(r"(?i-u)[0-9a-f:]*::[0-9a-f:]*|[0-9a-f]+(?::[0-9a-f]+){7,}");
    for found in run.find_iter(text) {
        if let Some(inside) = ipv6_inside(found.as_str()) {
            spans.push(Span { range: found.start() + inside.start..found.start() + inside.end, class: Class::Ip });
        }
    }
}

/// The run may begin with the end of a label, as in `node:fd00::1`, and end with a port or a sentence's colon.
fn ipv6_inside(run: &str) -> Option<Range<usize>> {
    let starts = [0, run.find(':')? + 1];
    let ends = [run.len(), run.rfind(':')?];
    // Without a digit it is more likely code, as `std::bad_alloc` is, and `::1` is nobody's.
    let is_address = |text: &str| {
        text.len() > "::1".len() && text.bytes().any(|byte| byte.is_ascii_digit()) && text.parse::<Ipv6Addr>().is_ok()
    };
    let mut ranges = starts.into_iter().flat_map(|start| ends.map(|end| start..end));
    ranges.find(|range| run.get(range.clone()).is_some_and(is_address))
}

pub fn find_emails(text: &str, spans: &mut Vec<Span>) {
    let token_ends: FxHashSet<usize> =
        spans.iter().filter(|span| span.class == Class::Token).map(|span| span.range.end).collect();
    for found in pattern!(r"(?-u)[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b").find_iter(text) {
        let Some(at) = found.as_str().find('@').map(|at| found.start() + at) else { continue };
        if token_ends.contains(&at) {
            spans.push(Span { range: at + 1..found.end(), class: Class::Host });
        } else if !UNIT_ENDINGS.iter().any(|ending| found.as_str().ends_with(ending)) {
            spans.push(Span { range: found.range(), class: Class::Email });
        }
    }
}
