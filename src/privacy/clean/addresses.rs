//! IP and MAC addresses. They are found as for a report, and then held to a stricter form, since a date or a version
//! that is taken for one would spoil the copy.

use std::net::{IpAddr, Ipv6Addr};
use std::ops::Range;

use itertools::Itertools;

use super::mark::{Category, Mark, What, moved};
use super::words::{self, ADDRESS_SIGNS};
use crate::model::pattern::pattern;
use crate::privacy::redact::addresses;

const OCTETS: usize = 4;
/// A MAC address has this many colons or dashes, and a time of day fewer.
const MAC_SIGNS: usize = 5;
const IPV6_SIGNS: usize = 7;
const REVERSE_IPV4: &str = ".in-addr.arpa";
const REVERSE_IPV6: &str = ".ip6.arpa";
const HEXADECIMAL: u32 = 16;
const DOTTED_MAC_LENGTH: usize = "0000.0000.0000".len();

/// The addresses that are written with dots or dashes.
pub fn find_in_word(word: &str, marks: &mut Vec<Mark>) {
    let (dots, dashes) = (words::count(word, b'.'), words::count(word, b'-'));
    marks.extend(dns_spelling(word).map(|range| Mark { range, what: What::Address }));
    let mut spans = Vec::new();
    if dots >= ADDRESS_SIGNS || dashes >= ADDRESS_SIGNS {
        addresses::find_ipv4(word, &mut spans);
        let ranges = spans.drain(..).filter_map(|span| ipv4_within(word, span.range));
        marks.extend(ranges.map(|range| Mark { range, what: What::Address }));
    }
    if dashes == MAC_SIGNS || word.len() == DOTTED_MAC_LENGTH {
        addresses::find_macs(word, &mut spans);
        // Six pairs of decimal digits are more likely a date and a time.
        spans.retain(|span| word[span.range.clone()].contains(char::is_alphabetic));
        marks.extend(spans.into_iter().map(|span| Mark::name(span.range, Category::Mac)));
    }
}

/// An address as DNS has it: backwards for a reverse look-up, or IPv6 with dashes in the name of a pod.
fn dns_spelling(word: &str) -> Option<Range<usize>> {
    if !word.contains(".arpa") && !word.contains("--") && words::count(word, b'-') < IPV6_SIGNS {
        return None;
    }
    let spelling = pattern!(
        r"(?-u)\b(?:[0-9]{1,3}\.){4}in-addr\.arpa|\b(?:[0-9a-f]\.){32}ip6\.arpa",
        r"|^(?:[0-9a-f]{4}(?:-[0-9a-f]{0,4}){2,7})\."
    );
    let found = spelling.find(word)?;
    let address = found.as_str().trim_end_matches('.');
    parse(address).map(|_| found.start()..found.start() + address.len())
}

fn ipv4_within(word: &str, range: Range<usize>) -> Option<Range<usize>> {
    let (before, found) = (&word[..range.start], &word[range.clone()]);
    if found.contains('-') {
        let start = found.rmatch_indices('-').nth(OCTETS - 1).map_or(0, |(dash, _)| dash + 1);
        let follows_year = pattern!(r"(?:^|[^0-9])(?:19|20)[0-9]{2}-(?:[0-9]{2}-){0,2}$").is_match(before);
        return (!follows_year).then_some(range.start + start..range.end);
    }
    // One more number may be a port. With more than that it is an OID.
    let is_version = before == "v" || before.ends_with("-v");
    let end = found.match_indices('.').nth(OCTETS - 1).map_or(found.len(), |(dot, _)| dot);
    (!is_version && words::count(found, b'.') <= OCTETS).then_some(range.start..range.start + end)
}

/// IPv6 and MAC addresses.
pub fn find_with_colons(text: &str, marks: &mut Vec<Mark>) {
    let bytes = text.as_bytes();
    let mut examined = 0;
    for colon in memchr::memchr_iter(b':', bytes) {
        if colon < examined || !bytes.get(colon + 1).is_some_and(|next| next.is_ascii_hexdigit() || *next == b':') {
            continue;
        }
        let run = words::run_around(bytes, colon, |byte| byte.is_ascii_hexdigit() || byte == b':');
        examined = run.end;
        let digits = &text[run.clone()];
        if words::count(digits, b':') >= MAC_SIGNS || bytes[run.clone()].windows(2).any(|pair| pair == b"::") {
            find_in_run(text, run, marks);
        }
    }
}

fn find_in_run(text: &str, mut run: Range<usize>, marks: &mut Vec<Mark>) {
    let bytes = text.as_bytes();
    // The run has taken in the end of a label, as in `node:fd00::1`, or it lies in code, as in `Shape::add1`.
    if bytes[..run.start].last().is_some_and(u8::is_ascii_alphanumeric) {
        run.start += text[run.clone()].find(':').map_or(0, |colon| colon + 1);
    }
    let mut spans = Vec::new();
    addresses::find_ipv6(&text[run.clone()], &mut spans);
    let is_ipv6 = !spans.is_empty();
    if !is_ipv6 {
        addresses::find_macs(&text[run.clone()], &mut spans);
    }
    for span in spans {
        let range = moved(&span.range, run.start);
        // `::ffff:10.0.0.1` is an IPv4 address, and found as one.
        let goes_on = match bytes[range.end..] {
            [b'.', ..] => text[range.clone()].to_ascii_lowercase().contains(":ffff:"),
            [next, ..] => next.is_ascii_alphanumeric(),
            [] => false,
        };
        if !goes_on {
            marks.push(Mark { range, what: if is_ipv6 { What::Address } else { What::Name(Category::Mac) } });
        }
    }
}

/// An address as a mark has it.
pub fn parse(text: &str) -> Option<IpAddr> {
    if let Some(numbers) = text.strip_suffix(REVERSE_IPV4) {
        return numbers.rsplit('.').join(".").parse().ok();
    }
    if let Some(digits) = text.strip_suffix(REVERSE_IPV6) {
        return Some(Ipv6Addr::from_bits(u128::from_str_radix(&digits.rsplit('.').join(""), HEXADECIMAL).ok()?).into());
    }
    text.parse().or_else(|_| text.replace('-', ".").parse()).or_else(|_| text.replace('-', ":").parse()).ok()
}

pub fn spell_like(original: &str, address: IpAddr) -> String {
    match address {
        IpAddr::V4(address) if original.ends_with(REVERSE_IPV4) => {
            address.octets().iter().rev().join(".") + REVERSE_IPV4
        }
        IpAddr::V6(address) if original.ends_with(REVERSE_IPV6) => {
            format!("{:032x}", address.to_bits()).chars().rev().join(".") + REVERSE_IPV6
        }
        _ if original.contains('-') => address.to_string().replace(['.', ':'], "-"),
        _ => address.to_string(),
    }
}

/// The `/16` that follows an address.
pub fn prefix_length(after: &str) -> Option<u32> {
    let digits = after.trim_start_matches('\\').strip_prefix('/').or_else(|| after.strip_prefix("%2F"))?;
    digits[..words::run_length(digits.as_bytes(), |byte| byte.is_ascii_alphanumeric())].parse().ok()
}
