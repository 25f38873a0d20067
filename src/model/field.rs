//! The names of the schema's fields as small numbers, so that trees neither store nor compare their text.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::schema;

const SLOT_BITS: u32 = 13;
/// No field has this id, so a search that meets it ends.
const EMPTY_SLOT: u16 = u16::MAX;

/// A name's first and last eight bytes and its length. That is all of most names, and is compared without a loop.
#[derive(Clone, Copy, PartialEq)]
struct Fingerprint {
    first: u64,
    last: u64,
    length: usize,
}

impl Fingerprint {
    /// Two names of up to this length are equal where their fingerprints are.
    const EXACT_BYTES: usize = 2 * size_of::<u64>();

    #[inline(always)]
    fn of(name: &[u8]) -> Self {
        let length = name.len();
        if let (Some(first), Some(last)) = (name.first_chunk(), name.last_chunk()) {
            return Self { first: u64::from_le_bytes(*first), last: u64::from_le_bytes(*last), length };
        }
        if let (Some(first), Some(last)) = (name.first_chunk(), name.last_chunk()) {
            return Self { first: u32::from_le_bytes(*first).into(), last: u32::from_le_bytes(*last).into(), length };
        }
        let mut first = 0;
        for byte in name {
            first = first << u8::BITS | u64::from(*byte);
        }
        Self { first, last: 0, length }
    }

    /// Where the search for this name starts, by Fibonacci hashing.
    #[inline(always)]
    fn first_slot(self) -> usize {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        // In a name of eight bytes the two ends are equal, and would cancel out unless one were turned.
        const TURN: u32 = 29;
        let mixed = self.first ^ self.last.rotate_left(TURN) ^ self.length as u64;
        (mixed.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - SLOT_BITS)) as usize
    }
}

struct FieldName {
    fingerprint: Fingerprint,
    text: &'static str,
}

/// An open hash table. Every key that is read and every step of a path is looked up here, and a `HashMap`'s
/// hashing and comparing were among the largest costs of a load.
struct FieldTable {
    slots: Vec<u16>,
    /// By id.
    names: Vec<FieldName>,
}

static TABLE: LazyLock<FieldTable> = LazyLock::new(|| {
    let texts = schema::field_names();
    // The spare slots at the end save a search from wrapping around.
    let mut slots = vec![EMPTY_SLOT; (1 << SLOT_BITS) + texts.len()];
    let mut names = Vec::with_capacity(texts.len());
    for text in texts {
        let fingerprint = Fingerprint::of(text.as_bytes());
        let mut slot = fingerprint.first_slot();
        while slots[slot] != EMPTY_SLOT {
            slot += 1;
        }
        slots[slot] = names.len() as u16;
        names.push(FieldName { fingerprint, text });
    }
    FieldTable { slots, names }
});

/// Ids rise in the alphabetical order of the names.
#[inline(always)]
pub fn id(name: &[u8]) -> Option<u16> {
    let table = &*TABLE;
    let wanted = Fingerprint::of(name);
    let mut slot = wanted.first_slot();
    loop {
        let id = *table.slots.get(slot)?;
        let known = table.names.get(usize::from(id))?;
        if known.fingerprint == wanted && (name.len() <= Fingerprint::EXACT_BYTES || known.text.as_bytes() == name) {
            return Some(id);
        }
        slot += 1;
    }
}

pub fn name(id: u16) -> &'static str {
    TABLE.names.get(usize::from(id)).map_or("", |name| name.text)
}

/// The field name that differs from `name` in case alone.
pub fn like(name: &str) -> Option<&'static str> {
    static BY_LOWER_CASE: LazyLock<FxHashMap<String, &str>> =
        LazyLock::new(|| TABLE.names.iter().map(|name| (name.text.to_ascii_lowercase(), name.text)).collect());
    BY_LOWER_CASE.get(&name.to_ascii_lowercase()).copied()
}
