//! Stack traces and panics: which lines belong to one, and which of them tells the innermost cause.

use super::level::Level;
use super::line::{Line, Opening, after, split_while};

/// What a line is in a trace, judged by itself.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mark {
    Blank,
    /// Indented text, or a closing bracket.
    Indented,
    /// `at …`, `from …` or `File "…"`, indented.
    Frame,
    /// A function's name, which Go does not indent.
    GoFunction,
    /// `java.io.IOException: …`, `TypeError: …`.
    Exception,
    /// `app.rb:3:in 'save': … (IOError)`.
    RubyException,
    /// An exception that ends the program.
    Uncaught,
    GoPanic,
    Goroutine,
    RustPanic,
    PythonTraceback,
    /// Python's sentence between two tracebacks of one chain.
    PythonLink,
    /// The rest of the line is a deeper cause.
    CausedBy,
    /// A heading, after which the next line is the cause.
    CauseHeading,
    /// The `^` under the code that Node quotes before an exception.
    Caret,
    /// A runtime's remark inside a trace or after it.
    Remark,
    Other,
}

/// Starts of lines that are not indented.
const STARTS: &[(&str, Mark)] = &[
    // Java
    ("Caused by: ", Mark::CausedBy),
    ("Wrapped by: ", Mark::Remark),
    ("Exception in thread ", Mark::Uncaught),
    // Spring Boot's account of a failed start
    ("Description:", Mark::CauseHeading),
    // Python
    ("Traceback (most recent call last)", Mark::PythonTraceback),
    ("During handling of the above exception", Mark::PythonLink),
    ("The above exception was the direct cause", Mark::PythonLink),
    // Go
    ("panic: ", Mark::GoPanic),
    ("fatal error: ", Mark::GoPanic),
    ("goroutine ", Mark::Goroutine),
    ("created by ", Mark::GoFunction),
    ("runtime stack:", Mark::Remark),
    ("[signal ", Mark::Remark),
    ("exit status ", Mark::Remark),
    // .NET
    ("Unhandled exception. ", Mark::Uncaught),
    ("Unhandled Exception: ", Mark::Uncaught),
    ("--- End of ", Mark::Remark),
    // Node
    ("Node.js v", Mark::Remark),
    // Rust, and its crate anyhow
    ("thread '", Mark::RustPanic),
    ("stack backtrace:", Mark::Remark),
    ("note: ", Mark::Remark),
    ("Caused by:", Mark::CauseHeading),
];

/// Starts of indented lines. Java's `Caused by` is not here: indented, it is the cause of a suppressed exception.
const INDENTED_STARTS: &[(&str, Mark)] = &[
    // Java, Node and .NET
    ("at ", Mark::Frame),
    // Ruby
    ("from ", Mark::Frame),
    // Python
    ("File \"", Mark::Frame),
    // .NET
    ("---> ", Mark::CausedBy),
    // Node
    ("[cause]: ", Mark::CausedBy),
    ("^", Mark::Caret),
];

/// A line's mark, with the part of it that would be the cause.
#[derive(Clone, Copy)]
pub struct Marked<'a> {
    pub mark: Mark,
    pub text: &'a [u8],
}

impl<'a> Marked<'a> {
    pub fn of(content: &'a [u8]) -> Self {
        let text = content.trim_ascii();
        let Some(first) = text.first() else { return Self { mark: Mark::Blank, text } };
        let is_indented = content.first().is_some_and(u8::is_ascii_whitespace);
        for (start, mark) in if is_indented { INDENTED_STARTS } else { STARTS } {
            if start.as_bytes().first() == Some(first)
                && let Some(rest) = text.strip_prefix(start.as_bytes())
                && is_confirmed(*mark, rest)
            {
                return Self { mark: *mark, text: if *mark == Mark::CausedBy { rest } else { text } };
            }
        }
        Self { mark: if is_indented { Mark::Indented } else { mark_by_shape(text) }, text }
    }

    /// The level of a record that starts with this line.
    pub fn level(self) -> Option<Level> {
        match self.mark {
            Mark::GoPanic | Mark::RustPanic | Mark::Uncaught => Some(Level::Fatal),
            Mark::Exception | Mark::RubyException | Mark::PythonTraceback | Mark::CausedBy => Some(Level::Error),
            _ => None,
        }
    }
}

/// Some starts are ordinary words, and need more.
fn is_confirmed(mark: Mark, rest: &[u8]) -> bool {
    match mark {
        Mark::RustPanic => after(rest, " panicked at").is_some(),
        Mark::Goroutine => rest.ends_with(b"]:"),
        Mark::CauseHeading => rest.is_empty(),
        _ => true,
    }
}

