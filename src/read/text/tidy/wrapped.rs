//! Joins lines that a terminal wrapped at its width.

use super::Line;

/// The lines with each full-width one joined to the next, or `None` where nothing suggests wrapping.
pub fn join_wrapped<'a>(lines: &[Line<'a>]) -> Option<Vec<Line<'a>>> {
    let width = |text: &str| text.chars().count();
    let widest = lines.iter().map(|line| width(&line.text)).max().filter(|widest| (40..=400).contains(widest))?;
    let filled = lines.iter().filter(|line| width(&line.text) == widest).count();
    let padded =
        lines.iter().filter(|line| width(&line.text) == widest && line.text.ends_with("  ")).count() * 2 > lines.len();
    let is_full = |line: &Line| {
        if padded { width(line.text.trim_ascii_end()) + 1 >= widest } else { width(&line.text) == widest }
    };
    if filled < 2 && ![80, 100, 120, 132].contains(&widest) {
        return None;
    }
    let (mut joined, mut open): (Vec<Line>, bool) = (Vec::new(), false);
    for line in lines {
        match joined.last_mut().filter(|_| open && !line.text.is_empty()) {
            Some(last) => {
                last.text.to_mut().push_str(&line.text);
                (last.range.end, last.unfinished) = (line.range.end, line.unfinished);
            }
            None => joined.push(line.clone()),
        }
        open = is_full(line);
    }
    (joined.len() < lines.len()).then_some(joined)
}
