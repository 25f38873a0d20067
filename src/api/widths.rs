//! Shares the width of a list among its columns. Those that find no room are left out, so nothing scrolls sideways.

use super::view::{Column, Need};

/// What a drag or a key can narrow a column to, in pixels.
pub const NARROWEST: u16 = 40;
/// Room that is over is handed out in steps of this many pixels.
const STEP: u16 = 2;
/// A column with wider content holds sentences.
const PROSE: u16 = 700;
/// The most that is put between columns which all have what they need.
const MOST_AIR: u16 = 40;

/// The order in which columns get room. An empty one gets it only when asked for.
const SERVED: [Need; 5] = [Need::Essential, Need::Asked, Need::High, Need::Middle, Need::Low];

/// What the user has said about one column.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Wish {
    Hidden,
    Shown,
    Pixels(u16),
}

/// A column's title, and the wish for it.
pub type Wishes = Vec<(String, Wish)>;

struct Claim {
    /// `None` where the user has hidden the column.
    need: Option<Need>,
    least: u16,
    most: u16,
    is_fixed: bool,
}

impl Claim {
    /// How many steps it grows by in each turn.
    fn appetite(&self) -> u16 {
        match self.need {
            Some(Need::Essential) if self.most > PROSE => 5,
            Some(Need::Essential) => 2,
            _ => 1,
        }
    }

    fn of(column: &Column, wish: Option<Wish>, sort: &str) -> Self {
        let is_asked_for = wish.is_some() || sort.trim_start_matches('-') == column.title;
        let need = if is_asked_for { column.need.min(Need::Asked) } else { column.need };
        let fitted = Self { need: Some(need), least: column.least, most: column.width, is_fixed: false };
        match wish {
            Some(Wish::Hidden) => Self { need: None, ..fitted },
            Some(Wish::Pixels(pixels)) => Self { least: pixels, most: pixels, is_fixed: true, ..fitted },
            Some(Wish::Shown) | None => fitted,
        }
    }
}

/// The width of each column, which is 0 for one that is left out. Together they take no more than `room`.
pub fn fit(columns: &[Column], room: u16, sort: &str, wishes: &[(String, Wish)]) -> Vec<u16> {
    let mut claims = Vec::new();
    for column in columns {
        let wish = wishes.iter().find(|(title, _)| *title == column.title).map(|(_, wish)| *wish);
        claims.push(Claim::of(column, wish, sort));
    }
    let mut widths = vec![0; claims.len()];
    let mut left = room;
    for need in SERVED {
        for (claim, width) in claims.iter().zip(&mut widths) {
            // What the user asked for is rather squeezed than left out.
            let takes_the_rest = need <= Need::Asked && left >= NARROWEST;
            if claim.need == Some(need) && (claim.least <= left || takes_the_rest) {
                *width = claim.least.min(left);
                left -= *width;
            }
        }
    }
    left = grow(&claims, &mut widths, left, 0);
    grow(&claims, &mut widths, left, MOST_AIR);
    widths
}

/// Widens the columns in turn until each has `air` beyond its content. Gives what is still left.
fn grow(claims: &[Claim], widths: &mut [u16], mut left: u16, air: u16) -> u16 {
    loop {
        let before = left;
        for (claim, width) in claims.iter().zip(widths.iter_mut()) {
            if *width == 0 || claim.is_fixed {
                continue;
            }
            let given = (STEP * claim.appetite()).min(left).min((claim.most + air).saturating_sub(*width));
            *width += given;
            left -= given;
        }
        if left == before {
            return left;
        }
    }
}
