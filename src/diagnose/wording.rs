//! Pieces of the sentences that several rules write.

use itertools::Itertools;

use crate::link::{Object, Piece};
use crate::model::tree::Value;
use crate::model::words;

/// How much of a message a sentence quotes.
pub const QUOTE_CHARACTERS: usize = 240;
/// How much of one a line of evidence shows.
pub const MESSAGE_CHARACTERS: usize = 300;

/// The sentence that quotes a message, unless it is empty.
pub fn quoted(message: &str) -> Option<String> {
    let message = message.trim_start_matches("(combined from similar events): ").trim().trim_end_matches('.');
    (!message.is_empty()).then(|| format!("The message reads: “{}”", gist(message)))
}

/// How many lines of a message are quoted, and how much of the start and of the end of each.
const QUOTED_LINES: usize = 4;
const START_CHARACTERS: usize = 160;

/// Programs wrap an error in their own words, so its cause stands at the end of a line, or on a later one.
fn gist(message: &str) -> String {
    let lines: Vec<&str> = message.lines().map(str::trim).filter(|line| !line.is_empty()).unique().collect();
    let whole = lines.join(" ");
    match &lines[..] {
        [first, .., last] if whole.chars().count() > START_CHARACTERS + QUOTE_CHARACTERS => {
            let middle = lines[1..lines.len() - 1].iter().take(QUOTED_LINES - 2).map(|line| start_and_end(line));
            let gap = (lines.len() > QUOTED_LINES).then(|| "…".to_owned());
            [start_and_end(first)].into_iter().chain(middle).chain(gap).chain([start_and_end(last)]).join(" ")
        }
        _ => start_and_end(&whole),
    }
}

fn start_and_end(text: &str) -> String {
    let line = text.split_whitespace().join(" ");
    match line.chars().count().checked_sub(QUOTE_CHARACTERS).filter(|before_end| *before_end > START_CHARACTERS) {
        Some(before_end) => {
            let end: String = line.chars().skip(before_end).collect();
            let whole_words = end.split_once(' ').map_or(end.as_str(), |(_, rest)| rest);
            format!("{} {whole_words}", words::shorten(&line, START_CHARACTERS))
        }
        None => line,
    }
}

/// What a paste holds without a name was matched to the only object that it fits.
pub fn guess(object: &Object, piece: Piece) -> String {
    let what = match piece {
        Piece::Events => "events name no object, and are",
        Piece::Status => "status names no object, and is",
        Piece::Log => "log names no pod, and is",
    };
    format!("The pasted {what} likely {}'s", object.name)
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
