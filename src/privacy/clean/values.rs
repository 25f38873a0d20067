//! Credentials and mailboxes in running text, trimmed to what can be replaced without harm to the syntax around them.

use std::ops::Range;

use super::mark::{Category, Mark, moved};
use super::quotes::{self, Around};
use super::words;
use crate::model::pattern::pattern;
use crate::privacy::redact::credential_words::Credential;
use crate::privacy::redact::known::Known;
use crate::privacy::redact::span::line_end;
use crate::privacy::redact::{addresses, credentials, tokens};

/// How much of the text around a credential's name is looked at.
const BYTES_BEFORE_NAME: usize = 256;
const BYTES_AFTER_NAME: usize = 16 * 1024;
/// How far from its `@` a login may begin.
const LOGIN_BYTES: usize = 1024;
/// A shorter value after `auth` or `token` is a mode or a count. Only a password may be anything.
const SHORTEST_TOKEN: usize = 6;
/// Right after a colon, a shorter one is a port, an image's tag or a part of a role's name.
const SHORTEST_JOINED_TOKEN: usize = 12;

/// A credential's name with the value that follows it.
struct Setting<'a> {
    text: &'a str,
    name: Range<usize>,
    value: Range<usize>,
}

pub fn after_name(text: &str, name: &Range<usize>, credential: Credential, known: &Known) -> Option<Range<usize>> {
    if matches!(text.as_bytes().get(name.end)?, b'/' | b'(' | b')' | b';' | b'}' | b'{') {
        return None;
    }
    let around = words::widened(text, name, BYTES_BEFORE_NAME, BYTES_AFTER_NAME);
    let own_name = name.start - around.start..name.end - around.start;
    let value = credentials::value_after(&text[around.clone()], own_name, credential, known)?;
    let setting = Setting { text, name: name.clone(), value: moved(&value, around.start) };
    // Kubernetes' servers log `["…/tls.key"]: "SUBJECT"`.
    if text[..name.start].ends_with('/') && setting.between().contains(']') {
        return None;
    }
    let mut range = if setting.is_quoted() { setting.in_quotes()? } else { setting.bare()? };
    if !matches!(credential, Credential::Password | Credential::Header) {
        // In a selector, the next label follows.
        range.end =
            range.start + text[range.clone()].find(',').filter(|_| setting.between() == "=").unwrap_or(range.len());
        if setting.is_reference(&text[range.clone()], known) {
            return None;
        }
    }
    let is_folder = text[range.clone()].starts_with('/') && text[name.clone()].ends_with("PWD");
    worth_replacing(text, range).filter(|_| !is_folder)
}

