//! The one list of words that name a credential, be it in a field, a variable, a flag, a header or a sentence.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Credential {
    /// People choose it, so it may look like any word.
    Password,
    /// Error messages also talk about it: "failed to fetch token: …".
    Token,
    /// As a token, or else the name of a Secret.
    Secret,
    /// A header's value, which may have several words.
    Header,
}

/// How a word must stand in a name.
#[derive(Clone, Copy)]
enum Position {
    /// It may be glued to another, as in `PGPASSWORD`.
    Suffix,
    /// By itself: `DB_PASS`, but not `bypass`.
    Alone,
    /// After one of [`KEY_QUALIFIERS`], since most keys are those of labels and taints.
    Qualified,
}

const WORDS: [(&str, Position, Credential); 22] = [
    ("requirepass", Position::Alone, Credential::Password),
    ("masterauth", Position::Alone, Credential::Password),
    ("passwords", Position::Suffix, Credential::Password),
    ("password", Position::Suffix, Credential::Password),
    ("passwd", Position::Suffix, Credential::Password),
    ("passphrase", Position::Suffix, Credential::Password),
    ("passcode", Position::Suffix, Credential::Password),
    ("pwd", Position::Suffix, Credential::Password),
    ("pw", Position::Suffix, Credential::Password),
    ("pass", Position::Alone, Credential::Password),
    ("token", Position::Suffix, Credential::Token),
    ("credential", Position::Suffix, Credential::Token),
    ("credentials", Position::Suffix, Credential::Token),
    ("signature", Position::Suffix, Credential::Token),
    ("sessionid", Position::Suffix, Credential::Token),
    ("sig", Position::Alone, Credential::Token),
    ("auth", Position::Alone, Credential::Token),
    ("psk", Position::Alone, Credential::Token),
    ("key", Position::Qualified, Credential::Token),
    ("secret", Position::Suffix, Credential::Secret),
    ("authorization", Position::Suffix, Credential::Header),
    ("cookie", Position::Suffix, Credential::Header),
];

const KEY_QUALIFIERS: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "account",
    "shared",
    "license",
    "licence",
    "encryption",
    "master",
    "signing",
    "client",
    "ssh",
    "tls",
    "app",
    "application",
    "auth",
    "session",
    "subscription",
    "storage",
    "admin",
    "service",
    "unseal",
    "routing",
    "integration",
];

/// Last words that still mean the credential itself: `client-key-data`, `SECRET_KEY_BASE`. `b` is `b64` without its digits.
const NEUTRAL_ENDINGS: &[&str] =
    &["data", "value", "base", "hash", "b", "json", "pem", "string", "raw", "plain", "old", "new"];
/// Last words of a variable that is only about a credential: `TOKEN_FILE`.
const DESCRIPTIONS: &[&str] = &[
    "file",
    "path",
    "dir",
    "name",
    "namespace",
    "ref",
    "length",
    "policy",
    "enabled",
    "required",
    "type",
    "mode",
    "method",
    "url",
    "uri",
    "endpoint",
    "host",
    "addr",
    "address",
    "port",
    "ttl",
    "timeout",
    "expiry",
    "expiration",
    "audience",
    "header",
    "user",
    "username",
    "provider",
    "version",
];

/// Finds the places in a text that are worth a closer look.
pub fn finder() -> &'static AhoCorasick {
    static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let words = WORDS.map(|(word, ..)| word);
        AhoCorasick::builder().ascii_case_insensitive(true).build(words).expect("a few short words always build")
    });
    &FINDER
}

/// The credential that a name stands for, if any.
pub fn named_by(name: &str) -> Option<Credential> {
    if !finder().is_match(name) {
        return None;
    }
    let mut words = split(name);
    while words.pop_if(|last| NEUTRAL_ENDINGS.contains(&last.as_str())).is_some() {}
    let is_variable = name.contains('_') && !name.contains(|letter: char| letter.is_lowercase());
    if !is_variable {
        return named_by_last(&words);
    }
    // Variables are named more freely: `STRIPE_KEY`, `API_KEYS`, `DB_PASSWORD_REPLICA`.
    if DESCRIPTIONS.contains(&words.last()?.as_str()) {
        return None;
    }
    for length in (1..=words.len()).rev() {
        let last = &mut words[length - 1];
        if ["keys", "tokens"].contains(&last.as_str()) {
            last.pop();
        }
        let is_key = last == "key" && length > 1;
        if let Some(credential) = named_by_last(&words[..length]).or(is_key.then_some(Credential::Token)) {
            return Some(credential);
        }
    }
    None
}

fn named_by_last(words: &[String]) -> Option<Credential> {
    let (last, earlier) = words.split_last()?;
    let stands = |word: &str, position: Position| match (last.strip_suffix(word), position) {
        (None, _) => false,
        (Some(_), Position::Suffix) => true,
        (Some(prefix), Position::Alone) => prefix.is_empty(),
        (Some(""), Position::Qualified) => {
            earlier.last().is_some_and(|before| KEY_QUALIFIERS.contains(&before.as_str()))
        }
        (Some(prefix), Position::Qualified) => KEY_QUALIFIERS.iter().any(|qualifier| prefix.ends_with(qualifier)),
    };
    WORDS.into_iter().find(|(word, position, _)| stands(word, *position)).map(|(.., credential)| credential)
}

/// The words of `db_password2`, `dbPassword` or `DBPassword`, in lower case and without digits.
fn split(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_before_lower_case = letters.peek().is_some_and(char::is_ascii_lowercase);
        let starts_word = !previous.is_ascii_alphabetic()
            || (letter.is_ascii_uppercase() && (previous.is_ascii_lowercase() || is_before_lower_case));
        if letter.is_ascii_alphabetic() {
            match words.last_mut() {
                Some(word) if !starts_word => word.push(letter.to_ascii_lowercase()),
                _ => words.push(letter.to_ascii_lowercase().into()),
            }
        }
        previous = letter;
    }
    words
}
