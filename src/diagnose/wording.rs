//! Pieces of the sentences that several rules write.

use crate::model::tree::Value;
use crate::model::words;

/// How much of a message a sentence quotes.
pub const QUOTE_CHARACTERS: usize = 240;
/// How much of one a line of evidence shows.
pub const MESSAGE_CHARACTERS: usize = 300;

/// The sentence that quotes a message, unless it is empty.
pub fn quoted(message: &str) -> Option<String> {
    let message = message.trim_start_matches("(combined from similar events): ").trim().trim_end_matches('.');
    (!message.is_empty()).then(|| format!("The message reads: “{}”", words::shorten(message, QUOTE_CHARACTERS)))
}

/// Whether the dump states something, or we conclude it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Certainty {
    Stated,
    Likely,
}

impl Certainty {
    pub fn stated_if(is_stated: bool) -> Self {
        if is_stated { Self::Stated } else { Self::Likely }
    }

    /// The word to put before a verb, with its space.
    pub fn hedge(self) -> &'static str {
        match self {
            Self::Stated => "",
            Self::Likely => "likely ",
        }
    }
}

pub fn likely_meant(name: &str) -> String {
    format!("There is {name}, which was likely meant")
}

/// `7 restarts`, unless there were none.
pub fn restarts(count: i64) -> Option<String> {
    (count > 0).then(|| words::count(count as usize, "restart"))
}

/// ` (text)`, or nothing.
pub fn in_brackets(text: Option<impl AsRef<str>>) -> String {
    text.map_or(String::new(), |text| format!(" ({})", text.as_ref()))
}

/// A shell's exit codes, and those of 128 and a signal's number.
const EXIT_CODES: [(i64, &str); 6] = [
    (126, "not executable"),
    (127, "command not found"),
    (134, "SIGABRT"),
    (137, "SIGKILL"),
    (139, "SIGSEGV"),
    (143, "SIGTERM"),
];

/// `exit code 137 (OOMKilled)`, from a container's terminated state.
pub fn exit(terminated: Value) -> String {
    let code = terminated.get("exitCode").integer();
    let meaning = match terminated.text_at("reason") {
        "Error" | "" => EXIT_CODES.iter().find(|(known, _)| Some(*known) == code).map(|(_, meaning)| *meaning),
        reason => Some(reason),
    };
    code.map_or("an unknown exit code".into(), |code| format!("exit code {code}")) + &in_brackets(meaning)
}