impl Setting<'_> {
    fn between(&self) -> &str {
        &self.text[self.name.end..self.value.start]
    }

    /// Up to the value's opening quote, if it has one. A header's scheme may follow that.
    fn opening(&self) -> &str {
        self.between().trim_end_matches(|letter: char| {
            letter.is_ascii_alphanumeric() || matches!(letter, ' ' | '-' | '\n' | '\r')
        })
    }

    fn is_quoted(&self) -> bool {
        self.opening().ends_with(['"', '\'', '`'])
    }

    fn has_quoted_name(&self) -> bool {
        self.between().starts_with(['"', '\'', '\\'])
    }

    /// The spaces and dashes before the value's key, where that is the first on its line. A variable's key is `value`.
    fn margin(&self) -> Option<usize> {
        if let Some(line) = self.between().split('\n').skip(1).find(|line| line.trim_start().starts_with("value:")) {
            return Some(line.len() - line.trim_start().len());
        }
        let before = self.text[..self.name.start].trim_end_matches([' ', '-']);
        (before.is_empty() || before.ends_with('\n')).then_some(self.name.start - before.len())
    }

    /// Whether a value's closing quote on a later line is its own, and not the next that the file happens to have.
    fn may_have_lines(&self) -> bool {
        let Some(margin) = self.margin() else { return self.has_quoted_name() };
        let is_next_field = |line: &str| {
            line.len() - line.trim_start().len() <= margin && pattern!(r"^\s*(?:- |[\w./-]+:(?: |$))").is_match(line)
        };
        !self.text[self.value.clone()].lines().skip(1).any(is_next_field)
    }

    fn in_quotes(&self) -> Option<Range<usize>> {
        let mut range = self.value.clone();
        // The quote closes a text that ends in `password:`.
        if self.text[range.clone()].starts_with([',', '}', ']', ':', ' ', '\n', '\r']) {
            return None;
        }
        let is_closed = self.text[range.end..].trim_start_matches('\\').starts_with(['"', '\'', '`']);
        let first_line_end = line_end(&self.text[..range.end], range.start);
        // After a string that ends in `--password`, the next may be a key.
        if self.between().contains(',') && self.text[range.end..].trim_start_matches(['\\', '"']).starts_with(':') {
            return None;
        }
        if !is_closed || (first_line_end < range.end && !self.may_have_lines()) {
            range.end = first_line_end;
            return Some(quotes::before_closing(self.text, range, Around::Any));
        }
        let is_outermost = self.opening().ends_with('"') && !self.opening().ends_with("\\\"");
        Some(if is_outermost { range } else { quotes::before_closing(self.text, range, Around::Outermost) })
    }

    fn bare(&self) -> Option<Range<usize>> {
        let mut range = self.value.clone();
        let value = &self.text[range.clone()];
        if self.between().ends_with('[')
            && let Some(first_item) = quotes::quoted(&self.text[..range.end], range.start)
        {
            return first_item.end.map(|_| first_item.inside);
        }
        if value.starts_with(['{', '[']) {
            return None;
        }
        // What `describe` prints in the place of a value.
        if pattern!(r"^(?:<set|\(v1:|[0-9]+ bytes)").is_match(&self.text[range.start..]) {
            return None;
        }
        if let Some((sign, margin)) = self.between().rsplit_once('\n').filter(|(_, margin)| margin.trim().is_empty()) {
            let is_block = sign.contains(['|', '>']);
            let first_line = &self.text[range.start..line_end(self.text, range.start)];
            let is_entry = is_entry(first_line);
            if margin.len() <= self.margin().unwrap_or(0) || (is_entry && !is_block) {
                return None;
            }
        }
        let follows_key = self
            .between()
            .rsplit('\n')
            .next()
            .is_some_and(|line| line.ends_with(' ') && line.trim_end().ends_with(':'));
        if let Some(margin) = self.margin().filter(|_| follows_key) {
            return yaml_value(self.text, range.start, margin);
        }
        if self.has_quoted_name() {
            range.end = range.start + value.find([',', '}', ']']).unwrap_or(value.len());
            let scalar = self.text[range.clone()].trim_end();
            if scalar.parse::<f64>().is_ok() && scalar.parse::<u128>().is_err() {
                return None;
            }
        }
        Some(quotes::before_closing(self.text, range, Around::Any))
    }

    /// Whether a value after `token`, `secret` or `auth` only says where the credential is, or is no credential at all.
    fn is_reference(&self, value: &str, known: &Known) -> bool {
        let is_joined = self.between() == ":" && (value.len() < SHORTEST_JOINED_TOKEN || !words::has_digit(value));
        is_joined
            || value.len() < SHORTEST_TOKEN
            || known.is_kept(value)
            || (value.starts_with('/') && !value.contains(char::is_uppercase))
            || value.contains("://")
    }
}

/// `key: …`, where `describe` may have a few words in the key.
fn is_entry(line: &str) -> bool {
    pattern!(r"^(?:- |\S+(?: \S+){0,3}:(?:\s|$))").is_match(line)
}

