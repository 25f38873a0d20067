//! Finds the end of a broken item, so that the items after it are read.

use crate::read::scan;
use crate::source::window::Window;

/// Enough of a line to see its indentation and the byte after it.
const LINE_START_BYTES: usize = 1024;

/// Goes by the item's indentation where it has lines, else by its brackets.
pub fn pass_broken_item(window: &mut Window) {
    if window.line(LINE_START_BYTES).trim_ascii() == b"{" {
        window.skip_line();
        let member_indent = scan::spaces(window.line(LINE_START_BYTES));
        if member_indent > 0 {
            return pass_indented(window, member_indent);
        }
    }
    pass_bracketed(window);
}

fn pass_indented(window: &mut Window, member_indent: usize) {
    while !window.fill(1).is_empty() {
        let line = window.line(LINE_START_BYTES);
        let column = scan::spaces(line);
        match line.get(column) {
            Some(b'}') if column < member_indent => return window.advance(column + 1),
            // The item has lost its closing brace, and this is the next item or the list's end.
            Some(b'{' | b']') if column < member_indent => return window.advance(column),
            _ => window.skip_line(),
        }
    }
}

fn pass_bracketed(window: &mut Window) {
    let mut depth = 0_usize;
    let mut is_in_string = false;
    while let Some(byte) = window.skip_while(|byte| !b"{}[]\"\\\n".contains(&byte)) {
        // An escape takes the next byte along, and a line break is judged by it.
        window.fill(2);
        window.advance(if byte == b'\\' { 2 } else { 1 });
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\n' if depth == 0 || window.rest().starts_with(b"{") => return,
            b'\n' => is_in_string = false,
            _ if is_in_string => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth <= 1 => return,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
}
