//! Takes a terminal's colour, cursor and title sequences out of a line.

use std::borrow::Cow;
use std::ops::Range;

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;

pub fn has_sequences(text: &[u8]) -> bool {
    memchr::memchr(ESCAPE, text).is_some()
}

/// Where each sequence lies.
pub fn sequences(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + memchr::memchr(ESCAPE, &line[from..])?;
        from = line.len() - after_sequence(&line[start + 1..]).len();
        Some(start..from)
    })
}

/// The line without its sequences. `buffer` is used only where it has any.
pub fn strip<'a>(line: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    if !has_sequences(line) {
        return line;
    }
    buffer.clear();
    let mut from = 0;
    for sequence in sequences(line) {
        buffer.extend_from_slice(&line[from..sequence.start]);
        from = sequence.end;
    }
    buffer.extend_from_slice(&line[from..]);
    buffer
}

/// As [`strip`], where there is no buffer to use again.
pub fn plain(line: &str) -> Cow<'_, str> {
    if !has_sequences(line.as_bytes()) {
        return line.into();
    }
    String::from_utf8_lossy(strip(line.as_bytes(), &mut Vec::new())).into_owned().into()
}

/// What follows the sequence whose escape byte came just before `text`, by ECMA-48.
fn after_sequence(text: &[u8]) -> &[u8] {
    match text {
        [b'[', rest @ ..] => {
            let parameters = rest.iter().take_while(|byte| (b' '..=b'?').contains(byte)).count();
            match &rest[parameters..] {
                [b'@'..=b'~', after @ ..] => after,
                _ => rest,
            }
        }
        [b']', rest @ ..] => match memchr::memchr2(BELL, ESCAPE, rest).map(|end| &rest[end..]) {
            Some([BELL, after @ ..] | [ESCAPE, b'\\', after @ ..]) => after,
            _ => rest,
        },
        [b'(' | b')', _, rest @ ..] | [b'=' | b'>', rest @ ..] => rest,
        _ => text,
    }
}
