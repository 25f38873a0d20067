//! Values that follow a credential's name: `password=…`, `"token": "…"`, `--api-key …`, `Authorization: Basic …`.

use std::ops::Range;

use super::credential_words::{self, Credential};
use super::known::Known;
use super::span::{self, Class, Span};
use crate::model::pattern::pattern;

/// The words with which an error's cause begins, as in "failed to fetch token: Post …". Any other word counts as a value.
const PROSE: &str = "a an the this that it its is was are has have not no none and or for from to in on of with \
    can cannot can't could couldn't does doesn't did must should will unable get post put patch delete head read write \
    open stat dial lookup rpc http tls net eof context connection request response status server client service \
    error err failure fail failed invalid illegal unexpected unknown unauthorized unauthenticated forbidden denied \
    permission access expired missing empty bad malformed timeout timed too internal operation resource object \
    secret secrets token tokens key credentials configmap serviceaccount serviceaccounts pod pods user file flag \
    authentication authorization signature required ok success valid only please use see";
/// The directives of Redis, whose value follows a space.
const DIRECTIVES: [&str; 2] = ["requirepass", "masterauth"];
/// The longest name of a package that puts itself before its errors, as `oauth2:` does.
const PACKAGE_LETTERS: usize = 10;

/// YAML folds a text only late in a line, and goes on at the same depth.
pub const FOLDED_LINE_BYTES: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum Separator {
    /// `=`, `=>` or `:=`, which no sentence has.
    Assignment,
    /// Also parts a sentence from its cause.
    Colon,
    /// The end of an XML tag.
    Tag,
    /// Between a flag and its argument.
    Space,
}

/// A credential's name in a text.
struct Mention<'a> {
    text: &'a str,
    name: Range<usize>,
    credential: Credential,
}

pub fn find(text: &str, known: &Known, spans: &mut Vec<Span>) {
    let mut from = 0;
    while let Some(word) = credential_words::finder().find(&text[from..]) {
        let name = name_around(text, from + word.start());
        from = name.end;
        let Some(credential) = credential_words::named_by(&text[name.clone()]) else { continue };
        if let Some(range) = value_after(text, name, credential, known) {
            from = range.end;
            spans.push(Span { range, class: Class::Token });
        }
    }
}

/// The value that follows one name of a credential.
pub fn value_after(text: &str, name: Range<usize>, credential: Credential, known: &Known) -> Option<Range<usize>> {
    Mention { text, name, credential }.value(known)
}

fn name_around(text: &str, at: usize) -> Range<usize> {
    let is_of_name = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-' | '.');
    text[..at].trim_end_matches(is_of_name).len()..text.len() - text[at..].trim_start_matches(is_of_name).len()
}

