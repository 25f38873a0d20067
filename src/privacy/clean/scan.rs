//! One pass over the words of a text, and a few searches for single signs, mark all that must go.

use std::ops::Range;
use std::rc::Rc;

use memchr::memmem;

use super::literals::Literals;
use super::mark::{Mark, moved};
use super::names::Names;
use super::words::{self, Memo};
use super::{addresses, encoded, secret_text, values};
use crate::privacy::redact::credential_words::{self, Credential};
use crate::privacy::redact::{span, tokens};

/// How far after its first word a command or a header is searched for a credential.
const COMMAND_BYTES: usize = 8192;
const SHORTEST_ISSUED_TOKEN: usize = 15;
const OPENSHIFT_TOKEN: &str = "sha256~";
const ELLIPSIS: &str = "…";

/// What a word is, wherever it stands.
struct Verdict {
    marks: Vec<Mark>,
    credential: Option<Credential>,
    begins_command: bool,
    /// Where in it something begins that may be base64.
    encoded_at: Option<usize>,
}

/// How far the text has been dealt with, so that no part of it is searched again for each of its words.
#[derive(Default)]
struct Reach {
    commands: usize,
    encodings: usize,
}

pub struct Scanner {
    pub names: Names,
    literals: Literals,
    /// `None` for the many words that are nothing.
    verdicts: Memo<Option<Rc<Verdict>>>,
}

impl Scanner {
    pub fn new(names: Names, literals: Literals) -> Self {
        Self { names, literals, verdicts: Memo::default() }
    }

    /// The marks that are there already are in order, and the words in them are passed over.
    pub fn scan(&mut self, text: &str, marks: &mut Vec<Mark>) {
        let mut reach = Reach::default();
        let mut start = 0;
        for index in 0..marks.len() {
            let claimed = marks[index].range.clone();
            self.scan_words(text, start..claimed.start, &mut reach, marks);
            start = claimed.end;
        }
        self.scan_words(text, start..text.len(), &mut reach, marks);
        self.literals.find(text, marks);
        addresses::find_with_colons(text, marks);
        values::find_at_signs(text, marks);
        secret_text::find_quoted_secrets(text, marks);
        find_openshift_tokens(text, marks);
    }

    /// Only what the dump or the user names, and nothing by its shape.
    pub fn holds_known(&self, text: &str) -> bool {
        let (mut spans, mut marks) = (Vec::new(), Vec::new());
        self.names.stated.find(text, &mut spans);
        self.literals.find(text, &mut marks);
        !spans.is_empty() || !marks.is_empty()
    }

    fn scan_words(&mut self, text: &str, within: Range<usize>, reach: &mut Reach, marks: &mut Vec<Mark>) {
        let bytes = &text.as_bytes()[..within.end];
        let mut from = within.start;
        while let Some(mut word) = words::next_word(bytes, from) {
            from = word.end;
            if words::is_number(&bytes[word.clone()]) {
                continue;
            }
            // It tells that a name was cut short.
            if bytes.get(word.end) == ELLIPSIS.as_bytes().first() && text[word.end..].starts_with(ELLIPSIS) {
                word.end += ELLIPSIS.len();
            }
            let spelling = &text[word.clone()];
            if let Some(verdict) = self.verdicts.recall(spelling, || examine(spelling, &self.names)) {
                from = self.follow(text, word, &verdict, reach, marks);
            }
        }
    }

    /// Marks a word and what it leads to. Gives the place from which to go on.
    fn follow(
        &self,
        text: &str,
        word: Range<usize>,
        verdict: &Verdict,
        reach: &mut Reach,
        marks: &mut Vec<Mark>,
    ) -> usize {
        marks.extend(verdict.marks.iter().map(|mark| mark.clone().moved(word.start)));
        if let Some(credential) = verdict.credential {
            marks.extend(values::after_name(text, &word, credential, &self.names.known).map(Mark::credential));
        }
        if verdict.begins_command && word.start >= reach.commands {
            let around = words::widened(text, &word, 1, COMMAND_BYTES);
            let line = &text[around.start..span::line_end(&text[..around.end], word.end)];
            tokens::find_placed(line, &mut |found| {
                marks.extend(values::unquoted(text, moved(&found, around.start)).map(Mark::credential));
            });
            reach.commands = around.start + line.len().min(COMMAND_BYTES / 2);
        }
        if let Some(at) = verdict.encoded_at.map(|at| word.start + at).filter(|at| *at >= reach.encodings) {
            let examined = encoded::find(text, at, marks);
            reach.encodings = examined.end;
            return word.end.max(examined.claimed_end);
        }
        word.end
    }
}

fn examine(word: &str, names: &Names) -> Option<Rc<Verdict>> {
    let mut verdict = Verdict { marks: names.marks(word), credential: None, begins_command: false, encoded_at: None };
    if !words::is_serial(word) {
        verdict.marks.extend(issued_tokens(word));
        verdict.credential = credential_words::named_by(word);
        verdict.begins_command = tokens::may_place(word);
        verdict.encoded_at = encoded::likely_start(word);
    }
    let leads_on = verdict.credential.is_some() || verdict.begins_command || verdict.encoded_at.is_some();
    (leads_on || !verdict.marks.is_empty()).then(|| Rc::new(verdict))
}

fn issued_tokens(word: &str) -> Vec<Mark> {
    if word.len() < SHORTEST_ISSUED_TOKEN {
        return Vec::new();
    }
    let found = tokens::issued().find_iter(word).filter(|found| !only_looks_like_bootstrap_token(found.as_str()));
    found.map(|found| Mark::credential(found.range())).collect()
}

/// So do the end of an event's name, and two plain words.
fn only_looks_like_bootstrap_token(token: &str) -> bool {
    let is_small = token.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'.');
    let Some((_, secret)) = token.split_once('.').filter(|_| is_small) else { return false };
    secret.bytes().all(|byte| byte.is_ascii_hexdigit()) || !words::has_digit(secret)
}

/// They alone have a sign that ends a word.
fn find_openshift_tokens(text: &str, marks: &mut Vec<Mark>) {
    for start in memmem::find_iter(text.as_bytes(), OPENSHIFT_TOKEN) {
        let body = start + OPENSHIFT_TOKEN.len();
        let end = body + words::run_length(&text.as_bytes()[body..], words::is_of_word);
        marks.extend(issued_tokens(&text[start..end]).into_iter().map(|mark| mark.moved(start)));
    }
}
