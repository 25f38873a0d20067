//! Credentials that show by their own shape, or by their place in an address or a command.

use std::ops::Range;

use regex::Regex;

use super::span::{Class, Span};
use crate::model::pattern::pattern;

/// Base64 of random bytes changes between capitals, small letters and the rest at two of three steps, and names and
/// paths far less often.
const RANDOM_WINDOW: usize = 32;
const RANDOM_CHANGES: usize = 16;
const RANDOM_LETTERS_OF_EACH_CASE: usize = 7;
/// A word without slashes needs only this many capitals, small letters and digits.
const MIXED_OF_EACH: usize = 3;
const MIXED_LENGTH: usize = 28;
/// After `Bearer`, a shorter word of small letters is a part of the sentence, as `authentication` is.
const LONGEST_WORD: usize = 15;
const PLACING_WORDS: &str = "bearer basic --user --proxy-user --creds --src-creds --dest-creds mariadb sshpass login \
    redis-cli identified hooks.slack.com discord.com";

pub fn find(text: &str, spans: &mut Vec<Span>) {
    let mut add = |range: Range<usize>| spans.push(Span { range, class: Class::Token });
    for found in issued().find_iter(text) {
        add(found.range());
    }
    find_placed(text, &mut add);
    for found in pattern!(r"[A-Za-z0-9+/_-]{28,}={0,2}").find_iter(text) {
        for part in random_parts(found.as_str()) {
            add(found.start() + part.start..found.start() + part.end);
        }
    }
    for range in logins(text) {
        add(range);
    }
}

/// Whether [`find_placed`] may find something that begins at this word.
pub fn may_place(word: &str) -> bool {
    let is_user_flag = word
        .strip_prefix('-')
        .is_some_and(|flags| flags.trim_start_matches(['s', 'S', 'k', 'L', 'f']).starts_with(['u', 'U']));
    is_user_flag
        || word.starts_with("mysql")
        || word.ends_with("webhook.office.com")
        || PLACING_WORDS.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The credentials in commands, in the addresses of webhooks, and after the scheme of a header.
pub fn find_placed(text: &str, add: &mut dyn FnMut(Range<usize>)) {
    for found in placed().captures_iter(text) {
        if let Some(value) = found.iter().skip(1).flatten().next() {
            add(value.range());
        }
    }
    for found in pattern!(r"(?i-u)\b(?:bearer|basic) +[\w.~+/=-]{8,}").find_iter(text) {
        let value = found.as_str().rsplit(' ').next().unwrap_or_default();
        let is_word = value.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() || byte == b'.');
        if !is_word || value.len() > LONGEST_WORD {
            add(found.end() - value.len()..found.end());
        }
    }
}

/// Tokens that carry their issuer's mark. Line by line: JSON web tokens and OpenShift's; those of AWS, Google, GitHub,
/// GitLab, Slack, Stripe and Vault; kubeadm's bootstrap token; and a private key, to its end or to that of the text.
pub fn issued() -> &'static Regex {
    pattern!(
        r"(?-u)eyJ[\w-]{8,}\.[\w-]{4,}(?:\.[\w-]*)?|sha256~[\w-]{20,}",
        r"|\b(?:AKIA|ASIA)[A-Z0-9]{16}|\b(?:AIza|ya29\.|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk[-_]|hvs\.)[\w-]{12,}",
        r"|\b[a-z0-9]{6}\.[a-z0-9]{16}\b",
        r"|-----BEGIN [A-Z ]*PRIVATE KEY-----(?u:(?s:.)*?)(?:-----END [A-Z ]*-----|$)"
    )
}

/// Credentials in places that do not name them. Each branch has one group.
fn placed() -> &'static Regex {
    pattern!(
        r#"(?-u)(?:\s|^|")(?:-[sSkLf]*[uU] ?|--(?:proxy-)?user[ =]|--(?:src-|dest-)?creds[ =]|-u", ?")["']?([\w.@%+\\-]*:[!#-&(-~]+)"#,
        r#"|\b(?:mysql\w*|mariadb|sshpass|login)(?: [!-~]+){0,8}? -p ?["']?([!#-&(-,.-~][!#-&(-~]*)"#,
        r#"|\bredis-cli(?: [!-~]+){0,8}? -a ["']?([!#-&(-~]+)"#,
        r"|(?i:identified by) '([ -&(-~]+)'",
        r"|(?:hooks\.slack\.com|discord\.com/api/webhooks|webhook\.office\.com)/([\w/@-]+)"
    )
}

