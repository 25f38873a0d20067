//! The orders of a list.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::column::SortKey;
use super::layout::Shown;
use crate::link::Object;
use crate::model::health::Health;
use crate::query::{Analysis, Item};

/// Trouble first and inferred objects last, and otherwise by namespace and name.
pub fn trouble_first<'a>(analysis: &Analysis, objects: impl Iterator<Item = &'a Object>) -> Vec<Item> {
    let mut ranked = Vec::new();
    for object in objects {
        let health = analysis.health(object);
        let stands_out = health.is_bad() || (health == Health::Recovered && !object.is_inferred());
        let trouble = Reverse(stands_out.then_some(health));
        ranked.push((trouble, object.is_inferred(), &*object.namespace, &*object.name, object.id));
    }
    ranked.sort();
    ranked.into_iter().map(|(.., id)| Item::Object(id)).collect()
}

#[derive(Clone, Copy)]
enum Rank {
    Known(i64),
    /// That of the distinct text with this number, which is known once all texts have been seen.
    OfText(usize),
}

/// A stable sort that ranks each distinct text once, since most columns hold few. Numbers come before texts.
pub(super) fn by_column(analysis: &Analysis, items: &[Item], column: &Shown) -> Vec<Item> {
    let mut text_numbers = FxHashMap::default();
    let mut ranks = vec![Rank::Known(0); items.len()];
    for position in in_memory_order(analysis, items) {
        ranks[position] = match column.value(analysis, items[position]).sort_key() {
            SortKey::Number(number) => Rank::Known(number),
            SortKey::Texts(first, second) => {
                let next = text_numbers.len();
                Rank::OfText(*text_numbers.entry((first, second)).or_insert(next))
            }
        };
    }

    let mut texts: Vec<_> = text_numbers.into_iter().collect();
    texts.sort();
    let mut text_ranks = vec![0; texts.len()];
    for ((_, number), rank) in texts.iter().zip(0..) {
        text_ranks[*number] = rank;
    }

    let numbers = ranks.into_iter().map(|rank| match rank {
        Rank::Known(number) => (false, number),
        Rank::OfText(number) => (true, text_ranks[number]),
    });
    let mut ranked: Vec<((bool, i64), Item)> = numbers.zip(items.iter().copied()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}

/// The positions of the items, in the order in which they lie in memory. Visiting them so misses the cache less.
fn in_memory_order(analysis: &Analysis, items: &[Item]) -> impl Iterator<Item = usize> {
    let objects = analysis.dump.objects.len();
    let mut positions = vec![None; objects + analysis.dump.events.len()];
    for (position, item) in items.iter().enumerate() {
        let slot = match item {
            Item::Object(id) => id.0 as usize,
            Item::Event(id) => objects + id.0 as usize,
        };
        positions[slot] = Some(position);
    }
    positions.into_iter().flatten()
}
