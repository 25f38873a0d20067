//! The orders of a list.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::net::IpAddr;

use rustc_hash::FxHashMap;

use super::column::SortKey;
use super::layout::Shown;
use crate::link::Object;
use crate::model::health::Health;
use crate::query::{Analysis, Item};

/// Trouble first and inferred objects last, and otherwise by namespace and name.
pub fn trouble_first<'a>(
    analysis: &Analysis,
    objects: impl Iterator<Item = &'a Object>,
    judge: fn(&Analysis, &Object) -> Health,
) -> Vec<Item> {
    let mut ranked = Vec::new();
    for object in objects {
        let health = judge(analysis, object);
        let stands_out = health.is_bad() || (health == Health::Recovered && !object.is_inferred());
        let trouble = Reverse(stands_out.then_some(health));
        ranked.push((trouble, object.is_inferred(), &*object.namespace, &*object.name, object.id));
    }
    ranked.sort();
    ranked.into_iter().map(|(.., id)| Item::Object(id)).collect()
}

/// A whole list in one order.
pub(super) struct Sorted {
    pub items: Vec<Item>,
    /// How many at its end have no value to be sorted by.
    pub blanks: usize,
}

impl Sorted {
    /// The blanks stay at the end.
    pub fn reversed(&self) -> Self {
        let mut items = self.items.clone();
        items[..self.items.len() - self.blanks].reverse();
        Self { items, blanks: self.blanks }
    }
}

/// The sorts of values, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Number,
    Text,
    Blank,
}

#[derive(Clone, Copy)]
enum Rank {
    Blank,
    Known(i64),
    /// That of the distinct text with this number, which is known once all texts have been seen.
    OfText(usize),
}

/// A stable sort that ranks each distinct text once, since most columns hold few.
pub(super) fn by_column(analysis: &Analysis, items: &[Item], column: &Shown) -> Sorted {
    let mut text_numbers = FxHashMap::default();
    let mut ranks = vec![Rank::Known(0); items.len()];
    for position in in_memory_order(analysis, items) {
        ranks[position] = match column.value(analysis, items[position]).sort_key() {
            SortKey::Blank => Rank::Blank,
            SortKey::Number(number) => Rank::Known(number),
            SortKey::Texts(first, second) => {
                let next = text_numbers.len();
                Rank::OfText(*text_numbers.entry((first, second)).or_insert(next))
            }
        };
    }

    let mut texts: Vec<_> = text_numbers.into_iter().collect();
    texts.sort();
    put_addresses_first(&mut texts);
    let mut text_ranks = vec![0; texts.len()];
    for ((_, number), rank) in texts.iter().zip(0..) {
        text_ranks[*number] = rank;
    }

    let numbers = ranks.into_iter().map(|rank| match rank {
        Rank::Known(number) => (Class::Number, number),
        Rank::OfText(number) => (Class::Text, text_ranks[number]),
        Rank::Blank => (Class::Blank, 0),
    });
    let mut ranked: Vec<((Class, i64), Item)> = numbers.zip(items.iter().copied()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let blanks = ranked.iter().rev().take_while(|((class, _), _)| *class == Class::Blank).count();
    Sorted { items: ranked.into_iter().map(|(_, item)| item).collect(), blanks }
}

/// Addresses go by their numbers, and a list or a range of them by its first. Other texts keep their order.
fn put_addresses_first(texts: &mut [((Cow<str>, &str), usize)]) {
    let address = |text: &str| {
        let may_be_one = text.starts_with(|first: char| first.is_ascii_hexdigit() || first == ':');
        text.split([',', '/', ' ']).next().filter(|_| may_be_one)?.parse::<IpAddr>().ok()
    };
    if texts.iter().any(|((text, _), _)| address(text).is_some()) {
        texts.sort_by_cached_key(|((text, _), _)| address(text).ok_or(()));
    }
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
