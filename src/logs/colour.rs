//! Takes a terminal's colour, cursor and title sequences out of a line.

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;

/// The line without its sequences. `buffer` is used only where it has any.
pub fn strip<'a>(line: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    if memchr::memchr(ESCAPE, line).is_none() {
        return line;
    }
    buffer.clear();
    let mut rest = line;
    while let Some(at) = memchr::memchr(ESCAPE, rest) {
        buffer.extend_from_slice(&rest[..at]);
        rest = after_sequence(&rest[at + 1..]);
    }
    buffer.extend_from_slice(rest);
    buffer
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
