//! The lines of a stream of any size.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::window::Window;
use crate::model::limits;

/// Calls `visit` with each line's offset and its bytes without the line break. A line past the limit comes in pieces,
/// each a line of its own, so that no text is lost.
pub fn each_line(reader: &mut dyn Read, mut visit: impl FnMut(u64, &[u8]) -> ControlFlow<()>) -> io::Result<()> {
    let mut window = Window::new(reader, 0);
    loop {
        let offset = window.offset();
        let line = window.line(limits::LINE_BYTES);
        let length = line.len();
        if length == 0 || visit(offset, without_break(line)).is_break() {
            return window.error.map_or(Ok(()), Err);
        }
        window.advance(length);
    }
}

fn without_break(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")).unwrap_or(line)
}