impl Mention<'_> {
    fn name(&self) -> &str {
        &self.text[self.name.clone()]
    }

    fn before(&self) -> &str {
        &self.text[..self.name.start]
    }

    fn value(&self, known: &Known) -> Option<Range<usize>> {
        let (separator, start) = self.separator()?;
        let range = match quoted(self.text, start) {
            Some(range) => range,
            None if separator == Separator::Colon && self.is_topic(known) => return None,
            None => self.unquoted(separator, start)?,
        };
        let range = self.without_scheme(range);
        let value = &self.text[range.clone()];
        let names_secret = self.credential == Credential::Secret && is_reference(value, known);
        (!is_placeholder(value) && !names_secret).then_some(range)
    }

    /// What stands between the name and its value, and where that begins.
    fn separator(&self) -> Option<(Separator, usize)> {
        let after = &self.text[self.name.end..];
        // The first part spans a pair such as `"name": "TOKEN", "value": "…"`.
        let sign = pattern!(
            r#"(?-u)^(?:\\*["']?,?\s*\\*["']?[vV]alue)?\\*["']?\]?(?:\r?\n[ \t]+|[ \t]*)(?:=>|:=|[=:>])[ \t]*"#
        );
        // Hadoop's pair of tags.
        if let Some(tags) = pattern!(r"(?-u)^</name>\s*<value>").find(after) {
            return Some((Separator::Tag, self.name.end + tags.end()));
        }
        if let Some(found) = sign.find(after) {
            let separator = match found.as_str().trim_end().as_bytes() {
                [.., b':'] => Separator::Colon,
                [.., b'='] | [.., b'=', b'>'] => Separator::Assignment,
                _ if self.before().ends_with('<') => Separator::Tag,
                _ => return None,
            };
            let start = self.name.end + found.end();
            return Some((separator, start + self.break_before_value(&self.text[start..])));
        }
        let start = self.name.end + pattern!(r#"^(?:[ \t]+(?:is )?|\r?\n[ \t]+|\\*["'],\s*)"#).find(after)?.end();
        let is_argument = self.name().starts_with('-') && !self.text[start..].trim_start_matches('"').starts_with('-');
        let is_quoted_password =
            self.credential == Credential::Password && after.starts_with(' ') && quoted(self.text, start).is_some();
        let is_directive = DIRECTIVES.contains(&self.name()) && after.starts_with([' ', '\t']);
        (is_argument || is_quoted_password || is_directive).then_some((Separator::Space, start))
    }

    /// The length of the line break and margin before a value that stands alone on the next line, or else 0.
    fn break_before_value(&self, rest: &str) -> usize {
        let Some(gap) = pattern!(r"^\r?\n[ \t]+").find(rest) else { return 0 };
        let line = &rest[gap.end()..span::line_end(rest, gap.end())];
        let own_line = self.before().rsplit('\n').next().unwrap_or_default();
        let is_deeper =
            gap.as_str().trim_start_matches(['\r', '\n']).len() > own_line.len() - own_line.trim_start().len();
        let is_entry = pattern!(r#"^(?:- |["']?[\w.-]+["']? *[:=](?: |$))"#).is_match(line.trim_end());
        if (is_deeper || own_line.len() >= FOLDED_LINE_BYTES) && !is_entry { gap.end() } else { 0 }
    }

    /// Whether the name is that of a file, an image or an object, and the colon leads to what is said of it.
    fn is_topic(&self, known: &Known) -> bool {
        let is_spaced = self.text[self.name.end..].starts_with(": ");
        let is_path = self.before().ends_with('/') && (is_spaced || self.credential != Credential::Password);
        is_path || (is_spaced && self.name().contains('-') && known.is_kept(self.name()))
    }

    fn unquoted(&self, separator: Separator, start: usize) -> Option<Range<usize>> {
        let rest = &self.text[start..];
        if separator == Separator::Tag {
            return Some(start..start + rest.find('<').unwrap_or(rest.len()));
        }
        if separator == Separator::Colon {
            // Go prints a map of headers as `Authorization:[Bearer …]`.
            if let Some(list) = rest.strip_prefix('[') {
                return Some(start + 1..start + 1 + list.find([']', '\n']).unwrap_or(list.len()));
            }
            if let Some(indicator) = pattern!(r"^[|>][-+]?\r?\n").find(rest) {
                return Some(block(self.text, start + indicator.end()));
            }
            if rest.starts_with('{') {
                return None;
            }
        }
        if separator != Separator::Assignment && self.is_prose(rest) {
            return None;
        }
        let is_header = self.credential == Credential::Header && separator == Separator::Colon;
        let length = if is_header {
            header_length(rest)
        } else if self.is_line_of_file() && separator != Separator::Space {
            span::line_end(rest, 0)
        } else {
            self.word_length(rest)
        };
        Some(start..start + length)
    }

    fn is_prose(&self, rest: &str) -> bool {
        let Some(opening) = pattern!(r"^[A-Za-z][A-Za-z0-9']*(?:[:,.;]? |[.)]?(?:\n|$))").find(rest) else {
            return false;
        };
        let word = opening.as_str().trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric());
        let goes_on = opening.as_str().ends_with(' ');
        let is_listed = PROSE.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
        match self.credential {
            Credential::Password => is_listed && goes_on,
            Credential::Header if scheme_length(rest) > 0 => false,
            _ => {
                let is_package = opening.as_str().ends_with(": ") && word.len() <= PACKAGE_LETTERS;
                let is_verb =
                    word.bytes().all(|letter| letter.is_ascii_lowercase()) && word.ends_with("ing") && goes_on;
                is_listed || is_package || is_verb
            }
        }
    }

    /// In a configuration file, a value may have spaces and runs to the end of its line.
    fn is_line_of_file(&self) -> bool {
        let margin = self.before().trim_end_matches([' ', '\t']);
        margin.ends_with('\n') || (margin.is_empty() && self.text.contains('\n'))
    }

    /// A password may hold any sign, so only a space or the plain start of another field ends it.
    fn word_length(&self, rest: &str) -> usize {
        let end = if self.before().ends_with(['?', '&']) {
            pattern!(r#"(?-u)\s|\\*"|&[\w.-]+="#)
        } else {
            pattern!(r#"(?-u)\s|\\*"(?:[\s,:\]}]|$)|,\\*"|;[A-Z][A-Za-z ]{2,}="#)
        };
        let word = &rest[..end.find(rest).map_or(rest.len(), |found| found.start())];
        word.trim_end_matches([',', ';', ':', '.', ')', ']', '}', '\'']).len()
    }

    /// `Bearer` and its like say how a client signed in, which is worth keeping.
    fn without_scheme(&self, range: Range<usize>) -> Range<usize> {
        if self.credential != Credential::Header {
            return range;
        }
        range.start + scheme_length(&self.text[range.clone()])..range.end
    }
}

fn scheme_length(header: &str) -> usize {
    let scheme =
        pattern!(r"^(?i-u:bearer|basic|token|digest|negotiate|ntlm|apikey|oauth|aws4-hmac-sha256)(?:\r?\n +| +)");
    scheme.find(header).map_or(0, |found| found.end())
}

/// A scheme and one word, or else a list of `name=value`.
fn header_length(rest: &str) -> usize {
    let value =
        pattern!(r#"^(?:(?i-u:bearer|basic)\r?\n +|[A-Za-z][A-Za-z0-9-]{1,19} +)?(?:=\\*"[^"\n]*"|[;,] +|[^\s"'])+"#);
    value.find(rest).map_or(0, |found| found.end())
}

/// The inside of the quotes that open at `start`, which may be escaped or doubled. Unclosed, they reach the line's end.
fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    let opening = pattern!(r#"(?-u)^(?:''\b|\\*["'`])"#).find(&text[start..])?.as_str();
    let inside = start + opening.len();
    let mut from = inside;
    while let Some(length) = text[from..].find(opening) {
        let at = from + length;
        let backslashes = text[inside..at].bytes().rev().take_while(|byte| *byte == b'\\').count();
        // YAML and SQL write a quote inside quotes twice.
        let is_doubled = opening == "'" && text[at..].starts_with("''");
        // Each depth of JSON inside JSON doubles the backslashes of the one inside it.
        if backslashes.is_multiple_of(2 * opening.len()) && !is_doubled {
            return Some(inside..at);
        }
        from = at + opening.len() + usize::from(is_doubled);
    }
    Some(inside..span::line_end(text, inside))
}

/// The lines of a YAML block that begins at `start`.
fn block(text: &str, start: usize) -> Range<usize> {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let margin = indent(&text[start..]);
    let lines = text[start..].split_inclusive('\n').take_while(|line| indent(line) >= margin || line.trim().is_empty());
    let length: usize = lines.map(str::len).sum();
    start + margin..(start + margin).max(start + text[start..start + length].trim_end().len())
}

/// Whether a value says that there is none, or only where it comes from.
pub fn is_placeholder(value: &str) -> bool {
    let placeholder = pattern!(
        r"(?i-u)^(?:\**|true|false|yes|no|[<(\[]?(?:nil|null|none|set|hidden|masked|redacted)[>)\]]?",
        r"|redacted-[a-z]+-[0-9]+|\$[({]\w+[)}]?)$"
    );
    placeholder.is_match(value)
}

/// Whether a value is a Secret's `name`, or its `namespace/name`.
fn is_reference(value: &str, known: &Known) -> bool {
    match value.split_once('/') {
        Some((namespace, name)) => known.is_kept(namespace) && pattern!(r"^[a-z0-9.-]+”?$").is_match(name),
        None => known.is_kept(value),
    }
}
