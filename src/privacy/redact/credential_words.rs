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

const WORDS: [(&str, Position, Credential); 19] = [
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

const KEY_QUALIFIERS: &str = "api access secret private account shared license licence encryption master signing \
    client ssh tls app application auth session subscription storage admin service unseal routing integration";

/// Last words that still mean the credential itself: `client-key-data`, `SECRET_KEY_BASE`.
const SPELLINGS: &str = "data value base hash b json pem string raw plain old new";
/// Last words of a variable that is only about a credential: `TOKEN_FILE`.
const DESCRIPTIONS: &str = "file path dir name namespace ref length policy enabled required type mode method url \
    uri endpoint host port ttl timeout expiry expiration audience header user username provider version";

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
    while words.pop_if(|last| is_among(SPELLINGS, last)).is_some() {}
    let is_variable = name.contains('_') && !name.contains(|letter: char| letter.is_lowercase());
    if !is_variable {
        return named_by_last(&words);
    }
    // Variables are named more freely: `STRIPE_KEY`, `DB_PASSWORD_REPLICA`.
    match words.last()?.as_str() {
        "key" => Some(Credential::Token),
        last if is_among(DESCRIPTIONS, last) => None,
        _ => (1..=words.len()).rev().find_map(|length| named_by_last(&words[..length])),
    }
}

fn named_by_last(words: &[String]) -> Option<Credential> {
    let (last, earlier) = words.split_last()?;
    let stands = |word: &str, position: Position| match (last.strip_suffix(word), position) {
        (None, _) => false,
        (Some(_), Position::Suffix) => true,
        (Some(prefix), Position::Alone) => prefix.is_empty(),
        (Some(""), Position::Qualified) => earlier.last().is_some_and(|before| is_among(KEY_QUALIFIERS, before)),
        (Some(prefix), Position::Qualified) => KEY_QUALIFIERS.split(' ').any(|qualifier| prefix.ends_with(qualifier)),
    };
    WORDS.into_iter().find(|(word, position, _)| stands(word, *position)).map(|(.., credential)| credential)
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of `db_password2` or `dbPassword`, in lower case and without digits.
fn split(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for letter in name.chars() {
        let continues = previous.is_ascii_uppercase() || (previous.is_ascii_lowercase() && letter.is_ascii_lowercase());
        match words.last_mut() {
            _ if !letter.is_ascii_alphabetic() => {}
            Some(word) if continues => word.push(letter.to_ascii_lowercase()),
            _ => words.push(letter.to_ascii_lowercase().into()),
        }
        previous = letter;
    }
    words
}