fn mark_by_shape(text: &[u8]) -> Mark {
    if matches!(text, [b'}' | b']' | b')'] | [b'}' | b']' | b')', b',' | b')' | b';']) {
        return Mark::Indented;
    }
    if text == b"^" {
        return Mark::Caret;
    }
    if is_exception(text) {
        return Mark::Exception;
    }
    let word = &text[..memchr::memchr(b' ', text).unwrap_or(text.len())];
    if word.ends_with(b":in") && text.ends_with(b")") {
        return Mark::RubyException;
    }
    let is_call = text.ends_with(b")") && word.contains(&b'(');
    let is_name = word.len() == text.len() && !word.contains(&b':') && !word.ends_with(b".");
    let is_qualified = word.first().is_some_and(u8::is_ascii_lowercase) && word.contains(&b'.');
    if (is_qualified && (is_call || is_name)) || word.starts_with(b"panic(") { Mark::GoFunction } else { Mark::Other }
}

fn is_exception(text: &[u8]) -> bool {
    let (name, rest) = split_while(text, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'$'));
    // Node and .NET put a code between the name and the colon.
    is_exception_name(name) && matches!(rest, [] | [b':', ..] | [b' ', b'[' | b'(', ..])
}

pub(super) fn is_exception_name(name: &[u8]) -> bool {
    name.ends_with(b"Exception") || name.ends_with(b"Error") || name.ends_with(b"Throwable")
}

/// The level of a line that starts a trace.
pub fn opening_level(line: &Line) -> Option<Level> {
    matches!(line.opening, Opening::Plain | Opening::LevelWord).then(|| Marked::of(line.content).level())?
}

/// Where in a trace the last line of a record stands.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub enum Trace {
    #[default]
    Absent,
    /// After an exception and before its frames, where its message may go on.
    Message,
    Frames,
    Ruby,
    Go,
    /// Among Python's frames, after which the exception comes.
    PythonFrames,
    /// After Python's exception, or the sentence that leads to the next.
    PythonEnd,
    PythonLink,
    /// After Node's caret.
    BeforeException,
    BeforeCause,
    /// In anyhow's list of causes.
    CauseList,
}

/// What a line does to the record's cause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Nothing,
    /// It is the cause unless there is one: Python and Go print the innermost first.
    FirstCause,
    DeeperCause,
}

impl Trace {
    /// Whether a line belongs to the trace, whatever the record's first line was.
    pub fn takes(self, mark: Mark) -> bool {
        match (self, mark) {
            (_, Mark::Frame | Mark::CausedBy) => true,
            (Self::Absent, _) => false,
            (_, Mark::Remark | Mark::CauseHeading | Mark::Indented | Mark::Blank | Mark::Caret) => true,
            (Self::Go, Mark::GoFunction | Mark::Goroutine) => true,
            (Self::Ruby, Mark::RubyException) => true,
            (Self::PythonEnd, Mark::PythonLink) | (Self::PythonLink, Mark::PythonTraceback) => true,
            (Self::BeforeException, Mark::Exception) => true,
            (Self::PythonFrames | Self::BeforeCause, Mark::Exception | Mark::GoFunction | Mark::Other) => true,
            _ => false,
        }
    }

    /// Moves past a line of the record.
    pub fn advance(&mut self, line: Marked) -> Effect {
        let (next, effect) = match (*self, line.mark) {
            (state, Mark::Blank) => (state, Effect::Nothing),
            (Self::PythonFrames, Mark::Frame | Mark::Indented | Mark::Caret) => (Self::PythonFrames, Effect::Nothing),
            (Self::PythonFrames, _) => (Self::PythonEnd, Effect::FirstCause),
            (Self::BeforeCause | Self::CauseList, Mark::Indented) => (Self::CauseList, Effect::DeeperCause),
            (Self::BeforeCause, _) => (Self::Frames, Effect::DeeperCause),
            (_, Mark::PythonTraceback) => (Self::PythonFrames, Effect::Nothing),
            (_, Mark::PythonLink) => (Self::PythonLink, Effect::Nothing),
            (_, Mark::GoPanic) => (Self::Go, Effect::FirstCause),
            (_, Mark::Goroutine) | (Self::Absent, Mark::GoFunction) => (Self::Go, Effect::Nothing),
            // Before Rust 1.73 the message is on the same line.
            (_, Mark::RustPanic) if !line.text.ends_with(b":") => (Self::Frames, Effect::FirstCause),
            (_, Mark::RustPanic | Mark::CauseHeading) => (Self::BeforeCause, Effect::Nothing),
            (_, Mark::RubyException) => (Self::Ruby, Effect::DeeperCause),
            (_, Mark::CausedBy) => (Self::Message, Effect::DeeperCause),
            (_, Mark::Exception | Mark::Uncaught) => (Self::Message, Effect::FirstCause),
            (Self::Absent, Mark::Indented) if is_exception(line.text) => (Self::Message, Effect::FirstCause),
            (Self::Absent, Mark::Caret) => (Self::BeforeException, Effect::Nothing),
            (Self::Absent | Self::Message, Mark::Frame) | (Self::CauseList, _) => (Self::Frames, Effect::Nothing),
            (state, _) => (state, Effect::Nothing),
        };
        *self = next;
        effect
    }
}