/// All of a value that starts on the line of its key, without its anchor and its tag, and with the lines that go on.
fn yaml_value(text: &str, start: usize, margin: usize) -> Option<Range<usize>> {
    let text = &text[..words::widened(text, &(start..start), 0, BYTES_AFTER_NAME).end];
    let start = start + pattern!(r"^(?:[&!]\S* +)*").find(&text[start..])?.end();
    let mut end = line_end(text, start);
    if let Some(string) = quotes::quoted(&text[..end], start) {
        return Some(string.inside);
    }
    if pattern!(r"^(?:[#{\[]|[&*][\w-]+\s*$)").is_match(&text[start..end]) {
        return None;
    }
    // In a log, indented lines after a short one are more likely a stack trace.
    let may_go_on = margin > 0 || end - start >= credentials::FOLDED_LINE_BYTES;
    let mut next = end;
    for (index, line) in text[end..].split_inclusive('\n').enumerate().take_while(|_| may_go_on) {
        let (depth, content) = (line.len() - line.trim_start().len(), line.trim());
        if index > 0 {
            if depth <= margin || content.is_empty() || content.starts_with('#') || is_entry(content) {
                break;
            }
            end = next + depth + content.len();
        }
        next += line.len();
    }
    Some(quotes::before_closing(text, start..end, Around::Any))
}

/// For a credential that shows by its place in a command or an address.
pub fn unquoted(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    worth_replacing(text, quotes::before_closing(text, range, Around::Any))
}

fn worth_replacing(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let value = &text[range.clone()];
    (value.contains(char::is_alphanumeric) && !credentials::is_placeholder(value)).then_some(range)
}

/// In `?password=a%20b`, what the escape stands for does not end the value. `text` has its escapes.
pub fn end_of_parameter(text: &str, value: &Range<usize>) -> usize {
    let rest = &text.as_bytes()[value.end..];
    if !rest.starts_with(b"%") || !text[..value.start].ends_with('=') {
        return value.end;
    }
    value.end + words::run_length(rest, |byte| words::is_of_word(byte) || matches!(byte, b'%' | b'+' | b'~'))
}

/// Logins and the mailboxes of e-mail addresses. Their hosts are words like any other.
pub fn find_at_signs(text: &str, marks: &mut Vec<Mark>) {
    let mut examined = 0;
    for sign in memchr::memchr_iter(b'@', text.as_bytes()) {
        if sign < examined || tokens::is_digest(&text[sign..]) {
            continue;
        }
        let near = words::widened(text, &(sign..sign), LOGIN_BYTES, LOGIN_BYTES);
        let is_of_address = |byte: u8| !byte.is_ascii_whitespace() && byte != b'"';
        let run = words::run_around(text[near.clone()].as_bytes(), sign - near.start, is_of_address);
        let run = moved(&run, near.start);
        examined = run.end;
        let mut logins: Vec<_> = tokens::logins(&text[run.clone()]).iter().map(|it| moved(it, run.start)).collect();
        logins.retain(|login| is_login(text, login));
        for login in &logins {
            let user_end = text[login.clone()].find(':').map_or(login.end, |colon| login.start + colon);
            let parts = [login.start..user_end, login.end.min(user_end + 1)..login.end];
            marks.extend(parts.into_iter().filter_map(|part| unquoted(text, part)).map(Mark::credential));
        }
        if logins.is_empty() {
            find_mailboxes(text, run, marks);
        }
    }
}

fn is_login(text: &str, login: &Range<usize>) -> bool {
    let host = &text[login.end..];
    let is_port_and_path = pattern!(r"^[^:]*:[0-9]+/").is_match(&text[login.clone()]);
    let leads_to_host =
        || pattern!(r"(?-u)^@(?:tcp\(|[\w-]+(?:\.[\w-]+)*:[0-9]|[\w-]+\.[A-Za-z][\w-]+)").is_match(host);
    !tokens::is_digest(host) && !is_port_and_path && (text[..login.start].ends_with("://") || leads_to_host())
}

fn find_mailboxes(text: &str, run: Range<usize>, marks: &mut Vec<Mark>) {
    let mut spans = Vec::new();
    addresses::find_emails(&text[run.clone()], &mut spans);
    for address in spans.iter().map(|span| moved(&span.range, run.start)) {
        let Some((mailbox, domain)) = text[address.clone()].split_once('@') else { continue };
        // A Go module with its version.
        if !pattern!(r"^v?[0-9]+\.").is_match(domain) {
            marks.push(Mark::name(address.start..address.start + mailbox.len(), Category::Email));
        }
    }
}
