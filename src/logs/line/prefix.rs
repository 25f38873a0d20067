//! What a runtime, kubectl, a journal or the kernel puts before a program's line.

use super::{Line, after, split_while};
use crate::logs::date::Date;
use crate::logs::level::Level;

/// Fills in what the prefix tells, and moves `content` past it.
pub fn read(line: &mut Line) {
    if line.content.starts_with(b"[") { read_bracket(line) } else { read_dated(line) }
}

fn read_bracket(line: &mut Line) {
    // `kubectl logs --prefix`
    if let Some(rest) = line.content.strip_prefix(b"[pod/").and_then(|rest| after(rest, "] ")) {
        line.content = rest;
        read_dated(line);
    } else if let Some(rest) = after_uptime(line.content) {
        line.program = b"kernel";
        line.content = rest;
    }
}

/// dmesg's `[    9.354622] ` counts from a boot whose time it does not tell.
fn after_uptime(text: &[u8]) -> Option<&[u8]> {
    const FRACTION_DIGITS: usize = 6;
    let (_, rest) = split_while(text.strip_prefix(b"[")?.trim_ascii_start(), |byte| byte.is_ascii_digit());
    let (fraction, rest) = split_while(rest.strip_prefix(b".")?, |byte| byte.is_ascii_digit());
    rest.strip_prefix(b"] ").filter(|_| fraction.len() == FRACTION_DIGITS)
}

/// The end that a journal's first line tells, which is the only place where it writes its year.
pub fn journal_end(text: &[u8]) -> Option<Date> {
    let banner = text.strip_prefix(b"-- Logs begin at ").or_else(|| text.strip_prefix(b"-- Journal begins at "))?;
    let end = after(banner, ", end at ").or_else(|| after(banner, ", ends at "))?;
    Date::read(end).map(|(date, _)| date)
}

fn read_dated(line: &mut Line) {
    let text = line.content;
    let Some((date, rest)) = Date::read(text) else { return };
    let Some(rest) = rest.strip_prefix(b" ").or(rest.is_empty().then_some(rest)) else { return };
    let written = &text[..text.len() - rest.len()];
    if read_cri_tag(line, rest) || (is_journal_date(written, date) && read_journal_names(line, rest)) {
        line.collected = Some(date);
    } else if is_kubectl_date(written, rest) {
        line.collected = Some(date);
        line.content = rest;
    }
}

/// `stdout F `, or `P` for a line that goes on.
fn read_cri_tag<'a>(line: &mut Line<'a>, text: &'a [u8]) -> bool {
    let Some(tagged) = text.strip_prefix(b"stdout ").or_else(|| text.strip_prefix(b"stderr ")) else { return false };
    let (tag, content) = match tagged {
        [tag @ (b'F' | b'P'), b' ', content @ ..] => (tag, content),
        [tag @ (b'F' | b'P')] => (tag, &[][..]),
        _ => return false,
    };
    line.is_partial = *tag == b'P';
    line.content = content;
    true
}

/// A journal's dates start with a name, or else have a `T` and an offset.
fn is_journal_date(written: &[u8], date: Date) -> bool {
    let has_offset = date.zone.is_some() && !written.ends_with(b"Z ") && written.contains(&b'T');
    written.first().is_some_and(u8::is_ascii_alphabetic) || has_offset
}

/// `kubectl logs --timestamps` writes nanoseconds, from which older versions cut trailing zeros. A shorter time is the
/// program's own where the rest of a header follows.
fn is_kubectl_date(written: &[u8], rest: &[u8]) -> bool {
    const CLOCK_AT: usize = "2006-01-02".len();
    const FRACTION_AT: usize = "2006-01-02T15:04:05.".len();
    const MICROSECOND_DIGITS: usize = 6;
    if written.get(CLOCK_AT) != Some(&b'T') {
        return false;
    }
    let (fraction, _) = split_while(written.get(FRACTION_AT..).unwrap_or_default(), |byte| byte.is_ascii_digit());
    fraction.len() > MICROSECOND_DIGITS || !super::header::follows_own_date(rest)
}

/// `host program[pid]: `.
fn read_journal_names<'a>(line: &mut Line<'a>, text: &'a [u8]) -> bool {
    let Some(space) = memchr::memchr(b' ', text) else { return false };
    let (host, rest) = (&text[..space], &text[space + 1..]);
    let (tag, content) = match memchr::memchr(b' ', rest) {
        Some(space) => (&rest[..space], &rest[space + 1..]),
        None => (rest, &[][..]),
    };
    let Some(tag) = tag.strip_suffix(b":") else { return false };
    let is_host = host.first().is_some_and(u8::is_ascii_alphanumeric)
        && host.last().is_some_and(u8::is_ascii_alphanumeric)
        && Level::from_word(host).is_none();
    if !is_host {
        return false;
    }
    line.host = host;
    line.program = split_while(tag, |byte| byte != b'[').0;
    line.content = after_uptime(content).unwrap_or(content);
    true
}
