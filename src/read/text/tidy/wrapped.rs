//! Joins lines that a terminal wrapped at its width.

use std::ops::RangeInclusive;

use crate::read::text::Line;

const TERMINAL_WIDTHS: RangeInclusive<usize> = 40..=400;
/// One line of such a width suggests wrapping. Of any other width it takes two.
const USUAL_WIDTHS: [usize; 4] = [80, 100, 120, 132];

fn width(text: &str) -> usize {
    text.chars().count()
}

/// `None` where nothing suggests wrapping.
pub fn wrapping_width(lines: &[Line]) -> Option<usize> {
    let widest = lines.iter().map(|line| width(&line.text)).max().filter(|widest| TERMINAL_WIDTHS.contains(widest))?;
    let is_shared = lines.iter().filter(|line| width(&line.text) == widest).nth(1).is_some();
    (is_shared || USUAL_WIDTHS.contains(&widest)).then_some(widest)
}

/// The lines with each full-width one joined to the next, unless that one stands alone. `None` where none is joined.
pub fn join_wrapped<'a>(
    lines: &[Line<'a>],
    widest: usize,
    stands_alone: impl Fn(&Line) -> bool,
) -> Option<Vec<Line<'a>>> {
    let full_lines = || lines.iter().filter(|line| width(&line.text) == widest);
    // Some terminals pad every line to their width. A wrapped line then has text up to its last column or two.
    let is_padded = full_lines().filter(|line| line.text.ends_with("  ")).count() > lines.len() / 2;
    let is_wrapped = |line: &Line| {
        if is_padded { width(line.text.trim_ascii_end()) + 1 >= widest } else { width(&line.text) == widest }
    };
    let mut joined: Vec<Line> = Vec::new();
    let mut follows_wrapped = false;
    for line in lines {
        match joined.last_mut() {
            Some(last) if follows_wrapped && !line.text.is_empty() && !stands_alone(line) => {
                last.text.to_mut().push_str(&line.text);
                last.range.end = line.range.end;
                last.unfinished = line.unfinished;
            }
            _ => joined.push(line.clone()),
        }
        follows_wrapped = is_wrapped(line);
    }
    (joined.len() < lines.len()).then_some(joined)
}