/// Whether a whole line is base64 that [`find`] is sure to mark, wherever it stands.
pub fn is_opaque(line: &str) -> bool {
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'+') | (byte == b'/');
    // Without an early exit this runs on many bytes at a time, which counts for megabytes of certificates.
    let all_base64 = || line.trim_end_matches('=').bytes().fold(true, |so_far, byte| so_far & is_base64(byte));
    line.as_bytes().first_chunk::<RANDOM_WINDOW>().is_some_and(|window| is_random(window)) && all_base64()
}

pub fn random_parts(run: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    if run.as_bytes().windows(RANDOM_WINDOW).any(is_random) {
        parts.push(0..run.len());
        return parts;
    }
    let mut start = 0;
    for word in run.split(['/', '-']) {
        let sorts = [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase];
        if word.len() >= MIXED_LENGTH && sorts.iter().all(|sort| word.bytes().filter(sort).count() >= MIXED_OF_EACH) {
            parts.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
    parts
}

fn is_random(window: &[u8]) -> bool {
    let case = |byte: u8| (byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    let has_enough = |is_of_case: fn(&u8) -> bool| {
        window.iter().filter(|byte| is_of_case(byte)).count() >= RANDOM_LETTERS_OF_EACH_CASE
    };
    has_enough(u8::is_ascii_uppercase)
        && has_enough(u8::is_ascii_lowercase)
        && window.windows(2).filter(|pair| case(pair[0]) != case(pair[1])).count() >= RANDOM_CHANGES
}

/// What stands before the `@` of `scheme://user:password@host`, or of `user:password@host`.
pub fn logins(text: &str) -> Vec<Range<usize>> {
    const SCHEME_END: &str = "://";
    let mut logins = Vec::new();
    if !text.contains('@') {
        return logins;
    }
    for word in pattern!(r#"[^\s"]+@[^\s"]*"#).find_iter(text) {
        let mut start = word.start();
        for (index, part) in word.as_str().split(SCHEME_END).enumerate() {
            let login = if index == 0 { bare_login(part) } else { url_login(part) };
            logins.extend(login.map(|login| start + login.start..start + login.end));
            start += part.len() + SCHEME_END.len();
        }
    }
    logins
}

/// `address` is what follows the scheme. People leave a password's `@` and `/` unescaped, so the last `@` ends it.
fn url_login(address: &str) -> Option<Range<usize>> {
    let last_at = address.rfind('@')?;
    let authority = address.split('/').next()?;
    let is_host_and_port = pattern!(r"(?-u)^(?:[\w-]+\.[\w.-]+|\[[\w:.]+\]):[0-9]+$").is_match(authority);
    if authority.contains(':') && !is_host_and_port && !is_digest(&address[last_at..]) {
        return Some(0..last_at);
    }
    authority.rfind('@').map(|at| 0..at)
}

fn bare_login(word: &str) -> Option<Range<usize>> {
    let last_at = word.rfind('@').filter(|at| !is_digest(&word[*at..]))?;
    let login = pattern!(r"[A-Za-z0-9_.-]+:.").find(&word[..last_at])?;
    // Labels of an e-mail address, and Kubernetes' own kinds of user.
    let is_label = pattern!(r"^(?i-u:mailto|e?mail|user|from|to|system|serviceaccount):").is_match(login.as_str());
    let is_mailbox = is_label && word[last_at..].contains('.') && !word[last_at..].contains([':', '/']);
    (!is_mailbox).then_some(login.start()..last_at)
}

/// An image's `@sha256:…`.
pub fn is_digest(from_at: &str) -> bool {
    from_at.starts_with("@sha256") || from_at.starts_with("@sha512")
}
