//! Sorts a list by one of its columns.

use rustc_hash::FxHashMap;

use super::column::{Column, Key};
use crate::query::{Analysis, Item};

/// A stable sort that ranks each distinct text once, since most columns hold few.
pub fn by_column(analysis: &Analysis, items: &[Item], column: &Column) -> Vec<Item> {
    let (mut texts, mut keys) = (FxHashMap::default(), vec![(0, false); items.len()]);
    for place in places_in_memory(analysis, items) {
        keys[place] = match (column.value)(analysis, items[place]).key() {
            Key::Number(number) => (number, false),
            Key::Text(text) => {
                let next = texts.len() as i64;
                (*texts.entry(text).or_insert(next), true)
            }
        };
    }
    let mut distinct: Vec<_> = texts.into_iter().collect();
    distinct.sort();
    let mut ranks = vec![0; distinct.len()];
    distinct.iter().zip(0..).for_each(|((_, number), rank)| ranks[*number as usize] = rank);
    let numbers = keys.into_iter().map(|(number, is_text)| if is_text { ranks[number as usize] } else { number });
    let mut ranked: Vec<(i64, Item)> = numbers.zip(items.iter().copied()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}

/// The places of the items, in the order in which they lie in memory. Visiting them so misses the cache less.
fn places_in_memory(analysis: &Analysis, items: &[Item]) -> impl Iterator<Item = usize> {
    let objects = analysis.dump.objects.len();
    let mut places = vec![None; objects + analysis.dump.events.len()];
    for (place, item) in items.iter().enumerate() {
        let slot = match item {
            Item::Object(id) => id.0 as usize,
            Item::Event(id) => objects + id.0 as usize,
        };
        places[slot] = Some(place);
    }
    places.into_iter().flatten()
}
