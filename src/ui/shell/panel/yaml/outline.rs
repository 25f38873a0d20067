//! The nesting of YAML as the worker writes it, told from indentation alone.

#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    Open,
    Closed,
}

pub struct Line<'a> {
    pub index: usize,
    pub text: &'a str,
    /// Whether it is part of a value of several lines.
    pub is_in_block: bool,
    /// `None` where nothing lies under it.
    pub fold: Option<Fold>,
}

/// The lines that are not under a closed one. `closed` holds indexes of lines.
pub fn visible_lines<'a>(text: &'a str, closed: &[usize]) -> Vec<Line<'a>> {
    let mut visible = Vec::new();
    // Lines deeper than these are folded away, and inside a block.
    let mut closed_depth = None;
    let mut block_depth = None;
    let mut lines = text.lines().enumerate().peekable();
    while let Some((index, text)) = lines.next() {
        let own_depth = depth(text);
        closed_depth = closed_depth.filter(|outer| own_depth > *outer);
        block_depth = block_depth.filter(|outer| own_depth > *outer);
        let is_in_block = block_depth.is_some();
        if !is_in_block {
            block_depth = depth_of_block_key(text);
        }
        if closed_depth.is_some() {
            continue;
        }
        let fold = match lines.peek() {
            Some((_, next)) if depth(next) > own_depth && closed.contains(&index) => Some(Fold::Closed),
            Some((_, next)) if depth(next) > own_depth => Some(Fold::Open),
            _ => None,
        };
        if fold == Some(Fold::Closed) {
            closed_depth = Some(own_depth);
        }
        visible.push(Line { index, text, is_in_block, fold });
    }
    visible
}

fn is_item(line: &str) -> bool {
    line.trim_start().starts_with("- ")
}

/// A dash counts as one step of indentation, so that a list folds under its key. A blank line lies under everything.
fn depth(line: &str) -> usize {
    let content = line.trim_start();
    if content.is_empty() { usize::MAX } else { line.len() - content.len() + usize::from(is_item(line)) }
}

/// `None` where the line begins no block.
fn depth_of_block_key(line: &str) -> Option<usize> {
    if !line.ends_with(" |") && !line.ends_with(" |-") {
        return None;
    }
    // The other keys of the same item stand further in than its dash, and are not in the block.
    let is_first_key_of_item = is_item(line) && line.contains(": ");
    Some(depth(line) + usize::from(is_first_key_of_item))
}
