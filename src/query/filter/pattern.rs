//! Turns what a user types into a pattern. Letter case never matters.

use regex::bytes::{Regex, RegexBuilder};

/// What a compiled pattern may take, so that a pasted monster gives a message and no hang.
const COMPILED_BYTES: usize = 2 << 20;

/// Folding ASCII alone keeps a search a plain scan for bytes.
const ASCII_ONLY: &str = "(?-u)";

/// Fails with a sentence for the user.
pub(super) fn compile(source: &str) -> Result<Regex, String> {
    RegexBuilder::new(source).case_insensitive(true).size_limit(COMPILED_BYTES).build().map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit("error: ").next().unwrap_or("").trim_end_matches('.');
        format!("The regular expression is not valid: {cause}.")
    })
}

/// Text to find as it is, or a `/regex/`.
pub fn text_pattern(text: &str) -> Result<Regex, String> {
    let between_slashes = text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
    match between_slashes {
        Some(source) if !source.is_empty() => compile(source),
        _ if text.is_ascii() => compile(&format!("{ASCII_ONLY}{}", regex::escape(text))),
        _ => compile(&regex::escape(text)),
    }
}

/// Says so where what reads like a path is taken for a regular expression.
pub fn path_hint(text: &str) -> Option<String> {
    let source = text.strip_prefix('/')?.strip_suffix('/').filter(|source| !source.is_empty())?;
    let is_like_path = source.chars().all(|letter| letter.is_alphanumeric() || "/-_".contains(letter));
    is_like_path
        .then(|| format!("`{text}` is a regular expression, and finds `{source}`. `\"{text}\"` finds the slashes too."))
}

/// A pattern's source without the flag that [`text_pattern`] adds. For a plain word, that is the word.
pub fn source_of(pattern: &Regex) -> &str {
    pattern.as_str().trim_start_matches(ASCII_ONLY)
}
