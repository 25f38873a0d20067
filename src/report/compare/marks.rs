//! Where two texts differ, so that a reader need not search a long value for it.

use similar::{Algorithm, DiffOp};

use crate::api::view::Stretch;

/// At worst, each line or word of one text is tried against each of the other. Beyond so many pairs, all that lies between the
/// first difference and the last is marked.
const MOST_PAIRS: usize = 1_000_000;
/// A longer word, such as a key in base64, is compared in parts, so that its mark begins near the difference.
const LONGEST_WORD: usize = 16;
/// An equal stretch this short between two differences is chance.
const LONGEST_COINCIDENCE: usize = 2;
/// In characters: a value up to this length is shown whole. Of a longer one, each difference is shown up to the
/// second length, with the third on either side.
const LONGEST_WHOLE: usize = 160;
const LONGEST_DIFFERENCE: usize = 240;
const CONTEXT: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Line,
    Word,
}

/// The stretches of the earlier and of the later text. Joined, each list is its text again. Where a text only lacks
/// something, it has an empty stretch that differs.
pub fn marked(before: &str, after: &str) -> [Vec<Stretch>; 2] {
    let mut both = [Vec::new(), Vec::new()];
    compare(before, after, Unit::Line, &mut both);
    both
}

pub fn unmarked(text: &str) -> Vec<Stretch> {
    vec![Stretch { text: text.into(), differs: false }]
}

fn compare(before: &str, after: &str, unit: Unit, both: &mut [Vec<Stretch>; 2]) {
    let (old, new) = (pieces(before, unit), pieces(after, unit));
    let head = old.iter().zip(&new).take_while(|(one, other)| one == other).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(one, other)| one == other).count();
    let (old_middle, new_middle) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    add_equal(&old[..head].concat(), both);
    let (mut old_done, mut new_done) = (0, 0);
    for (old_at, new_at) in common_pieces(old_middle, new_middle) {
        add_unequal(&old_middle[old_done..old_at].concat(), &new_middle[new_done..new_at].concat(), unit, both);
        add_equal(old_middle[old_at], both);
        (old_done, new_done) = (old_at + 1, new_at + 1);
    }
    add_unequal(&old_middle[old_done..].concat(), &new_middle[new_done..].concat(), unit, both);
    add_equal(&old[old.len() - tail..].concat(), both);
}

/// The positions of a longest common subsequence.
fn common_pieces(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    if old.len().saturating_mul(new.len()) > MOST_PAIRS {
        return Vec::new();
    }
    let mut common = Vec::new();
    for step in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        if let DiffOp::Equal { old_index, new_index, len } = step {
            common.extend((0..len).map(|offset| (old_index + offset, new_index + offset)));
        }
    }
    common
}

fn pieces(text: &str, unit: Unit) -> Vec<&str> {
    if unit == Unit::Line {
        return text.split_inclusive('\n').collect();
    }
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let word = rest.chars().take(LONGEST_WORD).take_while(|letter| letter.is_alphanumeric()).map(char::len_utf8);
        let (piece, after) = rest.split_at(word.sum::<usize>().max(first.len_utf8()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

fn add_unequal(before: &str, after: &str, unit: Unit, both: &mut [Vec<Stretch>; 2]) {
    match unit {
        _ if before.is_empty() && after.is_empty() => {}
        Unit::Line => compare(before, after, Unit::Word, both),
        Unit::Word => add_difference([before, after], both),
    }
}

fn add_equal(text: &str, both: &mut [Vec<Stretch>; 2]) {
    for stretches in both.iter_mut().filter(|_| !text.is_empty()) {
        match stretches.last_mut() {
            Some(last) if !last.differs => last.text += text,
            _ => stretches.push(Stretch { text: text.into(), differs: false }),
        }
    }
}

fn add_difference(texts: [&str; 2], both: &mut [Vec<Stretch>; 2]) {
    for (text, stretches) in texts.into_iter().zip(both) {
        let follows_difference = stretches.len() > 1;
        let coincidence =
            stretches.pop_if(|last| follows_difference && !last.differs && last.text.len() <= LONGEST_COINCIDENCE);
        match stretches.last_mut() {
            Some(last) if last.differs => last.text += &(coincidence.unwrap_or_default().text + text),
            _ => stretches.push(Stretch { text: text.into(), differs: true }),
        }
    }
}

/// The differences of a long value, each among its neighbours. An ellipsis stands for what is left out.
pub fn excerpt(stretches: &[Stretch]) -> Vec<Stretch> {
    if stretches.iter().flat_map(|stretch| stretch.text.chars()).nth(LONGEST_WHOLE).is_none() {
        return stretches.to_vec();
    }
    let shortened = |(position, stretch): (usize, &Stretch)| {
        let (head, tail) = if stretch.differs || stretches.len() == 1 {
            (LONGEST_DIFFERENCE, 0)
        } else {
            (if position > 0 { CONTEXT } else { 0 }, if position + 1 < stretches.len() { CONTEXT } else { 0 })
        };
        Stretch { text: ends(&stretch.text, head, tail), differs: stretch.differs }
    };
    stretches.iter().enumerate().map(shortened).collect()
}

/// So many characters from each end, unless that would save little.
fn ends(text: &str, head: usize, tail: usize) -> String {
    let length = text.chars().count();
    if length <= head + tail + CONTEXT / 2 {
        return text.into();
    }
    text.chars().take(head).chain(['…']).chain(text.chars().skip(length - tail)).collect()
}
